#pragma once

#include "run/run.hpp"
#include "wire/messages/common.hpp"

namespace highwater::wire {

// Gives ids to the names that real clients bring, by widening the run. Whatever adds a name throws
// BadRequest if that is no UTF-8, or one too many.
class Roster {
 public:
  // The salt keeps a client from taking a topic for that of an earlier `serve`.
  Roster(cluster::Run& run, std::uint64_t salt) : run_(&run), salt_(salt) {}

  [[nodiscard]] const scenario::Cast& cast() const { return *blueprint().cast; }
  [[nodiscard]] const Names& names() const { return *cast().names; }

  [[nodiscard]] const std::string& client_id_of(NodeId client) const {
    return (*blueprint().client_ids)[raw(client)];
  }

  // The name of that account's machine. Any other name stays as it is.
  [[nodiscard]] std::string machine_of(const std::string& name) const;

  NodeId machine(const std::string& client_id);
  // `role` needs no name. The first goes by the machine's, and another is "shop:consumer".
  NodeId account(NodeId machine, scenario::RealClient role);
  GroupId group(const std::string& name);
  TransactionalId transactional_id(const std::string& name);
  // The name must be valid.
  TopicId topic(const std::string& name, std::int32_t partitions = 0);

  // None for what has never come up.
  [[nodiscard]] std::optional<TopicId> find(const TopicRef& topic) const;
  [[nodiscard]] std::optional<PartitionId> find(const TopicRef& topic, std::int32_t index) const;

  [[nodiscard]] Uuid id_of(TopicId topic, TopicUuid uuid) const;
  // no_topic_uuid if it goes by name.
  [[nodiscard]] static TopicUuid uuid_in(const TopicRef& topic);

 private:
  [[nodiscard]] const cluster::Blueprint& blueprint() const {
    return run_->cluster().nodes.blueprint();
  }
  [[nodiscard]] NodeId node_at(std::size_t index) const {
    return static_cast<NodeId>(raw(cast().first_real) + index);
  }
  [[nodiscard]] std::string free_name(const std::string& stem) const;
  NodeId add_client(const std::string& client_id, const std::string& stem,
                    scenario::RealClient client);
  void add_name(std::vector<std::string> scenario::Recording::* list, const std::string& name);

  cluster::Run* run_;
  std::uint64_t salt_;
};

}  // namespace highwater::wire
