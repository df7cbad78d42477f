// How the audit follows the metadata, and what it holds the controllers to.
#include <utility>

#include "audit/audit.hpp"

namespace highwater::audit {

void Audit::take_news(AuditContext& context, NodeId node, const observer::News& news) {
  if (news.lost_storage) {
    storage_.note_lost_storage();
    servers_[raw(node)].was_suspect = true;
  }
  if (news.second_leader || news.contradicts) {
    note_harm();
    context.metadata_loss = storage_.excuse();
  }
  const auto report = [&](FindingKind kind) {
    findings_.add({.kind = kind, .permitted_by = storage_.excuse(), .at = context.now});
  };
  if (news.second_leader) report(FindingKind::two_leaders);
  if (news.contradicts && !std::exchange(has_diverged_, true))
    report(FindingKind::metadata_divergence);
  if (news.replaced) note_replacement(context);
  if (news.has_other_file) update_all_settings(context.observer);
}

void Audit::note_harm() {
  storage_.note_harm();
  for (PartitionAudit& each : partitions_) each.cover(storage_.excuse());
}

void Audit::note_replacement(AuditContext& context) {
  const observer::Observer& observer = context.observer;
  dead_ = {};
  for (PartitionAudit& each : partitions_) each.write_off_destroyed(context);
  update_all_settings(observer);
  observer.metadata().for_each_partition([&](PartitionId id, const PartitionState& state) {
    PartitionAudit& audited = partitions_[raw(id)];
    const bool jumps = !audited.exists() || *audited.state() != state;
    adopt(context.now, observer, id);
    if (jumps) audited.cover(storage_.excuse());
  });
  for (const auto& [broker, node] : observer.setup().brokers) note_registration(context, broker);
}

// An entry commits as a whole, so members are checked only when all of it is in.
void Audit::note_committed(AuditContext& context, const MetadataEntry& entry) {
  entry.for_each<RemoveTopicRecord>(
      [&](const RemoveTopicRecord& removed) { note_deletion(context, removed); });
  check_additions(context, entry);
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* topic = std::get_if<TopicRecord>(&record))
      update_settings(context.observer, topic->id);
    if (std::holds_alternative<BrokerConfigRecord>(record)) update_all_settings(context.observer);
  }
  entry.for_each<PartitionRecord>([&](const PartitionRecord& changed) {
    adopt(context.now, context.observer, changed.partition);
    partitions_[raw(changed.partition)].note(context, changed.reason);
    read_groups(context, changed.partition);
  });
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* changed = std::get_if<PartitionRecord>(&record)) {
      partitions_[raw(changed->partition)].check_members(context);
    } else if (const auto* registered = std::get_if<RegisterBrokerRecord>(&record)) {
      // If the process that registered has ended meanwhile, no marker holds the new epoch.
      const BrokerId broker = registered->registration.id;
      if (!is_current(context.observer, broker))
        suspect(context.observer.setup().brokers.at(broker), false);
      note_registration(context, broker);
    }
  }
}

void Audit::note_deletion(AuditContext& context, const RemoveTopicRecord& removed) {
  for (const PartitionId id : removed.topic->partitions) {
    if (context.observer.metadata().find(id) == nullptr)
      partitions_[raw(id)].note_deletion(context);
  }
  for (Server& server : servers_)
    std::erase_if(server.partitions, [&](PartitionId id) { return !partition(id).exists(); });
}

// An operation may add a broker to an ISR in one record and unfence it in the next, so it is
// judged by where it ends.
void Audit::check_additions(AuditContext& context, const MetadataEntry& entry) {
  const bool uses_zookeeper = context.observer.setup().mode == Mode::zookeeper;
  const auto is_barred = [&](BrokerId broker) {
    return uses_zookeeper ? controller_writes_isrs_ && dead_.includes(broker)
                          : !context.observer.metadata().is_active(broker);
  };
  for (const MetadataRecord& record : entry.all_records()) {
    if (uses_zookeeper) dead_.note(record);
    const auto* changed = std::get_if<PartitionRecord>(&record);
    if (changed == nullptr || permits::may_add_anyone(changed->reason)) continue;
    const PartitionState* before = partition(changed->partition).state();
    for (const BrokerId member : changed->state->isr) {
      if (before == nullptr || contains(before->isr, member)) continue;
      if (uses_zookeeper && context.observer.metadata().is_active(member))
        dead_.note_rejoined(member);
      if (!is_barred(member)) continue;
      findings_.add({.kind = FindingKind::ineligible_isr,
                     .partition = changed->partition,
                     .permitted_by = storage_.excuse(),
                     .at = context.now,
                     .broker = member});
    }
  }
}

void Audit::note_registration(AuditContext& context, BrokerId broker) {
  const NodeId node = context.observer.setup().brokers.at(broker);
  const bool current = is_current(context.observer, broker);
  if (current) servers_[raw(node)].will_register_unclean = false;
  for (const PartitionId id : servers_[raw(node)].partitions) {
    partitions_[raw(id)].set_current(node, current);
    partitions_[raw(id)].check_members(context);
  }
}

bool Audit::is_current(const observer::Observer& observer, BrokerId broker) const {
  const BrokerRegistration* registration = observer.metadata().find(broker);
  return registration != nullptr &&
         servers_[raw(observer.setup().brokers.at(broker))].running == registration->incarnation;
}

// Takes up the partition's state in the metadata.
void Audit::adopt(Instant now, const observer::Observer& observer, PartitionId id) {
  PartitionAudit& audited = partitions_[raw(id)];
  const std::shared_ptr<const PartitionState>& state = observer.metadata().partitions[raw(id)];
  const bool is_new = !audited.exists();
  for (const BrokerId broker : state->replicas) {
    const NodeId node = observer.setup().brokers.at(broker);
    if (audited.knows(node)) continue;
    audited.enrol(broker, node, is_current(observer, broker), state->leader_epoch);
    servers_[raw(node)].partitions.push_back(id);
    if (servers_[raw(node)].is_removed) audited.note_removal(node);
  }
  audited.adopt(state);
  audited.set_settings(observer.settings_of(id));
  if (!is_new) return;
  // A crash that the controller has yet to hear of will cost the new partition that replica too.
  for (const BrokerId broker : state->isr) {
    const NodeId node = observer.setup().brokers.at(broker);
    if (!servers_[raw(node)].will_register_unclean) continue;
    servers_[raw(node)].was_suspect = true;
    audited.suspect(node);
  }
  ledger_.note_creation(id, now);
  audited.cover(storage_.excuse());  // its brokers may go by other metadata
}

void Audit::update_settings(const observer::Observer& observer, TopicId topic) {
  if (observer.metadata().find(topic) == nullptr) return;
  for (const PartitionId id : observer.metadata().find(topic)->partitions) {
    if (partition(id).exists()) partitions_[raw(id)].set_settings(observer.settings_of(id));
  }
}

void Audit::update_all_settings(const observer::Observer& observer) {
  for (std::uint32_t id = 0; id < observer.metadata().topics.size(); ++id)
    update_settings(observer, TopicId{id});
}

}  // namespace highwater::audit
