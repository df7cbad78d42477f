#pragma once

#include <boost/container/flat_set.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "kafka/zookeeper/broker_channels.hpp"
#include "kafka/zookeeper/controller_steps.hpp"

namespace highwater::zookeeper {

// Every broker's KafkaController. The one that holds /controller decides leaders and ISRs, writes
// them to ZooKeeper, and then pushes them to the brokers.
//
// It goes by its own cache of who is alive, and does not know that it has been replaced until
// ZooKeeper says so.
class Controller {
 public:
  Controller(const MemberSetup& setup, BrokerId self);

  // What it watches from time 0 on.
  [[nodiscard]] static FolderSet first_watches(bool is_active);
  void assume_active(Context& context, const MetadataImage& image);
  void set_session(SessionId session) { session_ = session; }
  [[nodiscard]] bool is_active() const { return term_.has_value(); }

  // Each of these is an event, and waits its turn.
  void on_registered(Context& context);
  void on_expired(Context& context);
  void on_changed(Context& context, Folder folder);
  void serve(Context& context, ConnectionId connection, Message request);
  // For inputs whose owner is Owner::controller or Owner::broker_channels.
  void handle(Context& context, const Input& input);

  // The call that it is waiting for, once.
  std::optional<ZkCall> take_call() { return std::exchange(call_, std::nullopt); }
  void on_results(Context& context, const ZkResults& results);

  // The kind of tag that is left for the listener's use.
  static constexpr std::uint8_t listener_kind = 0;

 private:
  // ControllerContext. The image's brokers are those that it takes to be alive.
  struct Term {
    ControllerEpoch epoch{};
    std::int32_t epoch_version = 0;
    MetadataImage image;
    boost::container::flat_set<PartitionId> offline;
  };

  struct Caller {
    ConnectionId connection{};
    Api api{};
  };

  using LeaderAndIsrChange = controller::LeaderAndIsrChange;
  using Trigger = ChangeReason::Trigger;

  // The thread, in controller.cpp. `begin` does a step, or makes its call, and then `end` takes the
  // results.
  void enqueue(Context& context, Step event);
  void work(Context& context);
  void then(std::vector<Step> steps);
  void read(std::vector<ZkOperation> operations) { call_ = ZkCall{std::move(operations)}; }
  void write(ZkCall call);
  void abandon_event(Context& context);
  void reply(Context& context, Message response);
  void schedule_rebalance(Context& context, Duration after);
  [[nodiscard]] MetadataImage& image() { return term_->image; }
  [[nodiscard]] controller::ClusterView view() const {
    return {term_->image, settings_->topic_defaults, rules_};
  }
  // In controller_election.cpp.
  void begin(Context& context, const Reelect& step);
  void end(Context& context, const Reelect& step, const ZkResults& results);
  void begin(Context& context, const Claim& step);
  void begin(Context& context, const Load& step);
  void end(Context& context, const Load& step, const ZkResults& results);
  void begin(Context& context, const Resign& step);
  void take_over(Context& context);

  // Requests to brokers, in controller_pushes.cpp.
  [[nodiscard]] ControlHeader header_for(BrokerId broker) const;
  [[nodiscard]] std::vector<PushedPartition> pushed(const Partitions& partitions) const;
  void push_roles(Context& context, const Partitions& partitions, const BrokerList& to);
  void push_metadata(Context& context, const Partitions& partitions, const BrokerList& to);
  void push_stop(Context& context, const Partitions& partitions, BrokerId to, bool deletes);
  [[nodiscard]] BrokerList live_brokers() const;
  template <class Predicate>
  [[nodiscard]] Partitions partitions_where(Predicate wanted) const;
  [[nodiscard]] Partitions all_partitions() const;
  [[nodiscard]] Partitions partitions_on(const BrokerList& brokers) const;

  // In controller_brokers.cpp.
  void begin(Context& context, const ReadBrokers& step);
  void end(Context& context, const ReadBrokers& step, const ZkResults& results);
  void begin(Context& context, const Arrive& step);
  void begin(Context& context, const Depart& step);
  void begin(Context& context, const AnnounceBrokers& step);
  void serve(Context& context, const ControlledShutdownRequest& request);
  void begin(Context& context, const AnswerShutdown& step);
  [[nodiscard]] Partitions replicated_partitions_on(BrokerId broker, bool leads) const;

