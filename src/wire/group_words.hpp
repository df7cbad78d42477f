#pragma once

#include <set>
#include "kafka/protocol/group_messages.hpp"
#include "wire/roster.hpp"

namespace highwater::wire {

// The texts and bytes of real group members, under the numbers by which a coordinator knows them.
// None of them gets into a recording.
class GroupWords {
 public:
  struct Protocol {
    std::string type;
    std::string name;
    bool operator==(const Protocol&) const = default;
  };
  // What a KIP-848 member need not repeat, and what it was last told.
  struct Standing {
    ConsumerGroupHeartbeatRequest request;
    std::vector<Text> topics;
    Text pattern;
    MaybeText rack;
    std::optional<ByTopic<std::int32_t, 0>> assignment;
  };

  explicit GroupWords(Roster& roster) : roster_(&roster) {}

  // None for the empty text. One that is new is that machine's.
  std::optional<MemberId> member(const std::string& text, NodeId machine);
  // For a coordinator to complete. Clients know a static member by how its id begins.
  [[nodiscard]] static MemberId newcomer(NodeId machine, std::optional<InstanceId> instance) {
    return {.prefix = raw(instance.value_or(InstanceId{})), .client = machine};
  }
  std::string text_of(const MemberId& member);
  [[nodiscard]] std::string new_member_text() const {
    return "member-" + std::to_string(members_.size());
  }
  [[nodiscard]] std::string client_id_of(const MemberId& member) const;

  std::optional<InstanceId> instance(const MaybeText& text);
  [[nodiscard]] MaybeText text_of(std::optional<InstanceId> instance) const;

  Assignor assignor(const Protocol& protocol);
  [[nodiscard]] const Protocol& protocol_of(Assignor assignor) const {
    return protocols_[raw(assignor)];
  }

  // The empty bytes are Opaque{}. Throws BadRequest once they come to 256 MiB.
  Opaque keep(const std::string& bytes);
  [[nodiscard]] const std::string& bytes_of(Opaque opaque) const;

  Standing& standing_of(GroupId group, const MemberId& member) {
    return standings_[{group, member}];
  }

  // A Fetch request names no group. This is the one that has given the machine that partition, if
  // only one has.
  void note_assignment(NodeId machine, GroupId group, const PartitionSet& partitions);
  [[nodiscard]] std::optional<GroupId> group_behind(NodeId machine, PartitionId partition) const;
  [[nodiscard]] bool is_shared(NodeId machine, PartitionId partition) const;

 private:
  Roster* roster_;
  std::map<std::string, MemberId> members_;
  std::map<MemberId, std::string> member_texts_;
  std::vector<Protocol> protocols_{{"consumer", "range"},
                                   {"consumer", "roundrobin"},
                                   {"consumer", "sticky"},
                                   {"consumer", "cooperative-sticky"},
                                   {"", "uniform"}};
  std::map<std::string, Opaque> opaques_;
  std::vector<const std::string*> opaque_bytes_;
  Bytes kept_ = 0;
  std::map<std::pair<GroupId, MemberId>, Standing> standings_;
  std::map<std::pair<NodeId, PartitionId>, std::optional<GroupId>> readers_;
};

}  // namespace highwater::wire
