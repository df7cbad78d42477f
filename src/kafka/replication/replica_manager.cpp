#include "kafka/replication/replica_manager.hpp"

#include <bit>

#include "kafka/replication/roles.hpp"

namespace highwater::replication {

ReplicaManager::ReplicaManager(Context& context, BrokerSetup setup, MetadataImage metadata,
                               log::LogDirectory directory)
    : setup_(std::move(setup)),
      metadata_(std::move(metadata)),
      slots_(context.names().places.size(), no_slot) {
  partitions_.reserve(directory.logs.size());
  for (auto& [id, stored] : directory.logs) {
    const TopicPartition place = context.names().places[raw(id)];
    Partition& loaded =
        host(id, place, log::Log::load(context, std::move(stored), topic_settings(place.topic)));
    if (!setup_.directories.is_online(loaded.log.stored().volume)) take_offline(loaded);
  }
}

Partition& ReplicaManager::host(PartitionId id, TopicPartition place, log::Log log) {
  Partition hosted{.id = id, .place = place, .log = std::move(log)};
  configure(hosted);
  if (raw(id) >= slots_.size()) slots_.resize(raw(id) + 1, no_slot);
  Slot& slot = slots_[raw(id)];
  if (slot != no_slot) return partitions_[slot] = std::move(hosted);
  slot = static_cast<Slot>(partitions_.size());
  return partitions_.emplace_back(std::move(hosted));
}

TopicSettings ReplicaManager::topic_settings(TopicId topic) const {
  return metadata_.settings_of(topic, settings().topic_defaults, setup_.id);
}

void ReplicaManager::configure(Partition& partition) const {
  const Topic* topic = metadata_.find(partition.place.topic);
  if (topic == nullptr) return;
  partition.leader_throttled =
      topic->config.leader_throttled.includes(partition.place.index, setup_.id);
  partition.follower_throttled =
      topic->config.follower_throttled.includes(partition.place.index, setup_.id);
}

// A lower min ISR moves no high watermark by itself. That waits for the next append.
void ReplicaManager::reconfigure(Context& context) {
  const DynamicConfig& own = metadata_.config_of(setup_.id);
  const DynamicConfig& common = metadata_.config_of(std::nullopt);
  leader_quota_.set_limit(own.leader_rate ? own.leader_rate : common.leader_rate);
  follower_quota_.set_limit(own.follower_rate ? own.follower_rate : common.follower_rate);
  for (Partition& partition : partitions_) {
    partition.log.set_settings(topic_settings(partition.place.topic));
    configure(partition);
    const Leader* leader = partition.as_leader();
    if (leader == nullptr) continue;
    const bool was_under = leader->is_under_min_isr();
    update_min_isr(partition);
    if (leader->is_under_min_isr() != was_under) report_isr(context, partition);
  }
}

void ReplicaManager::update_min_isr(Partition& led) const {
  Leader& leader = *led.as_leader();
  const auto replicas = static_cast<std::int32_t>(leader.followers().size() + 1);
  leader.set_min_isr(
      algorithms().effective_min_isr(led.log.settings().min_insync_replicas, replicas));
}

std::optional<Slot> ReplicaManager::slot_of(PartitionId id) const {
  return has_slot(id) ? std::optional{slots_[raw(id)]} : std::nullopt;
}

// LogManager.nextLogDirs: where the metadata has it, or else with the fewest logs, however large.
Volume ReplicaManager::directory_for(const PartitionState& state) const {
  const Directories& own = setup_.directories;
  if (std::has_single_bit(own.online)) return own.volume_of(own.for_new_replica()).value();
  const BrokerRegistration* registered = metadata_.find(setup_.id);
  const bool are_listed = registered != nullptr && registered->directories.online != 0;
  if (const auto assigned = own.volume_of(state.directory_of(setup_.id)); assigned && are_listed)
    return *assigned;
  std::optional<std::pair<std::ptrdiff_t, Volume>> emptiest;
  own.for_each_online([&](Volume volume) {
    const std::pair logs{std::ranges::count_if(partitions_,
                                               [volume](const Partition& each) {
                                                 return !each.is_removed() &&
                                                        each.log.stored().volume == volume;
                                               }),
                         volume};
    emptiest = std::min(emptiest.value_or(logs), logs);
  });
  return emptiest.value().second;
}

Partition& ReplicaManager::find_or_create(Context& context, PartitionId id,
                                          const PartitionState& state) {
  if (Partition* known = find(id)) return *known;
  const TopicPartition place = context.names().places[raw(id)];
  return host(
      id, place,
      log::Log::create(context, topic_settings(place.topic), directory_for(state), state.uuid));
}

void ReplicaManager::host_offline(Context& context, PartitionId id, const PartitionState& state,
                                  VolumeSet offline) {
  const TopicPartition place = context.names().places[raw(id)];
  const auto volume = static_cast<Volume>(std::countr_zero(offline));
  take_offline(
      host(id, place, log::Log::create(context, topic_settings(place.topic), volume, state.uuid)));
}

Error ReplicaManager::not_hosted(PartitionId id) const {
  if (is_offline(id) && metadata_.find(id) != nullptr) return Error::kafka_storage_error;
  return metadata_.find(id) != nullptr ? Error::not_leader_or_follower
                                       : Error::unknown_topic_or_partition;
}

log::LogDirectory ReplicaManager::release_logs() && {
  log::LogDirectory directory;
  for (Partition& partition : partitions_) {
    if (!partition.is_removed())
      directory.logs.emplace(partition.id, std::move(partition.log).release());
  }
  return directory;
}

}  // namespace highwater::replication
