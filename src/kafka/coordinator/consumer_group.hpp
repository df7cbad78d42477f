// A group under KIP-848: Kafka's ConsumerGroup, and its part of GroupMetadataManager.
//
// Nobody waits for the others. A change raises the group's epoch, the coordinator makes a target
// for it, and each heartbeat takes one member a step towards that. Every step is stored.
#pragma once

#include "kafka/coordinator/state.hpp"
#include "kafka/coordinator/turn.hpp"

namespace highwater::group {

class ConsumerGroup {
 public:
  explicit ConsumerGroup(GroupId id) : id_(id) {}
  // As a new coordinator finds it. Every member gets a whole session.
  ConsumerGroup(GroupId id, ConsumerGroupRecord record, Instant now, Duration session_timeout);

  [[nodiscard]] State state() const;
  [[nodiscard]] bool subscribes_to(TopicId topic) const {
    return std::ranges::any_of(record_.members,
                               [topic](const auto& each) { return contains(each->topics, topic); });
  }
  [[nodiscard]] const ConsumerGroupRecord& record() const { return record_; }
  // Whether any of it has been stored. A first member that subscribes to nothing raises no epoch.
  [[nodiscard]] bool exists() const {
    return record_.epoch > ConsumerGroupRecord{}.epoch || !record_.members.empty();
  }

  void heartbeat(Turn& turn, Caller caller, const ConsumerGroupHeartbeatRequest& request);
  [[nodiscard]] Error admit_commit(const OffsetCommitRequest& request) const;
  [[nodiscard]] Error admit_fetch(const Credentials& from) const;

  [[nodiscard]] Instant next_deadline() const;
  void expire(Turn& turn);

 private:
  using Member = ConsumerGroupRecord::Member;
  struct Deadlines {
    Instant session = never;
    Instant revocation = never;
  };

  [[nodiscard]] Error check_sender(const ConsumerGroupHeartbeatRequest& request) const;
  [[nodiscard]] bool is_at_rest(const Turn& turn,
                                const ConsumerGroupHeartbeatRequest& request) const;
  Error advance(Turn& turn, const ConsumerGroupHeartbeatRequest& request);
  Error leave(Turn& turn, const Credentials& from);
  Error fence(Turn& turn, MemberId id, GroupEvent::Kind why);
  // The group becomes `next`, unless the log refuses that.
  Error store(Turn& turn, ConsumerGroupRecord next);

  GroupId id_;
  ConsumerGroupRecord record_;
  boost::container::flat_map<MemberId, Deadlines> deadlines_;
  std::optional<MetadataOffset> metadata_seen_;  // when the topics were last found unchanged
};

}  // namespace highwater::group
