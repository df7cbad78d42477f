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

// Its replicas are where its files may still be.
PartitionState remains_of(const PartitionState& forgotten) {
  return {.topic = forgotten.topic,
          .index = forgotten.index,
          .replicas = forgotten.replicas,
          .leader_epoch = forgotten.leader_epoch,
          .partition_epoch = forgotten.partition_epoch};
}

}  // namespace

void QuorumAudit::note(Instant at, NodeId voter, const QuorumRoleChanged& changed,
                       Findings& findings) {
  if (changed.role != QuorumRole::leader) return;
  newest_epoch_ = changed.epoch;
  if (leaders_.try_emplace(changed.epoch, voter).first->second != voter) {
    harmed_ = true;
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
    if (changed == nullptr || forgotten_.erase(changed->partition) > 0) continue;
    const PartitionState* before = image_.find(changed->partition);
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

bool QuorumAudit::is_latest(QuorumEpoch epoch) const {
  return !leaders_.empty() && (epoch == newest_epoch_ || epoch >= leaders_.rbegin()->first);
}

bool QuorumAudit::hold_against(Instant at, const MetadataImage& leaders, Findings& findings) {
  if (is_missing_from(leaders)) report_divergence(at, findings);
  if (diverged_) replace_with(leaders);
  return diverged_;
}

// A KRaft log that has gone back shows as soon as it commits again, unless it starts from nothing.
// ZooKeeper's records come only when something changes.
bool QuorumAudit::is_missing_from(const MetadataImage& leaders) const {
  bool missing = mode_ == Mode::zookeeper && leaders.end_offset < image_.end_offset;
  image_.for_each_partition(
      [&](PartitionId id, const auto&) { missing = missing || leaders.find(id) == nullptr; });
  return missing;
}

void QuorumAudit::replace_with(MetadataImage leaders) {
  forgotten_.clear();
  image_.for_each_partition([&](PartitionId id, const PartitionState& last) {
    if (leaders.find(id) != nullptr) return;
    forgotten_.insert(id);
    if (leaders.find(last.topic) == nullptr)
      leaders.apply(TopicRecord{last.topic, image_.topics[raw(last.topic)]});
    leaders.apply(PartitionRecord{id, std::make_shared<const PartitionState>(remains_of(last))});
  });
  image_ = std::move(leaders);
  recent_.clear();
  ++replacements_;
}

void QuorumAudit::report_divergence(Instant at, Findings& findings) {
  harmed_ = true;
  if (std::exchange(diverged_, true)) return;
  findings.add({.kind = FindingKind::metadata_divergence, .permitted_by = excuse(), .at = at});
}

}  // namespace highwater::audit
