// What a client believes about the cluster, and when it should ask again: Kafka's Metadata.
#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kafka/client/slot.hpp"
#include "kafka/client/timing.hpp"

namespace highwater::client {

struct Leader {
  BrokerId broker{};
  LeaderEpoch epoch{};
  bool has_epoch = true;  // before KIP-320 a client is not told it

  [[nodiscard]] std::optional<LeaderEpoch> known_epoch() const {
    return has_epoch ? std::optional{epoch} : std::nullopt;
  }
  bool operator==(const Leader&) const = default;
};

struct TopicView {
  TopicId id{};
  bool known = false;     // the last answer described it, and there has been no rebootstrap since
  bool answered = false;  // some answer has named it, if only as unknown
  Instant missing_since = never;   // the answers since then have had an error for it
  std::vector<Slot> partitions;    // in the topic's order
  std::vector<Slot> available;     // those with a leader
  std::vector<Slot> slots;         // of all the partitions that it has ever had
  TopicUuid uuid = no_topic_uuid;  // as the last answer that described it had it

  [[nodiscard]] std::span<const Slot> present() const {
    return missing_since < never ? std::span<const Slot>{} : partitions;
  }
};

class Metadata {
 public:
  Metadata(const ClientSettings& settings, BrokerList bootstrap, std::span<const TopicId> topics);

  // Changes whenever a leader may have.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] bool is_bootstrapping() const { return bootstrapping_; }
  [[nodiscard]] std::span<const BrokerId> brokers() const { return brokers_; }
  // The name that it was last told for the broker.
  [[nodiscard]] HostName host_of(BrokerId broker) const;
  void note_host(BrokerId broker, HostName host);

  // One of the client's own topics.
  [[nodiscard]] const TopicView& topic(TopicId id) const { return topics_.at(id); }
  [[nodiscard]] std::optional<Slot> slot_of(PartitionId partition) const;
  [[nodiscard]] Slot end_slot() const { return partitions_.end_slot(); }
  [[nodiscard]] PartitionId id_of(Slot slot) const { return partitions_[slot].id; }
  [[nodiscard]] TopicId topic_of(Slot slot) const { return partitions_[slot].topic; }
  [[nodiscard]] TopicUuid uuid_of(Slot slot) const { return partitions_[slot].uuid; }
  [[nodiscard]] std::optional<Leader> leader(Slot slot) const;

  // A group's leader needs the topics of every member.
  void add_topic(TopicId id);
  [[nodiscard]] bool has_heard_of_all_topics() const;
  // One of them has been deleted and created again, and this client takes it for missing.
  [[nodiscard]] bool has_refused_topic() const { return has_refused_topic_; }
  void allow_auto_create(bool allowed) { allow_auto_create_ = allowed; }

  void request_update() { update_requested_ = true; }
  // Also drops the extra backoff that unchanged answers have earned.
  void request_prompt_update();
  [[nodiscard]] bool is_update_requested() const { return update_requested_; }
  [[nodiscard]] Instant next_update_at() const {
    return update_requested_ ? allowed_at_ : std::max(allowed_at_, expires_at_);
  }

  [[nodiscard]] MetadataRequest request() const;
  void update(Context& context, const MetadataResponse& response);
  void update_failed(Context& context);
  // KIP-951. Only a newer epoch counts.
  void take_hint(PartitionId partition, LeaderHint hint);
  // A committed offset shows that there has been this epoch, so any earlier leader is stale.
  void note_epoch(Slot slot, LeaderEpoch epoch);
  // Forgets every broker and topic.
  void rebootstrap();

 private:
  struct Partition {
    PartitionId id{};
    TopicId topic{};
    TopicUuid uuid = no_topic_uuid;
    std::optional<BrokerId> named_leader;
    LeaderEpoch epoch{};
    bool available = false;  // its leader is among the known brokers
  };

  void update_topic(Instant now, TopicView& topic, const MetadataResponse::TopicEntry& entry);
  void find_available(TopicView& topic);
  void space_out_updates(Context& context);
  void drop_partitions_from(TopicView& topic, std::size_t count);

  Backoff backoff_;
  Duration max_age_;
  Duration min_age_;
  bool refreshes_only_by_chance_;
  bool tracks_epochs_;
  bool tells_topics_apart_;
  bool refuses_recreated_topic_;
  BrokerList bootstrap_;

  bool allow_auto_create_ = false;
  bool bootstrapping_ = true;
  bool has_refused_topic_ = false;
  std::vector<BrokerId> brokers_;  // sorted
  boost::container::flat_map<BrokerId, HostName> hosts_;
  boost::container::flat_map<TopicId, TopicView> topics_;
  BySlot<Partition> partitions_;
  std::vector<std::pair<PartitionId, Slot>> slots_;  // sorted
  std::uint64_t version_ = 0;

  bool update_requested_ = true;
  std::int64_t failed_attempts_ = 0;
  std::int64_t unchanged_answers_ = 0;
  Instant answered_at_;
  Instant allowed_at_;
  Instant expires_at_;
};

}  // namespace highwater::client
