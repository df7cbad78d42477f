#include "audit/audit.hpp"

#include <algorithm>
#include <set>

namespace highwater::audit {
namespace {

// With these lists, a new kind of fact does not compile until the audit has made up its mind.
template <class Observed>
concept OfReplica = OneOf<Observed, RoleChanged, HighWatermarkMoved, LogCut, LogStartMoved,
                          LogCleaned, LatestOffsetAnswered>;
template <class Observed>
concept OfClient = OneOf<Observed, RecordsOffered, RecordsUnsent, RecordsAcked, RecordsFailed,
                         RecordsRenumbered, ClientSawError>;
template <class Observed>
concept PromisesNothing =
    OneOf<Observed, StepPlayed, SettlingBegan, BrokerPhaseChanged, DivergenceFound, IsrProposed,
          IsrTakenUp, IsrProposalRefused, IsrProposalAccepted, IsrAdditionForgotten, GroupEvent,
          ProducerEpochBumped, AdminFinished, RecordsMirrored, MirrorEvent, MessageSent,
          MessageRead, BatchMoved, BatchAppended, RequestServed, ClientThrottled, VersionRefused,
          TransactionChanged>;

Excuse excuse_of_topic(std::optional<TopicId> topic, std::span<const PartitionAudit> partitions,
                       const Names& names) {
  for (std::size_t id = 0; id < partitions.size(); ++id) {
    const Excuse excuse = partitions[id].past_excuse();
    if (excuse && names.places[id].topic == topic) return excuse;
  }
  return std::nullopt;
}

Conclusion weigh(const std::vector<Finding>& findings) {
  std::set<std::optional<PartitionId>> losing;
  for (const Finding& finding : findings) {
    // The records of a cluster that never recovers are gone for its clients, whatever its disks
    // hold.
    if (is_loss(finding) || is_of_contents(finding) || finding.kind == FindingKind::stall)
      losing.insert({finding.partition, std::nullopt});
  }
  Conclusion conclusion;
  for (const Finding& finding : findings) {
    if (finding.permitted_by && !losing.contains(finding.partition)) {
      conclusion.near_misses.push_back(finding);
      continue;
    }
    conclusion.findings.push_back(finding);
    conclusion.verdict = std::max(
        conclusion.verdict, finding.permitted_by ? Verdict::permitted_loss : Verdict::violation);
  }
  return conclusion;
}

}  // namespace

Audit::Audit(const AuditSetup& setup, const observer::Observer& observer)
    : controller_writes_isrs_(setup.controller_writes_isrs),
      offsets_topic_(setup.cluster.names->offsets_topic),
      servers_(setup.node_count),
      groups_(setup.cluster.names->groups.size()),
      transactions_(setup),
      processors_(setup),
      ledger_(setup.node_count, setup.cluster.names->partition_count()) {
  for (const auto& [broker, node] : setup.cluster.brokers) {
    servers_[raw(node)].broker = broker;
    if (const auto* registration = observer.metadata().find(broker))
      servers_[raw(node)].running = registration->incarnation;
  }
  widen(setup);
  observer.metadata().for_each_partition([&](PartitionId id, const PartitionState& state) {
    if (const auto backlog = setup.backlogs.find(state.topic); backlog != setup.backlogs.end()) {
      partitions_[raw(id)].begin_with(backlog->second);
      ledger_.note_backlog(id, Offset{backlog->second});
    }
    adopt(time_zero, observer, id);
  });
}

void Audit::widen(const AuditSetup& setup) {
  const Names& names = *setup.cluster.names;
  const std::size_t partitions = names.partition_count();
  servers_.resize(setup.node_count);
  groups_.widen(names.groups.size());
  transactions_.widen(setup);
  ledger_.widen(setup.node_count, partitions);
  partitions_.reserve(partitions);
  while (partitions_.size() < partitions)
    partitions_.emplace_back(static_cast<PartitionId>(partitions_.size()));

  for (const auto& [producer, acks] : setup.producers) ledger_.add_producer(producer, acks);
  for (const auto& [mirror, acks] : setup.mirrors) ledger_.add_mirror(mirror, acks);
  for (const NodeId producer : setup.transactional) ledger_.note_transactional(producer);
  for (const NodeId client : setup.real) ledger_.note_real(client);
  for (const NodeId client : setup.shared) ledger_.note_shared(client);
  std::map<GroupId, NodeId> firsts;
  for (const auto& [node, member] : setup.members)
    ledger_.add_member(node, firsts.try_emplace(member.group, node).first->second, member);
}

void Audit::observe(const Observation& observation, const observer::News& news,
                    const observer::Observer& observer, const StoredFiles& stored_files) {
  AuditContext context{observation.at, observer,      stored_files,     ledger_,
                       findings_,      transactions_, storage_.excuse()};
  const NodeId node = observation.node;
  if (news != observer::News{}) take_news(context, node, news);
  std::visit(
      Overloaded{
          [&](const OfReplica auto& fact) { note_of_replica(context, node, fact); },
          [&](const OfClient auto& fact) { ledger_.note(context.now, node, fact); },
          [&](const RecordsConsumed& consumed) { note_consumed(context, node, consumed); },
          [&](const ProcessStarted& started) { servers_[raw(node)].running = started.incarnation; },
          [&](const ProcessEnded& ended) { note_exit(context, node, ended); },
          [&](const RaftThreadDied& died) { note_fault(context.now, node, died.reason); },
          [&](const PowerLost& lost) { note_power_cut(node, lost); },
          [&](const DirectoryFailed&) { note_failed_directory(observer, node); },
          [&](const MetadataCommitted& committed) {
            servers_[raw(node)].is_blank = false;
            if (!news.is_repeat) note_committed(context, committed.entry);
          },
          [&](const QuorumRoleChanged& changed) { note_quorum_role(node, changed); },
          [&](const FailedOver&) { ledger_.note_arrival(node); },
          [&](const GroupOffsetSynced& synced) { ledger_.note(synced); },
          [&](const PositionMoved& moved) { note_position(context.now, node, moved); },
          [&](const OffsetsChanged& changed) {
            ledger_.note(changed);
            processors_.note(changed);
          },
          [&](const TransactionEnded& ended) { transactions_.note(ended); },
          [&](const RecordsProcessed& processed) {
            const PartitionState* input = observer.metadata().find(processed.input);
            processors_.note(node, processed, input != nullptr ? input->uuid : no_topic_uuid);
          },
          [](const OneOf<ControllerActivated, ServerChanged> auto&) {
          },  // all that they mean is in the news
          [](const PromisesNothing auto&) {},
      },
      observation.fact);
}

// Only metadata that has diverged from the observer's can make a replica that it does not know.
template <class Observed>
void Audit::note_of_replica(AuditContext& context, NodeId node, const Observed& fact) {
  PartitionAudit& audited = partitions_[raw(fact.partition)];
  if (audited.was_deleted()) [[unlikely]] {
    const LogCut* cut = nullptr;
    if constexpr (std::is_same_v<Observed, LogCut>) cut = &fact;
    if (is_of_deleted_topic(context, node, fact.partition, cut)) return;
  }
  if (!audited.knows(node)) return;
  audited.note(context, node, fact);
  if (offsets_topic_) read_groups(context, fact.partition);
}

// A broker that has yet to hear of the deletion goes on taking records, which are deleted too.
bool Audit::is_of_deleted_topic(AuditContext& context, NodeId node, PartitionId id,
                                const LogCut* cut) {
  PartitionAudit& audited = partitions_[raw(id)];
  if (cut != nullptr) {
    if (!context.stored_files.is_deleted(id, cut->topic)) return false;
    for (const Batch& batch : *cut->removed) audited.note_leftover(context, batch);
    return true;
  }
  const log::StoredLog* stale = context.stored_files.deleted_log(node, id);
  if (stale != nullptr) audited.note_leftovers(context, node, *stale);
  return stale != nullptr;
}

void Audit::read_groups(AuditContext& context, PartitionId id) {
  if (context.observer.metadata().find(id)->topic == offsets_topic_)
    groups_.read(id, partition(id).committed_log(), context.stored_files, context.now, findings_);
}

void Audit::note_consumed(AuditContext& context, NodeId node, const RecordsConsumed& consumed) {
  const log::BatchList& committed = partition(consumed.partition).committed_log().batches();
  const std::size_t index = committed.find(consumed.base_offset);
  ledger_.note(context.now, node, consumed,
               index < committed.size() ? committed[index].batch.timestamp : context.now);
  if (transactions_.has_producers()) transactions_.note(node, consumed);
}

// A group commits the position after a marker, which is further than its last record.
void Audit::note_position(Instant now, NodeId consumer, const PositionMoved& moved) {
  const log::BatchList& batches = partition(moved.partition).committed_log().batches();
  std::int64_t unreadable = 0;
  if (transactions_.has_producers() && moved.cause == PositionMoved::Cause::committed) {
    for (std::size_t index = batches.find(ledger_.furthest(consumer, moved.partition));
         index < batches.find(moved.to); ++index) {
      if (batches[index].batch.kind != Batch::Kind::plain)
        unreadable += batches[index].batch.records.count;
    }
  }
  ledger_.note(now, consumer, moved, unreadable);
  processors_.note(consumer, moved);
}

// A wiped voter halts when it hears that it leads. That contradicts nothing that is committed.
void Audit::note_fault(Instant now, NodeId node, ExitReason reason) {
  if (reason != ExitReason::metadata_fault) return;
  if (Server& server = servers_[raw(node)]; server.is_blank) {
    server.halted_at = now;
  } else {
    note_harm();
  }
}

// The controller cannot tell a harmless kill from a power cut, and so neither does the budget.
void Audit::note_exit(AuditContext& context, NodeId node, const ProcessEnded& ended) {
  Server& server = servers_[raw(node)];
  server.running.reset();
  note_fault(context.now, node, ended.reason);
  if (!server.broker) return;
  for (const PartitionId id : server.partitions) partitions_[raw(id)].note_process_ended(node);
  const BrokerRegistration* registration = context.observer.metadata().find(*server.broker);
  if (registration == nullptr || ended.marker != registration->epoch)
    suspect(node, ended.reason == ExitReason::killed);
}

// A broker that starts with a failed directory cannot show that it had stopped cleanly.
void Audit::note_failed_directory(const observer::Observer& observer, NodeId node) {
  const std::optional<BrokerId> broker = servers_[raw(node)].broker;
  if (broker && !is_current(observer, *broker)) suspect(node, true);
}

void Audit::note_quorum_role(NodeId voter, const QuorumRoleChanged& changed) {
  servers_[raw(voter)].quorum_epoch = changed.epoch;
  if (changed.role == QuorumRole::leader) led_epoch_ = changed.epoch;
}

void Audit::note_power_cut(NodeId node, const PowerLost& lost) {
  Server& server = servers_[raw(node)];
  if (lost.wiped) {
    server.is_blank = true;
    forgotten_epoch_ = std::max(forgotten_epoch_, server.quorum_epoch);
    for (const PartitionId id : server.partitions) partitions_[raw(id)].note_wipe(node);
  }
  if (lost.for_good) {
    server.is_removed = true;
    for (const PartitionId id : server.partitions) partitions_[raw(id)].note_removal(node);
  }
  suspect(node, true);
}

// Lost metadata makes every broker halt or register anew. That is one fault's effect, and must not
// pass for faults of their own.
void Audit::suspect(NodeId node, bool was_struck) {
  Server& server = servers_[raw(node)];
  server.will_register_unclean = true;
  for (const PartitionId id : server.partitions) {
    if (!was_struck && partition(id).is_covered()) continue;
    server.was_suspect = true;
    partitions_[raw(id)].suspect(node);
  }
}

bool Audit::stayed_within_budget() const {
  return !storage_.excuse() &&
         std::ranges::none_of(partitions_, &PartitionAudit::ever_exceeded_budget);
}

std::vector<NodeId> Audit::suspects() const {
  std::vector<NodeId> nodes;
  for (std::uint32_t id = 0; id < servers_.size(); ++id) {
    if (servers_[id].was_suspect) nodes.push_back(NodeId{id});
  }
  return nodes;
}

// Whether what a voter has lost is why the cluster does not recover.
bool Audit::is_quorum_stuck(Instant now, const observer::Observer& observer,
                            bool has_controller) const {
  // One that gets back in by chance just before the wait ends leaves the rest no time to recover.
  constexpr Duration time_to_recover = 5min;
  const auto was_kept_out = [&](const Server& each) {
    return each.halted_at && (each.is_blank || now - *each.halted_at < time_to_recover);
  };
  // A broker that has heard of an epoch from a voter, which then forgot it, follows no earlier one.
  const bool is_behind_brokers =
      observer.setup().mode == Mode::kraft && led_epoch_ < forgotten_epoch_;
  // A voter that is known by its disk never votes again without it, nor does one that is removed.
  const auto is_removed = [&](NodeId voter) { return servers_[raw(voter)].is_removed; };
  const bool may_lack_majority =
      observer.metadata().voters || std::ranges::any_of(observer.setup().voters, is_removed);
  return is_behind_brokers || (!has_controller && may_lack_majority) ||
         std::ranges::any_of(servers_, was_kept_out);
}

Conclusion Audit::conclude(Instant now, const observer::Observer& observer,
                           const StoredFiles& stored_files, const Unsettled& left,
                           bool has_controller) {
  if (!left.stalls.empty() && is_quorum_stuck(now, observer, has_controller)) note_harm();
  AuditContext context{now,       observer,      stored_files,     ledger_,
                       findings_, transactions_, storage_.excuse()};
  const Names& names = *observer.setup().names;
  context.lost_epochs = excuse_of_topic(names.transaction_topic, partitions_, names);
  for (Finding& each : reported_) {
    each.permitted_by = excuse_for_stall({}, names);
    findings_.add(each);
  }
  for (const std::optional<PartitionId> id : left.stalls)
    findings_.add({.kind = FindingKind::stall,
                   .partition = id,
                   .permitted_by = excuse_for_stall(id, names),
                   .at = now});
  close_partitions(context, left);
  close_transactions(context, left.transactions_had_time);
  return weigh(findings_.all());
}

// A record may have been sent again to another partition, so all the logs are read first.
void Audit::close_partitions(AuditContext& context, const Unsettled& left) {
  const observer::Observer& observer = context.observer;
  std::vector<std::pair<PartitionId, Excuse>> closing;
  for (PartitionId id{}; raw(id) < partitions_.size(); id = next(id)) {
    if (!partition(id).was_deleted()) continue;
    for (const auto& [broker, node] : observer.setup().brokers)
      is_of_deleted_topic(context, node, id, nullptr);
    if (observer.metadata().find(id) == nullptr) closing.emplace_back(id, Excuse{});
  }
  observer.metadata().for_each_partition([&](PartitionId id, const PartitionState&) {
    using enum PartitionAudit::Ending;
    const auto unsettled_as = observer.forgotten().contains(id) ? forgotten : unsettled;
    const auto ending = left.partitions.contains(id) ? unsettled_as : settled;
    closing.emplace_back(id, partitions_[raw(id)].close(context, ending, *observer.setup().names));
  });
  ledger_.join_renumbered();
  for (const auto& [id, excuse] : closing)
    ledger_.close(id, partition(id).committed_log(), context.now,
                  {excuse, context.metadata_loss, context.lost_epochs}, findings_);
}

// A transaction rests on its coordinator's log, on its group's, and on every one that it writes.
Excuse Audit::excuse_for_transactions() const {
  Excuse excuse = storage_.excuse();
  for (const PartitionAudit& each : partitions_) {
    if (!excuse) excuse = each.past_excuse();
  }
  return excuse;
}

void Audit::close_transactions(AuditContext& context, bool had_time) {
  const Excuse excuse = excuse_for_transactions();
  Findings of_transactions;
  transactions_.close(context.now, partitions_.size(), had_time, excuse, ledger_, of_transactions);
  for (Finding each : of_transactions.all()) {
    // A partition that takes no more writes takes no marker either.
    if (!excuse && each.kind == FindingKind::hanging_transaction)
      each.permitted_by = excuse_for_stall({}, *context.observer.setup().names);
    findings_.add(each);
  }
  processors_.close(context.now, context.observer.metadata(), partitions_, groups_, ledger_, excuse,
                    findings_);
}

Excuse Audit::excuse_for_stall(std::optional<PartitionId> id, const Names& names) const {
  // A coordinator that has forgotten an epoch has its markers refused, and its client waits for
  // ever.
  if (!id && transactions_.has_producers()) {
    for (const std::optional<TopicId> topic : {names.transaction_topic, names.offsets_topic}) {
      if (const Excuse excuse = excuse_of_topic(topic, partitions_, names)) return excuse;
    }
  }
  return permits::for_crippled(id ? partition(*id).is_crippled()
                                  : std::ranges::any_of(partitions_, &PartitionAudit::is_crippled),
                               storage_.excuse());
}

}  // namespace highwater::audit
