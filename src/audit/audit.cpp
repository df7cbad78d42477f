#include "audit/audit.hpp"

#include <algorithm>
#include <set>

namespace highwater::audit {
namespace {

Conclusion weigh(const std::vector<Finding>& findings) {
  std::set<std::optional<PartitionId>> losing;
  for (const Finding& finding : findings) {
    // The records of a cluster that never recovers are gone for its clients, whatever its disks
    // hold.
    if (is_loss(finding) || finding.kind == FindingKind::stall)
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

Audit::Audit(const AuditSetup& audit_setup)
    : mode_(audit_setup.mode),
      brokers_(audit_setup.brokers),
      voters_(audit_setup.voters),
      files_(std::make_shared<const std::vector<AuditSetup::ServerFile>>(audit_setup.files)),
      offsets_topic_(audit_setup.names->offsets_topic),
      terms_(audit_setup.names->topics.size()),
      servers_(audit_setup.node_count),
      quorum_(*audit_setup.metadata, audit_setup.mode),
      groups_(audit_setup.names->groups.size()),
      ledger_(audit_setup.node_count, audit_setup.names->partition_count()) {
  for (const auto& [broker, node] : brokers_) {
    servers_[raw(node)].broker = broker;
    if (const auto* registration = metadata().find(broker))
      servers_[raw(node)].running = registration->incarnation;
  }
  for (const auto& [producer, acks] : audit_setup.producers) ledger_.add_producer(producer, acks);
  std::map<GroupId, NodeId> firsts;
  for (const auto& [node, member] : audit_setup.members)
    ledger_.add_member(node, firsts.try_emplace(member.group, node).first->second, member);

  const std::size_t partitions = audit_setup.names->partition_count();
  partitions_.reserve(partitions);
  for (std::uint32_t id = 0; id < partitions; ++id) partitions_.emplace_back(PartitionId{id});
  update_all_terms();
  metadata().for_each_partition([this](PartitionId id, const auto&) { adopt(time_zero, id); });
}

// Servers' files may disagree. The promise then rests on the weakest of them.
DurabilitySettings Audit::terms_of(TopicId topic) const {
  DurabilitySettings terms{.min_insync_replicas = std::numeric_limits<std::int32_t>::max()};
  for (const auto& [broker, defaults] : *files_) {
    const TopicSettings settings = metadata().settings_of(topic, defaults, broker);
    if (broker)
      terms.min_insync_replicas = std::min(terms.min_insync_replicas, settings.min_insync_replicas);
    terms.unclean_leader_election |= settings.unclean_leader_election;
  }
  return terms;
}

void Audit::update_terms(TopicId topic) {
  if (metadata().find(topic) == nullptr) return;
  const DurabilitySettings& terms = terms_[raw(topic)] = terms_of(topic);
  for (const PartitionId partition : metadata().find(topic)->partitions) {
    if (partitions_[raw(partition)].exists()) partitions_[raw(partition)].set_terms(terms);
  }
}

void Audit::update_all_terms() {
  for (std::uint32_t id = 0; id < terms_.size(); ++id) update_terms(TopicId{id});
}

bool Audit::is_current(BrokerId broker) const {
  const BrokerRegistration* registration = metadata().find(broker);
  return registration != nullptr &&
         servers_[raw(brokers_.at(broker))].running == registration->incarnation;
}

// Takes up the partition's state in the metadata.
void Audit::adopt(Instant now, PartitionId id) {
  PartitionAudit& audited = partitions_[raw(id)];
  const std::shared_ptr<const PartitionState>& state = metadata().partitions[raw(id)];
  if (!audited.exists()) ledger_.note_creation(id, now);
  for (const BrokerId broker : state->replicas) {
    const NodeId node = brokers_.at(broker);
    if (audited.knows(node)) continue;
    audited.enrol(broker, node, is_current(broker), state->leader_epoch);
    servers_[raw(node)].partitions.push_back(id);
  }
  audited.adopt(state);
  audited.set_terms(terms_[raw(state->topic)]);
}

// Only metadata that has diverged from the audit's can make a replica that it does not know.
template <class Observed>
void Audit::note_of_replica(AuditContext& context, NodeId node, const Observed& fact) {
  PartitionAudit& audited = partitions_[raw(fact.partition)];
  if (!audited.knows(node)) return;
  audited.note(context, node, fact);
  if (offsets_topic_) read_groups(context, fact.partition);
}

void Audit::read_groups(AuditContext& context, PartitionId id) {
  if (metadata().find(id)->topic == offsets_topic_)
    groups_.read(id, partition(id).committed_log(), context.stored_files, context.now, findings_);
}

bool Audit::observe(const Observation& observation, const StoredFiles& stored_files) {
  AuditContext context = context_at(observation.at, stored_files);
  const NodeId node = observation.node;
  if (const auto* committed = std::get_if<MetadataCommitted>(&observation.fact)) {
    servers_[raw(node)].is_blank = false;
    return note_committed(context, committed->entry);
  }
  // Each fact goes to whichever part has a note() for it.
  std::visit(
      [&, this](const auto& fact) {
        if constexpr (requires { this->note(context, node, fact); }) {
          this->note(context, node, fact);
        } else if constexpr (requires { partitions_[0].note(context, node, fact); }) {
          this->note_of_replica(context, node, fact);
        } else if constexpr (requires { ledger_.note(context.now, node, fact); }) {
          ledger_.note(context.now, node, fact);
        }
      },
      observation.fact);
  return true;
}

void Audit::note(AuditContext& /*context*/, NodeId node, const ProcessStarted& started) {
  servers_[raw(node)].running = started.incarnation;
}

// The controller cannot tell a harmless kill from a power cut, and so neither does the budget.
void Audit::note(AuditContext& /*context*/, NodeId node, const ProcessEnded& ended) {
  Server& server = servers_[raw(node)];
  server.running.reset();
  // A wiped voter halts when it hears that it leads. That contradicts nothing that is committed.
  if (ended.reason == ExitReason::metadata_fault) {
    server.has_halted = true;
    if (!server.is_blank) quorum_.note_contradiction();
  }
  if (!server.broker) return;
  for (const PartitionId id : server.partitions) partitions_[raw(id)].note_process_ended(node);
  const BrokerRegistration* registration = metadata().find(*server.broker);
  if (registration == nullptr || ended.marker != registration->epoch)
    suspect(node, ended.reason == ExitReason::killed);
}

// A quorum leader counts its own append before it has synced it (KafkaRaftClient.flushLeaderLog).
// With other voters that is harmless, so a power cut excuses nothing. A sole voter has committed
// by then, and a power cut in that moment destroys committed metadata as surely as a wipe does.
void Audit::note(AuditContext& context, NodeId node, const PowerLost& lost) {
  if (contains(voters_, node)) {
    const bool lost_only_copy =
        voters_.size() == 1 && context.stored_files.metadata_end(node) < metadata().end_offset;
    if (lost.wiped || lost_only_copy) {
      quorum_.note_lost_storage();
      servers_[raw(node)].was_suspect = true;
    }
  }
  if (lost.wiped) {
    servers_[raw(node)].is_blank = true;
    for (const PartitionId id : servers_[raw(node)].partitions)
      partitions_[raw(id)].note_wipe(node);
  }
  suspect(node, true);
}

// Lost metadata makes every broker halt or register anew. That is one fault's effect, and must not
// pass for faults of their own.
void Audit::suspect(NodeId node, bool was_struck) {
  if (!was_struck && quorum_.excuse()) return;
  servers_[raw(node)].was_suspect |= !servers_[raw(node)].partitions.empty();
  for (const PartitionId id : servers_[raw(node)].partitions) partitions_[raw(id)].suspect(node);
}

void Audit::note(AuditContext& context, NodeId node, const QuorumRoleChanged& changed) {
  quorum_.note(context.now, node, changed, findings_);
  if (mode_ == Mode::zookeeper && changed.role == QuorumRole::leader && quorum_.has_lost_storage())
    hold_against(context, context.stored_files.metadata_in_tree(node));
}

// A controller that has been deposed unawares may lack what its successor has committed.
void Audit::note(AuditContext& context, NodeId /*node*/, const ControllerActivated& activated) {
  if (activated.image && quorum_.is_latest(activated.epoch))
    hold_against(context, *activated.image);
}

void Audit::hold_against(AuditContext& context, const MetadataImage& leaders) {
  if (!quorum_.hold_against(context.now, leaders, findings_)) return;
  context.standing_excuse = quorum_.excuse();
  for (PartitionAudit& each : partitions_) each.write_off_destroyed(context);
  update_all_terms();
  metadata().for_each_partition([&](PartitionId id, const auto&) { adopt(context.now, id); });
  for (const auto& [broker, node] : brokers_) note_registration(context, broker);
}

void Audit::note(AuditContext& context, NodeId node, const RecordsConsumed& consumed) {
  const log::BatchList& committed = partition(consumed.partition).committed_log().batches();
  const std::size_t index = committed.find(consumed.base_offset);
  ledger_.note(context.now, node, consumed,
               index < committed.size() ? committed[index].batch.timestamp : context.now);
}

// An entry commits as a whole, so members are checked only when all of it is in.
bool Audit::note_committed(AuditContext& context, const MetadataEntry& entry) {
  if (!quorum_.note(context.now, entry, findings_)) return false;
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* topic = std::get_if<TopicRecord>(&record)) update_terms(topic->id);
    if (std::holds_alternative<BrokerConfigRecord>(record)) update_all_terms();
  }
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* changed = std::get_if<PartitionRecord>(&record)) {
      adopt(context.now, changed->partition);
      partitions_[raw(changed->partition)].note(context, changed->reason);
      read_groups(context, changed->partition);
    }
  }
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* changed = std::get_if<PartitionRecord>(&record)) {
      partitions_[raw(changed->partition)].check_members(context);
    } else if (const auto* registered = std::get_if<RegisterBrokerRecord>(&record)) {
      note_registration(context, registered->registration.id);
    }
  }
  return true;
}

