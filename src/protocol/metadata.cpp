#include "protocol/metadata.hpp"

#include "sim/assert.hpp"

namespace highwater {
namespace {

void change_registration(BrokerRegistration& broker, BrokerChangeRecord::Change change) {
  using enum BrokerChangeRecord::Change;
  switch (change) {
    case fenced_by_timeout:
    case fenced_on_request: broker.fenced = true; break;
    case unfenced: broker.fenced = false; break;
    case controlled_shutdown: broker.in_controlled_shutdown = true; break;
  }
}

}  // namespace

void MetadataImage::apply(const MetadataEntry& entry) {
  for (const MetadataRecord& record : entry.all_records()) apply(record);
  end_offset = entry.end_offset();
}

// Records about unknown brokers and partitions are skipped. They can only come from a quorum that
// has lost its log, and the audit reports that.
void MetadataImage::apply(const MetadataRecord& record) {
  std::visit(Overloaded{
                 [this](const RegisterBrokerRecord& added) {
                   brokers[added.registration.id] = added.registration;
                 },
                 [this](const BrokerChangeRecord& changed) {
                   const auto broker = brokers.find(changed.broker);
                   if (broker != brokers.end()) change_registration(broker->second, changed.change);
                 },
                 [this](const PartitionRecord& changed) {
                   if (find(changed.partition)) partitions[raw(changed.partition)] = changed.state;
                 },
             },
             record);
}

const BrokerRegistration* MetadataImage::find(BrokerId broker) const {
  const auto entry = brokers.find(broker);
  return entry == brokers.end() ? nullptr : &entry->second;
}

const Topic* MetadataImage::find(TopicId topic) const {
  return raw(topic) < topics.size() ? topics[raw(topic)].get() : nullptr;
}

const PartitionState* MetadataImage::find(PartitionId partition) const {
  return raw(partition) < partitions.size() ? partitions[raw(partition)].get() : nullptr;
}

bool MetadataImage::is_active(BrokerId broker) const {
  const BrokerRegistration* registration = find(broker);
  return registration != nullptr && registration->is_active();
}

TopicSettings MetadataImage::settings_of(TopicId topic, const TopicSettings& defaults) const {
  HW_ASSERT(find(topic) != nullptr);
  return find(topic)->overrides.over(cluster_overrides.over(defaults));
}

}  // namespace highwater
