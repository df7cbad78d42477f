#pragma once

#include <optional>
#include <vector>

#include "kafka/broker/assignments_manager.hpp"
#include "kafka/broker/auto_topic_creation.hpp"
#include "kafka/broker/delete_records_handler.hpp"
#include "kafka/broker/fetch_handler.hpp"
#include "kafka/broker/housekeeping.hpp"
#include "kafka/broker/log_cleaner.hpp"
#include "kafka/broker/marker_channel.hpp"
#include "kafka/broker/produce_handler.hpp"
#include "kafka/broker/producer_id_manager.hpp"
#include "kafka/broker/replica_fetcher_manager.hpp"
#include "kafka/membership/notice.hpp"

namespace highwater::broker {

struct ControllerCall {
  Message request;
  Tag token;  // to come back with the reply
};

// What decides whether it can talk to a peer, and whether it outlives a directory.
struct BrokerLimits {
  InterBrokerVersions understands{255, 255, 255};
  VersionRange client_versions;
  VolumeSet vital = 0;  // it halts if one of these fails
};

// A broker's data plane, from the loading of its logs to their closing. How metadata reaches it,
// and how its calls reach the controller, is the Server's business.
class Broker {
 public:
  // Opens the logs and takes up the roles that `metadata` gives it. It does not listen yet.
  Broker(Context& context, const BrokerSetup& setup, MetadataImage metadata,
         log::LogDirectory directory, const BrokerLimits& limits = {});

  void handle(Context& context, const Input& input);
  void set_epoch(BrokerEpoch epoch);
  // finish_delta must follow the last of them, before any other call.
  void apply(const MetadataEntry& entry);
  void finish_delta(Context& context);
  void replace_metadata(Context& context, MetadataImage metadata);
  // In ZooKeeper mode.
  void set_configs(Context& context, const membership::ConfigsRead& configs);
  // Of the last UpdateMetadata, once.
  [[nodiscard]] bool has_controller_news() const { return controller_news_.has_value(); }
  ControlHeader take_controller_news() { return *std::exchange(controller_news_, std::nullopt); }

  // After an I/O error. Returns false if the broker halts.
  bool close_failed_directories(Context& context);
  // Whether it has closed one since this was last asked.
  bool take_directory_news() { return std::exchange(has_directory_news_, false); }
  [[nodiscard]] bool has_directory_news() const { return has_directory_news_; }
  [[nodiscard]] std::vector<PartitionId> offline_replicas() const;
  void lift_quotas() { path_.quotas().lift(); }

  void handle_controller_reply(Context& context, Tag token, std::optional<Message> reply);
  // The caller empties it.
  std::vector<ControllerCall>& controller_calls() { return controller_calls_; }

  // From now on it stops following a partition once it is out of its ISR, and in ZooKeeper mode
  // follows no new leader.
  void begin_controlled_shutdown() { in_controlled_shutdown_ = true; }
  // Drops its connections and flushes its logs. Returns how many inputs with `tag` to wait for.
  // It must get no input after this.
  int close(Context& context, Tag tag);
  // Once those flushes are done.
  void write_final_checkpoints();

  [[nodiscard]] const ReplicaManager& replicas() const { return replicas_; }
  // An append to it, as leader or as follower.
  [[nodiscard]] bool waits_for_disk(const Partition& partition) const;
  [[nodiscard]] bool all_threads_wait_for_disk() const {
    return produces_.threads_waiting_for_disk() >= replicas_.settings().io_threads;
  }
  // It is waiting for ZooKeeper to take an ISR that it has written itself, with the partition
  // locked.
  [[nodiscard]] bool is_writing_isr() const {
    return !replicas_.isr_changes().proposals().empty() && !rules().alter_partition;
  }
  [[nodiscard]] const Rules& rules() const { return replicas_.setup().rules; }
  [[nodiscard]] Gauges gauges() const;
  [[nodiscard]] std::optional<group::State> state_of(GroupId group, const Names& names) const {
    return coordinators_.state_of(group, names, replicas_);
  }
  [[nodiscard]] const TransactionRecord* find(TransactionalId id, const Names& names) const {
    return coordinators_.find(id, names, replicas_);
  }
  log::LogDirectory release_logs() && { return std::move(replicas_).release_logs(); }

 private:
  void serve(Context& context, ChannelId channel);
  void serve_produce(Context& context, ChannelId channel);
  void serve_other(Context& context, ChannelId channel);
  void serve_offsets_in_transaction(Context& context, ChannelId channel);
  [[nodiscard]] CoordinatorRuntime::Parts parts() { return {path_, replicas_, producer_ids_}; }
  Message answer_at_once(Context& context, ChannelId channel, const Message& request);

  void create_if_missing(Context& context, TopicId topic);
  void reconfigure(Context& context);
  void adopt_features();
  [[nodiscard]] bool distrusts_earlier_copy(PartitionId id) const;
  void drop_earlier_copies(Context& context);
  void resume_fetchers(Context& context);
  void follow_up(Context& context);
  void recheck_parked(Context& context);
  void wake_fetches();
  void call_controller();

  // In broker_metadata.cpp.
  void reconfigure_early(Context& context);
  void drop_replica(Context& context, Partition& partition, LogCut::Cause why);
  void check_registration(Context& context);
  [[nodiscard]] bool must_not_lead() const;
  void assume_all_roles(Context& context);
  void assume_role(Context& context, PartitionId id);
  void take_role(Context& context, PartitionId id, const PartitionState& state);

  // In broker_pushed.cpp.
  Message obey(Context& context, const Message& request);
  Error admit(const ControlHeader& header);
  Error obey(Context& context, const UpdateMetadataRequest& request);
  Error obey(Context& context, const LeaderAndIsrRequest& request);
  Error obey(Context& context, const StopReplicaRequest& request);
  [[nodiscard]] bool needs_held_lock(const Message& request) const;
  [[nodiscard]] bool lacks_log_of(const PushedPartition& pushed) const;
  bool settle_topic_id(Context& context, PartitionId id, const PartitionState& state);

  // In broker_versions.cpp.
  ApiVersionsResponse compare_versions(ChannelId channel, const VersionRange& clients);
  [[nodiscard]] bool understands(const Message& request) const;
  void refuse_version(Context& context, ChannelId channel);

  BrokerLimits limits_;

  ReplicaManager replicas_;
  RequestPath path_;
  ProduceHandler produces_;
  FetchHandler fetches_;
  DeleteRecordsHandler deletions_;
  AssignmentsManager assignments_;
  ProducerIdManager producer_ids_;
  Housekeeping housekeeping_;
  LogCleaner cleaner_;
  CoordinatorRuntime coordinators_;
  MarkerChannel markers_;
  TransactionVerifier verifier_;
  AutoTopicCreation auto_topics_;
  ReplicaFetcherManager fetchers_;
  std::vector<ControllerCall> controller_calls_;
  std::vector<PartitionId> delta_;
  std::vector<std::shared_ptr<const Topic>> deleted_;  // in that delta
  std::vector<PartitionId> left_;                      // likewise, if only for a while
  std::vector<PartitionId> shunned_;                   // without KAFKA-14616
  bool has_directory_news_ = false;
  bool configs_changed_ = false;
  bool in_controlled_shutdown_ = false;
  bool awaits_registration_ = false;  // to take up some leadership

  ControlHeader last_obeyed_;
  std::optional<ControlHeader> controller_news_;
  std::vector<ChannelId> locked_out_;  // each with its I/O thread
};

}  // namespace highwater::broker
