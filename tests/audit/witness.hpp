// A cluster that does and says whatever a test wants, right or wrong, in front of a real audit.
#pragma once

#include <algorithm>
#include <map>

#include "audit/audit.hpp"

namespace highwater::audit::test {

// Brokers 1 to 3 are nodes 1 to 3, and hold one partition, led by broker 1.
class Witness : public StoredFiles {
 public:
  static constexpr PartitionId partition{0};
  static constexpr NodeId producer{4};
  static constexpr NodeId consumer{5};
  static constexpr NodeId controller{6};

  static constexpr GroupId group{0};
  static constexpr NodeId member{9};

  // `is_offsets_topic` makes the partition that of __consumer_offsets.
  explicit Witness(Acks acks = Acks::all,
                   const TopicSettings& settings = {.min_insync_replicas = 2},
                   bool is_offsets_topic = false)
      : Witness(audit_setup(acks, settings, is_offsets_topic)) {}
  explicit Witness(const AuditSetup& setup) : observer(setup.cluster), audit(setup, observer) {}

  static NodeId node(int broker) { return NodeId{static_cast<std::uint32_t>(broker)}; }
  static BrokerList brokers(std::initializer_list<int> ids) {
    BrokerList list;
    for (const int id : ids) list.push_back(BrokerId{id});
    return list;
  }

  void say(NodeId who, Fact fact) {
    const Observation observation{now_ += 1ms, who, std::move(fact)};
    audit.observe(observation, observer.observe(observation, *this), observer, *this);
  }

  // Record `number` joins the end of each of these logs.
  void append(std::initializer_list<int> replicas, std::int64_t number, Batch batch = {}) {
    batch.records = {producer, 1, number};
    batch.leader_epoch = state().leader_epoch;
    for (const int replica : replicas) {
      log::StoredLog& log = logs_[node(replica)];
      batch.base_offset = log.end_offset();
      log.batches.push_back({batch});
    }
  }
  void raise(int replica, std::int64_t offset, bool leads = true) {
    say(node(replica), HighWatermarkMoved{partition, epochs_[replica], leads, Offset{offset}});
  }
  void ack(std::int64_t number) {
    say(producer, RecordsOffered{1});
    say(producer, RecordsAcked{.partition = partition, .records = {producer, 1, number}});
  }
  // The whole life of a healthy record.
  void commit(std::int64_t number) {
    append({1, 2, 3}, number);
    raise(1, logs_[node(1)].end_offset().value);
    ack(number);
  }

  void store(const GroupWrite& write) {
    Batch batch{.records = writes_.add(node(1), write)};
    for (auto& [replica, log] : logs_) {
      batch.base_offset = log.end_offset();
      log.batches.push_back({batch});
    }
    raise(1, logs_[node(1)].end_offset().value);
  }

  void cut(int replica, std::size_t keep, LogCut::Cause cause = LogCut::Cause::divergence) {
    log::StoredLog& log = logs_[node(replica)];
    const auto removed = std::make_shared<const std::vector<Batch>>(log.keep_batches(keep));
    say(node(replica),
        LogCut{.partition = partition, .cause = cause, .to = log.end_offset(), .removed = removed});
  }
  void lose_quietly(int replica) { logs_[node(replica)] = {}; }
  void expire(int replica, std::size_t count) {
    log::StoredLog& log = logs_[node(replica)];
    log.segments = {{.base_offset = log.offset_at(count)}};
    log.batches.drop_first(count);
    say(node(replica), LogStartMoved{partition, log.first_offset()});
  }
  void kill(int broker) { say(node(broker), ProcessEnded{ExitReason::killed}); }
  void power_off(int broker, std::size_t keep) {
    say(node(broker), ProcessEnded{ExitReason::power_cut});
    say(node(broker), PowerLost{});
    cut(broker, keep, LogCut::Cause::power_cut);
  }
  void restart(int broker) {
    const IncarnationId incarnation{++incarnations_};
    say(node(broker), ProcessStarted{incarnation});
    record(RegisterBrokerRecord{
        {.id = BrokerId{broker}, .incarnation = incarnation, .fenced = false}});
  }

