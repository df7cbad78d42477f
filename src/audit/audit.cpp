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

Audit::Audit(const Charter& charter)
    : brokers_(charter.brokers),
      voters_(charter.voters),
      servers_(charter.node_count),
      quorum_(*charter.metadata),
      ledger_(charter.node_count, charter.metadata->partitions.size()) {
  for (const auto& [broker, node] : brokers_) {
    servers_[raw(node)].broker = broker;
    servers_[raw(node)].running = metadata().find(broker)->incarnation;
  }
  for (const auto& [producer, acks] : charter.producers) ledger_.add_producer(producer, acks);
  partitions_.reserve(metadata().partitions.size());
  for (const auto& state : metadata().partitions) {
    const PartitionId id{static_cast<std::uint32_t>(partitions_.size())};
    partitions_.emplace_back(id, state, brokers_, charter.terms[raw(state->topic)]);
    for (const BrokerId broker : state->replicas) {
      servers_[raw(brokers_.at(broker))].partitions.push_back(id);
    }
  }
}

bool Audit::observe(const Observation& observation, const Evidence& evidence) {
  Inquiry inquiry = inquire(observation.at, evidence);
  const NodeId node = observation.node;
  if (const auto* committed = std::get_if<MetadataCommitted>(&observation.fact)) {
    return note_committed(inquiry, committed->entry);
  }
  // Each fact goes to whichever part has a note() for it.
  std::visit(
      [&, this](const auto& fact) {
        if constexpr (requires { this->note(inquiry, node, fact); }) {
          this->note(inquiry, node, fact);
        } else if constexpr (requires { partitions_[0].note(inquiry, node, fact); }) {
          partitions_[raw(fact.partition)].note(inquiry, node, fact);
        } else if constexpr (requires { ledger_.note(inquiry.now, node, fact); }) {
          ledger_.note(inquiry.now, node, fact);
        }
      },
      observation.fact);
  return true;
}

void Audit::note(Inquiry& /*inquiry*/, NodeId node, const ProcessStarted& started) {
  servers_[raw(node)].running = started.incarnation;
}

// The controller cannot tell a harmless kill from a power cut, and so neither does the budget.
void Audit::note(Inquiry& /*inquiry*/, NodeId node, const ProcessEnded& ended) {
  Server& server = servers_[raw(node)];
  server.running.reset();
  if (!server.broker) return;
  for (const PartitionId id : server.partitions) partitions_[raw(id)].note_process_ended(node);
  const BrokerRegistration* registration = metadata().find(*server.broker);
  if (registration == nullptr || ended.marker != registration->epoch) suspect(node);
}

// A quorum leader counts its own append before it has synced it (KafkaRaftClient.flushLeaderLog).
// With other voters that is harmless, so a power cut excuses nothing. A sole voter has committed
// by then, and a power cut in that moment destroys committed metadata as surely as a wipe does.
void Audit::note(Inquiry& inquiry, NodeId node, const PowerLost& lost) {
  if (contains(voters_, node)) {
    const bool lost_only_copy =
        voters_.size() == 1 && inquiry.evidence.metadata_end(node) < metadata().end_offset;
    if (lost.wiped || lost_only_copy) {
      quorum_.note_lost_storage();
      servers_[raw(node)].was_suspect = true;
    }
  }
  if (lost.wiped) {
    for (const PartitionId id : servers_[raw(node)].partitions)
      partitions_[raw(id)].note_wipe(node);
  }
  suspect(node);
}

void Audit::suspect(NodeId node) {
  servers_[raw(node)].was_suspect |= !servers_[raw(node)].partitions.empty();
  for (const PartitionId id : servers_[raw(node)].partitions) partitions_[raw(id)].suspect(node);
}

void Audit::note(Inquiry& inquiry, NodeId node, const QuorumRoleChanged& changed) {
  quorum_.note(inquiry.now, node, changed, findings_);
}

void Audit::note(Inquiry& inquiry, NodeId /*node*/, const ControllerActivated& activated) {
  if (!quorum_.note(inquiry.now, activated, findings_)) return;
  for (std::uint32_t id = 0; id < partitions_.size(); ++id) {
    partitions_[id].note(inquiry, {PartitionId{id}, metadata().partitions[id]});
  }
  for (const auto& [broker, node] : brokers_) note_registration(inquiry, broker);
}

void Audit::note(Inquiry& inquiry, NodeId node, const RecordsConsumed& consumed) {
  const log::BatchList& committed = partition(consumed.partition).lineage().batches();
  const std::size_t index = committed.find(consumed.base_offset);
  ledger_.note(inquiry.now, node, consumed,
               index < committed.size() ? committed[index].batch.timestamp : inquiry.now);
}

// An entry commits as a whole, so members are checked only when all of it is in.
bool Audit::note_committed(Inquiry& inquiry, const MetadataEntry& entry) {
  if (!quorum_.note(inquiry.now, entry, findings_)) return false;
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* changed = std::get_if<PartitionRecord>(&record)) {
      partitions_[raw(changed->partition)].note(inquiry, *changed);
    }
  }
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* changed = std::get_if<PartitionRecord>(&record)) {
      partitions_[raw(changed->partition)].check_members(inquiry);
    } else if (const auto* registered = std::get_if<RegisterBrokerRecord>(&record)) {
      note_registration(inquiry, registered->registration.id);
    }
  }
  return true;
}

// If the process that registered has ended meanwhile, no marker holds the new epoch.
void Audit::note_registration(Inquiry& inquiry, BrokerId broker) {
  const NodeId node = brokers_.at(broker);
  const Server& server = servers_[raw(node)];
  const BrokerRegistration* registration = metadata().find(broker);
  const bool current = registration != nullptr && server.running == registration->incarnation;
  if (!current) suspect(node);
  for (const PartitionId id : server.partitions) {
    partitions_[raw(id)].set_current(node, current);
    partitions_[raw(id)].check_members(inquiry);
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

Conclusion Audit::conclude(Instant now, const Evidence& evidence,
                           const std::vector<std::optional<PartitionId>>& stalled, bool workable) {
  Inquiry inquiry = inquire(now, evidence);
  const std::set<std::optional<PartitionId>> unsettled(stalled.begin(), stalled.end());
  for (const std::optional<PartitionId> id : stalled) {
    if (!workable) break;
    findings_.add(
        {.kind = FindingKind::stall, .partition = id, .permitted_by = quorum_.excuse(), .at = now});
  }
  for (std::uint32_t id = 0; id < partitions_.size(); ++id) {
    partitions_[id].close(inquiry, !unsettled.contains(PartitionId{id}));
  }
  return weigh(findings_.all());
}

}  // namespace highwater::audit
