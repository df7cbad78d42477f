// What is true of a running cluster, as no one node can know it. It judges nothing: the audit does
// that, and reads this as the timeline, the fuzzer and the reports do.
#pragma once

#include <memory>
#include <vector>

#include "kafka/protocol/names.hpp"
#include "kafka/runtime/observation.hpp"
#include "observer/committed_metadata.hpp"
#include "observer/stored_files.hpp"

namespace highwater::observer {

struct ObserverSetup {
  // What one server's own file says about topics.
  struct ServerFile {
    std::optional<BrokerId> broker;
    TopicSettings topic_defaults;
    NodeId node{};
  };

  Mode mode = Mode::kraft;
  std::shared_ptr<const MetadataImage> metadata;
  boost::container::flat_map<BrokerId, NodeId> brokers;  // those that join later too
  std::vector<NodeId> voters;
  std::vector<ServerFile> files;
  std::shared_ptr<const Names> names;
};

// The settings that Kafka's promise for one partition depends on. Where servers' files disagree,
// the weakest that can apply to it.
struct DurabilitySettings {
  std::int32_t min_isr = 1;  // capped by the number of replicas
  bool unclean_leader_election = false;
};

// What an observation has meant for the metadata.
struct News {
  bool is_repeat = false;      // an entry at an offset that another replica has reported before
  bool contradicts = false;    // what had been committed is lost, or other metadata is in its place
  bool replaced = false;       // metadata() has jumped to a new leader's history
  bool second_leader = false;  // in one epoch of the quorum
  bool lost_storage = false;   // a voter has lost metadata that it had stored
  bool has_other_file = false;  // a server has started with other settings

  bool operator==(const News&) const = default;
};

class Observer {
 public:
  explicit Observer(const ObserverSetup& setup);
  // The same names, and more.
  void widen(std::shared_ptr<const Names> names);

  News observe(const Observation& observation, const StoredFiles& files);

  [[nodiscard]] const ObserverSetup& setup() const { return *setup_; }
  [[nodiscard]] const MetadataImage& metadata() const { return metadata_.image(); }
  // The partitions that the metadata has lost.
  [[nodiscard]] const std::set<PartitionId>& forgotten() const { return metadata_.forgotten(); }

  [[nodiscard]] DurabilitySettings settings_of(PartitionId id) const;
  [[nodiscard]] std::int32_t min_isr(PartitionId id) const { return settings_of(id).min_isr; }
  // The last that the broker was seen to have.
  [[nodiscard]] Offset high_watermark_on(NodeId broker, PartitionId id) const;

 private:
  struct Mark {
    NodeId broker{};
    Offset high_watermark;
  };

  struct TopicDurability {
    boost::container::flat_map<BrokerId, std::int32_t> min_insync_replicas;  // were it to lead
    bool unclean_leader_election = false;
  };

  News observe_event(const Observation& observation, const StoredFiles& files);
  News note_entry(const MetadataEntry& entry);
  News note_role(NodeId voter, const QuorumRoleChanged& changed, const StoredFiles& files);
  News note_power_cut(NodeId server, const PowerLost& lost, const StoredFiles& files);
  News hold_against(const MetadataImage& leaders);
  News note_file(NodeId server, const TopicSettings& topic_defaults);
  void update_settings(TopicId topic);
  void update_all_settings();
  Offset& mark(NodeId broker, PartitionId id);

  std::shared_ptr<const ObserverSetup> setup_;
  CommittedMetadata metadata_;
  bool has_lost_storage_ = false;
  bool has_diverged_ = false;                // since metadata() was last replaced
  std::vector<TopicDurability> settings_;    // by topic
  std::vector<SmallVector<Mark, 3>> marks_;  // by partition
};

}  // namespace highwater::observer
