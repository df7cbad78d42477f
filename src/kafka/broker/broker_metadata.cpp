// What a broker does with the metadata that it fetches: which replicas it keeps, and in which
// roles.
#include <algorithm>

#include "kafka/broker/broker.hpp"
#include "kafka/replication/history/history.hpp"

namespace highwater::broker {

void Broker::apply(const MetadataEntry& entry) {
  replicas_.metadata().apply(entry);
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* changed = std::get_if<PartitionRecord>(&record)) {
      delta_.push_back(changed->partition);
      if (!contains(changed->state->replicas, replicas_.setup().id) &&
          distrusts_earlier_copy(changed->partition))
        left_.push_back(changed->partition);
    }
    if (const auto* removed = std::get_if<RemoveTopicRecord>(&record)) {
      deleted_.push_back(removed->topic);
      std::ranges::copy(removed->topic->partitions, std::back_inserter(delta_));
    }
    configs_changed_ |= std::visit(
        []<class Record>(const Record&) {
          return OneOf<Record, TopicRecord, BrokerConfigRecord, FeaturesRecord, ClientQuotasRecord>;
        },
        record);
  }
}

// Entries that arrive together are one MetadataDelta, so no role in between is ever taken up.
void Broker::finish_delta(Context& context) {
  check_registration(context);
  if (delta_.empty() && !configs_changed_) return;
  if (configs_changed_) reconfigure_early(context);
  for (const PartitionId id : std::exchange(left_, {})) {
    if (Partition* earlier = replicas_.find(id))
      drop_replica(context, *earlier, LogCut::Cause::removed);
  }
  std::ranges::sort(delta_);
  delta_.erase(std::unique(delta_.begin(), delta_.end()), delta_.end());
  for (const PartitionId id : std::exchange(delta_, {})) {
    std::erase(shunned_, id);  // any change to it makes the broker create the replica after all
    assume_role(context, id);
  }
  for (const auto& topic : std::exchange(deleted_, {}))
    coordinators_.forget_offsets(context, *topic, parts());
  if (std::exchange(configs_changed_, false)) reconfigure(context);
  assignments_.check(context, replicas_);
  resume_fetchers(context);
}

// Kafka takes up roles first, so a leader can commit under a min ISR that has been raised. A lower
// one may come early here too, since no request runs between the two.
void Broker::reconfigure_early(Context& context) {
  if (rules().has(Fix::roles_before_configs) || rules().has(Fix::answer_before_configs))
    replicas_.reconfigure(context);
}

// Kafka's brokers make nothing of their own registration in the metadata.
void Broker::check_registration(Context& context) {
  const BrokerSetup& self = replicas_.setup();
  if (awaits_registration_ && !must_not_lead()) {
    awaits_registration_ = false;
    assume_all_roles(context);
  }
  if (!rules().has(Fix::late_registration) || self.epoch == no_broker_epoch) return;
  const BrokerRegistration* registration = replicas_.metadata().find(self.id);
  if (registration != nullptr && registration->epoch > self.epoch)
    context.exit(ExitReason::displaced);
}

// Until then the metadata can name it leader in the epoch of its previous process.
bool Broker::must_not_lead() const {
  const BrokerSetup& self = replicas_.setup();
  return rules().has(Fix::unregistered_coordinator) &&
         !replicas_.metadata().has_epoch(self.id, self.epoch);
}

void Broker::replace_metadata(Context& context, MetadataImage metadata) {
  replicas_.metadata() = std::move(metadata);
  reconfigure_early(context);
  assume_all_roles(context);
}

void Broker::assume_all_roles(Context& context) {
  std::size_t count = replicas_.metadata().partitions.size();
  for (const Partition& partition : replicas_.partitions())
    count = std::max<std::size_t>(count, raw(partition.id) + 1);
  for (std::uint32_t id = 0; id < count; ++id) assume_role(context, PartitionId{id});
  reconfigure(context);
  assignments_.check(context, replicas_);
  resume_fetchers(context);
}

// ReplicaManager.applyDelta, and at start-up LogManager.isStrayReplica.
void Broker::assume_role(Context& context, PartitionId id) {
  const PartitionState* state = replicas_.metadata().find(id);
  if (replicas_.is_offline(id)) {
    // ReplicaManager.getOrCreatePartition puts a new topic of that name in another directory.
    Partition& offline = replicas_.partitions()[*replicas_.slot_of(id)];
    if (state == nullptr || offline.topic_uuid() == state->uuid) return;
    drop_replica(context, offline, LogCut::Cause::deleted);
  }
  if (Partition* known = replicas_.find(id);
      known != nullptr && (state == nullptr || known->topic_uuid() != state->uuid))
    drop_replica(context, *known, LogCut::Cause::deleted);
  if (contains(shunned_, id)) return;
  if (state != nullptr && state->leader == replicas_.setup().id && must_not_lead()) {
    awaits_registration_ = true;
  } else if (state != nullptr && contains(state->replicas, replicas_.setup().id)) {
    take_role(context, id, *state);
  } else if (Partition* stray = replicas_.find(id)) {
    drop_replica(context, *stray, LogCut::Cause::removed);
  }
  coordinators_.follow_role(context, id, parts());
}

void Broker::drop_replica(Context& context, Partition& partition, LogCut::Cause why) {
  fetchers_.stop_following(partition);
  remove_replica(context, replicas_, partition, why);
}

void Broker::take_role(Context& context, PartitionId id, const PartitionState& state) {
  Partition& partition = replicas_.find_or_create(context, id, state);
  if (rules().topic_ids) partition.log.write_topic_id();
  fetches_.wake(replicas_.slot_of(partition), replicas_);  // skipped fetches came before this
  const bool is_leaving = in_controlled_shutdown_ &&
                          (rules().uses_zookeeper() || !contains(state.isr, replicas_.setup().id));
  const auto change = replication::take_role(context, replicas_, partition, state, is_leaving);
  if (change.stop_from) fetchers_.remove(*change.stop_from, id);
  if (change.start) fetchers_.add(*partition.leader_id(), id, *change.start);
}

}  // namespace highwater::broker
