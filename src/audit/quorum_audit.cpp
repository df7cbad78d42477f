#include "audit/quorum_audit.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace highwater::audit {
namespace {

// Several simulated hours of an idle quorum: more than any replica's log holds by default.
constexpr std::size_t fingerprints_kept = 50'000;

// Kafka's own flaw. A heartbeat that was sent before a controlled shutdown, and arrives after the
// broker is fenced, unfences it. ReplicationControlManager.handleBrokerUnfenced then elects it
// where there is no leader, without asking whether it is shutting down.
bool is_unfenced_by(const MetadataEntry& entry, BrokerId broker) {
  return std::ranges::any_of(entry.all_records(), [broker](const MetadataRecord& record) {
    const auto* changed = std::get_if<BrokerChangeRecord>(&record);
    return changed != nullptr && changed->broker == broker &&
           changed->change == BrokerChangeRecord::Change::unfenced;
  });
}

}  // namespace

void QuorumAudit::note(Instant at, NodeId voter, const QuorumRoleChanged& changed,
                       Findings& findings) {
  if (changed.role != QuorumRole::leader) return;
  if (leaders_.try_emplace(changed.epoch, voter).first->second != voter) {
    findings.add({.kind = FindingKind::two_leaders, .permitted_by = excuse(), .at = at});
  }
}

bool QuorumAudit::note(Instant at, const MetadataEntry& entry, Findings& findings) {
  const Fingerprint print{entry.base_offset, entry.end_offset(), entry.epoch, entry.appended_at};
  if (entry.base_offset == image_.end_offset) {
    apply(at, entry, findings);
    recent_.push_back(print);
    if (recent_.size() > fingerprints_kept) recent_.pop_front();
    return true;
  }
  if (recent_.empty() || entry.base_offset < recent_.front().base_offset ||
      print == recent_.back()) {
    return false;
  }
  const auto known =
      std::ranges::lower_bound(recent_, entry.base_offset, {}, &Fingerprint::base_offset);
  if (known == recent_.end() || *known != print) report_divergence(at, findings);
  return false;
}

// An operation may add a broker to an ISR in one record and unfence it in the next, so it is
// judged by where it ends.
void QuorumAudit::apply(Instant at, const MetadataEntry& entry, Findings& findings) {
  std::vector<std::pair<PartitionId, BrokerId>> added;
  for (const MetadataRecord& record : entry.all_records()) {
    const auto* changed = std::get_if<PartitionRecord>(&record);
    const PartitionState* before = changed != nullptr ? image_.find(changed->partition) : nullptr;
    if (before == nullptr || changed->reason.trigger == ChangeReason::Trigger::unclean_cancellation)
      continue;
    for (const BrokerId member : changed->state->isr) {
      if (!contains(before->isr, member)) added.emplace_back(changed->partition, member);
    }
  }
  image_.apply(entry);
  // In ZooKeeper mode a session can expire at any moment, and the controller acts on that
  // afterwards.
  if (mode_ == Mode::zookeeper) return;
  for (const auto& [partition, broker] : added) {
    if (image_.is_active(broker)) continue;
    findings.add({.kind = FindingKind::ineligible_isr,
                  .partition = partition,
                  .permitted_by = is_unfenced_by(entry, broker) ? Permit::late_heartbeat : excuse(),
                  .at = at,
                  .broker = broker});
  }
}

bool QuorumAudit::note(Instant at, const ControllerActivated& activated, Findings& findings) {
  if (!activated.image) return false;
  const MetadataImage& theirs = *activated.image;
  const bool is_latest = !leaders_.empty() && activated.epoch >= leaders_.rbegin()->first;
  bool forgets = false;
  image_.for_each_partition(
      [&](PartitionId id, const auto&) { forgets = forgets || theirs.find(id) == nullptr; });
  // A controller that has been deposed unawares may lack what its successor has created.
  if (forgets && (is_latest || theirs.partitions.empty())) {
    report_divergence(at, findings);  // a quorum that has forgotten the topics
    return false;
  }
  if (!diverged_ || !is_latest) return false;
  image_ = theirs;
  recent_.clear();
  return true;
}

void QuorumAudit::report_divergence(Instant at, Findings& findings) {
  if (std::exchange(diverged_, true)) return;
  findings.add({.kind = FindingKind::metadata_divergence, .permitted_by = excuse(), .at = at});
}

}  // namespace highwater::audit