  void record(const MetadataRecord& record) {
    say(controller,
        MetadataCommitted{
            {.base_offset = observer.metadata().end_offset,
             .records = std::make_shared<const std::vector<MetadataRecord>>(1, record)}});
  }
  void change(int leader, std::initializer_list<int> isr, ChangeReason reason = {}) {
    PartitionState changed = state();
    if (changed.leader != BrokerId{leader}) changed.leader_epoch = next(changed.leader_epoch);
    changed.leader = BrokerId{leader};
    changed.isr = brokers(isr);
    record(PartitionRecord{partition, std::make_shared<const PartitionState>(changed), reason});
  }
  void lead(int broker) {
    epochs_[broker] = state().leader_epoch;
    say(node(broker), RoleChanged{.partition = partition, .epoch = epochs_[broker], .leads = true});
  }
  void elect(int leader, std::initializer_list<int> isr, ChangeReason reason = {}) {
    change(leader, isr, reason);
    lead(leader);
  }
  // The others take the leader's log, as they do while a run settles.
  void converge() {
    const log::StoredLog leaders = logs_[node(raw(*state().leader))];
    for (const int replica : {1, 2, 3}) logs_[node(replica)] = leaders;
  }

  Conclusion conclude(const std::vector<std::optional<PartitionId>>& stalled = {}) {
    Unsettled left{.stalls = stalled};
    for (const auto id : stalled) {
      if (id) left.partitions.insert(*id);
    }
    return audit.conclude(now_, observer, *this, left);
  }

  [[nodiscard]] const log::StoredLog* stored_log(NodeId broker, PartitionId /*id*/) const override {
    return &logs_.at(broker);
  }
  [[nodiscard]] bool is_on_disk(NodeId /*broker*/, PartitionId /*id*/,
                                Offset /*at*/) const override {
    return false;
  }
  [[nodiscard]] const GroupWrite& payload_of(const Batch& batch) const override {
    return writes_.in(batch);
  }
  [[nodiscard]] RecordKeys keys_in(PartitionId id) const override {
    return {id, *observer.setup().names, keys, real_keys_, writes_, transaction_records_};
  }
  [[nodiscard]] MetadataOffset metadata_end(NodeId /*server*/) const override { return {}; }
  [[nodiscard]] MetadataImage metadata_in_tree(NodeId /*server*/) const override { return {}; }

  observer::Observer observer;
  Audit audit;
  KeyTable keys;

  static AuditSetup audit_setup(Acks acks, const TopicSettings& settings, bool is_offsets_topic) {
    Names names{.topics = {{"orders", {partition}}}, .places = {{}}, .groups = {"billing"}};
    if (is_offsets_topic) names.offsets_topic = TopicId{0};
    AuditSetup audit_setup{.cluster = {.voters = {controller, NodeId{7}, NodeId{8}},
                                       .names = std::make_shared<const Names>(names)},
                           .node_count = 10};
    MetadataImage image{
        .topics = {std::make_shared<const Topic>(Topic{"orders", {}, {partition}})}};
    for (const int id : {1, 2, 3}) {
      image.brokers[BrokerId{id}] = {.id = BrokerId{id}, .fenced = false};
      audit_setup.cluster.brokers[BrokerId{id}] = node(id);
      audit_setup.cluster.files.push_back({BrokerId{id}, settings});
    }
    image.partitions = {std::make_shared<const PartitionState>(PartitionState{
        .replicas = brokers({1, 2, 3}), .isr = brokers({1, 2, 3}), .leader = BrokerId{1}})};
    audit_setup.cluster.metadata = std::make_shared<const MetadataImage>(image);
    audit_setup.producers[producer] = acks;
    audit_setup.members[member] = {group};
    return audit_setup;
  }

 private:
  [[nodiscard]] const PartitionState& state() const { return *observer.metadata().find(partition); }

  std::map<NodeId, log::StoredLog> logs_{{node(1), {}}, {node(2), {}}, {node(3), {}}};
  GroupWrites writes_;
  TransactionRecords transaction_records_;
  RealKeys real_keys_;
  std::map<int, LeaderEpoch> epochs_;
  std::uint64_t incarnations_ = 0;
  Instant now_;
};

// "acked-loss by acks=1, divergence", in alphabetical order.
inline std::string summary(const std::vector<Finding>& findings) {
  std::vector<std::string> parts;
  for (const Finding& finding : findings) {
    parts.emplace_back(name_of(finding.kind));
    if (finding.permitted_by) parts.back().append(" by ").append(name_of(*finding.permitted_by));
  }
  std::ranges::sort(parts);
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

}  // namespace highwater::audit::test