  // In controller_partitions.cpp.
  [[nodiscard]] bool lacks_leader(const PartitionState& partition) const;
  void mark_offline();
  void read_states(const Partitions& partitions);
  bool cache(PartitionId id, const ZkResult& result);
  void announce(Context& context, const LeaderAndIsrChange& change, const Partitions& partitions);
  void begin(Context& context, const ElectOffline& step);
  void begin(Context& context, const Amend& step);
  void end(Context& context, const Amend& step, const ZkResults& results);
  void begin(Context& context, const WriteAmended& step);
  void end(Context& context, const WriteAmended& step, const ZkResults& results);
  void begin(Context& context, const Evict& step);
  void begin(Context& context, const Rebalance& step);
  void serve(Context& context, const ElectLeadersRequest& request);
  void begin(Context& context, const AnswerElection& step);

  // In controller_isrs.cpp.
  [[nodiscard]] std::optional<AlterPartitionResponse::Partition> answer_without_write(
      BrokerId sender, const AlterPartitionRequest::Partition& proposal) const;
  void serve(Context& context, const AlterPartitionRequest& request);
  void begin(Context& context, const WriteIsrs& step);
  void end(Context& context, const WriteIsrs& step, const ZkResults& results);
  void begin(Context& context, const ReadIsrChanges& step);
  void end(Context& context, const ReadIsrChanges& step, const ZkResults& results);
  void begin(Context& context, const RefreshStates& step);
  void end(Context& context, const RefreshStates& step, const ZkResults& results);

  // In controller_reassignments.cpp.
  void serve(Context& context, const AlterPartitionReassignmentsRequest& request);
  std::optional<Refusal> plan(const Names& names,
                              const AlterPartitionReassignmentsRequest::Partition& wanted,
                              std::vector<Step>& steps);
  static void plan_removal(PartitionId id, const BrokerList& brokers, std::vector<Step>& steps);
  void plan_checks(const Partitions& partitions, bool begins, std::vector<Step>& steps) const;
  void set_lists(PartitionId id, const ReplicaLists& lists);
  void complete_reassignment(PartitionId id);
  void begin(Context& context, const StoreReplicas& step);
  void begin(Context& context, const CheckReassignment& step);
  void end(Context& context, const CheckReassignment& step, const ZkResults& results);
  void begin(Context& context, const CheckReassignments& step);
  void begin(Context& context, const DeleteReplicas& step);

  // In controller_requests.cpp.
  void begin(Context& context, const Serve& step);
  void begin(Context& context, const Respond& step);
  void serve(Context& context, const CreateTopicsRequest& request);
  void serve(Context& context, const CreatePartitionsRequest& request);
  void serve(Context& context, const IncrementalAlterConfigsRequest& request);
  void serve(Context& context, const ListPartitionReassignmentsRequest& request);
  void serve(Context& context, const AllocateProducerIdsRequest& request);
  void begin(Context& context, const AllocateProducerIds& step);
  void end(Context& context, const AllocateProducerIds& step, const ZkResults& results);
  void store(const controller::RecordList& records, Message response);
  void begin(Context& context, const StoreChange& step);
  void end(Context& context, const StoreChange& step, const ZkResults& results);

  BrokerId self_;
  std::shared_ptr<const ServerSettings> settings_;
  Rules rules_;
  SessionId session_{};
  std::optional<Term> term_;
  BrokerChannels channels_;
  Alarm rebalance_;

  sim::Fifo<Step> events_;
  std::vector<Step> agenda_;     // the rest of the present event, last step first
  std::optional<Step> waiting_;  // for ZooKeeper
  std::optional<ZkCall> call_;
  std::optional<Caller> caller_;  // whom the present event owes an answer
};

template <class Predicate>
Partitions Controller::partitions_where(Predicate wanted) const {
  Partitions partitions;
  term_->image.for_each_partition([&](PartitionId id, const PartitionState& state) {
    if (wanted(state)) partitions.push_back(id);
  });
  return partitions;
}

}  // namespace highwater::zookeeper