// If the process that registered has ended meanwhile, no marker holds the new epoch.
void Audit::note_registration(AuditContext& context, BrokerId broker) {
  const NodeId node = brokers_.at(broker);
  const Server& server = servers_[raw(node)];
  const bool current = is_current(broker);
  if (!current) suspect(node, false);
  for (const PartitionId id : server.partitions) {
    partitions_[raw(id)].set_current(node, current);
    partitions_[raw(id)].check_members(context);
  }
}

bool Audit::stayed_within_budget() const {
  return !quorum_.excuse() &&
         std::ranges::none_of(partitions_, &PartitionAudit::ever_exceeded_budget);
}

std::vector<NodeId> Audit::suspects() const {
  std::vector<NodeId> nodes;
  for (std::uint32_t id = 0; id < servers_.size(); ++id) {
    if (servers_[id].was_suspect) nodes.push_back(NodeId{id});
  }
  return nodes;
}

Conclusion Audit::conclude(Instant now, const StoredFiles& stored_files,
                           const std::vector<std::optional<PartitionId>>& stalled, bool is_stall) {
  const auto never_rejoined = [](const Server& each) { return each.is_blank && each.has_halted; };
  if (is_stall && std::ranges::any_of(servers_, never_rejoined)) quorum_.note_contradiction();
  AuditContext context = context_at(now, stored_files);
  const std::set<std::optional<PartitionId>> laggards(stalled.begin(), stalled.end());
  if (is_stall) {
    for (const std::optional<PartitionId> id : stalled)
      findings_.add({.kind = FindingKind::stall,
                     .partition = id,
                     .permitted_by = quorum_.excuse(),
                     .at = now});
  }
  metadata().for_each_partition([&](PartitionId id, const PartitionState& state) {
    using enum PartitionAudit::Ending;
    const auto unsettled_as = quorum_.has_forgotten(id) ? forgotten : unsettled;
    partitions_[raw(id)].close(context, laggards.contains(id) ? unsettled_as : settled,
                               state.topic == offsets_topic_);
  });
  return weigh(findings_.all());
}

}  // namespace highwater::audit
