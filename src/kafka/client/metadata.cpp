#include "kafka/client/metadata.hpp"

#include <algorithm>

namespace highwater::client {

Metadata::Metadata(const ClientSettings& settings, BrokerList bootstrap,
                   std::span<const TopicId> topics)
    : backoff_(retry_backoff(settings)),
      max_age_(settings.metadata_max_age),
      min_age_(settings.metadata_min_age),
      refreshes_only_by_chance_(settings.habits.refreshes_only_by_chance),
      tracks_epochs_(settings.rules.tracks_leader_epochs),
      tells_topics_apart_(settings.rules.tells_topics_apart),
      refuses_recreated_topic_(settings.habits.refuses_recreated_topic && tells_topics_apart_),
      bootstrap_(std::move(bootstrap)) {
  for (const TopicId id : topics) topics_[id].id = id;
  rebootstrap();
}

std::optional<Slot> Metadata::slot_of(PartitionId partition) const {
  const auto entry = std::ranges::lower_bound(slots_, std::pair{partition, Slot{}});
  if (entry == slots_.end() || entry->first != partition) return std::nullopt;
  return entry->second;
}

HostName Metadata::host_of(BrokerId broker) const {
  const auto entry = hosts_.find(broker);
  return entry == hosts_.end() ? HostName{} : entry->second;
}

void Metadata::note_host(BrokerId broker, HostName host) {
  if (host != host_of(broker)) hosts_[broker] = host;
}

std::optional<Leader> Metadata::leader(Slot slot) const {
  const Partition& partition = partitions_[slot];
  if (!partition.available || !partition.named_leader) return std::nullopt;
  return Leader{*partition.named_leader, partition.epoch, tracks_epochs_};
}

// Metadata.requestUpdateForNewTopics, which waits for no backoff.
void Metadata::add_topic(TopicId id) {
  if (!topics_.try_emplace(id, TopicView{id}).second) return;
  request_prompt_update();
  allowed_at_ = time_zero;
}

bool Metadata::has_heard_of_all_topics() const {
  return std::ranges::all_of(topics_, [](const auto& entry) { return entry.second.answered; });
}

void Metadata::request_prompt_update() {
  request_update();
  if (std::exchange(unchanged_answers_, 0) > 1) {
    allowed_at_ = std::min(allowed_at_, answered_at_ + std::max(backoff_.initial, tick));
  }
}

MetadataRequest Metadata::request() const {
  MetadataRequest request{.allow_auto_create = allow_auto_create_};
  for (const auto& [id, topic] : topics_) request.topics.push_back(id);
  return request;
}

void Metadata::update(Context& context, const MetadataResponse& response) {
  ++version_;
  bootstrapping_ = false;
  brokers_ = response.brokers;
  std::ranges::sort(brokers_);
  for (const BrokerId broker : brokers_) {
    if (!hosts_.empty() || !response.hosts.empty())
      hosts_[broker] = response.hosts.contains(broker) ? response.hosts.at(broker) : HostName{};
  }
  update_requested_ = false;
  failed_attempts_ = 0;
  if (expires_at_ <= context.now()) unchanged_answers_ = 0;
  ++unchanged_answers_;

  const std::size_t slots_before = slots_.size();
  for (const auto& entry : response.topics) {
    const auto topic = topics_.find(entry.topic);
    if (topic != topics_.end()) update_topic(context.now(), topic->second, entry);
  }
  if (slots_.size() > slots_before) std::ranges::sort(slots_);

  for (auto& [id, topic] : topics_) {
    find_available(topic);
    // Metadata.handleMetadataResponse: the client keeps asking while any leader is missing.
    if (!topic.known || topic.available.size() < topic.partitions.size()) request_update();
  }

  answered_at_ = context.now();
  expires_at_ = answered_at_ + max_age_;
  allowed_at_ = after_backoff(context, backoff_, unchanged_answers_ - 1);
  space_out_updates(context);
}

// Every library is in a hurry until it knows its topics.
void Metadata::space_out_updates(Context& context) {
  if (min_age_ == Duration{} && !refreshes_only_by_chance_) return;
  if (!std::ranges::all_of(topics_, [](const auto& entry) { return entry.second.known; })) {
    if (min_age_ > Duration{}) allowed_at_ = std::min(allowed_at_, from_now(context, min_age_));
  } else if (refreshes_only_by_chance_) {
    allowed_at_ = expires_at_ = from_now(context, context.random().between(Duration{}, max_age_));
  } else {
    allowed_at_ = from_now(context, min_age_);
  }
}

// Metadata.updateLatestMetadata ignores an older epoch, unless the topic's id differs from the one
// on record. A rebootstrap erases that record, so the first answer after it is believed, however
// stale. Before KAFKA-12257 a topic that was created again had no leader until its epoch caught up.
void Metadata::update_topic(Instant now, TopicView& topic,
                            const MetadataResponse::TopicEntry& entry) {
  topic.answered = true;
  const bool is_refused = refuses_recreated_topic_ && entry.error == Error::none &&
                          topic.uuid != no_topic_uuid && topic.uuid != entry.uuid;
  has_refused_topic_ |= is_refused;
  const bool was_known = std::exchange(topic.known, entry.error == Error::none && !is_refused);
  topic.missing_since = topic.known ? never : std::min(topic.missing_since, now);
  if (!topic.known) return;
  const bool is_same = std::exchange(topic.uuid, entry.uuid) == entry.uuid;
  const bool ignores_older = tracks_epochs_ && (!tells_topics_apart_ || (was_known && is_same));
  if (!is_same) drop_partitions_from(topic, entry.partitions.size());
  for (std::size_t index = 0; index < entry.partitions.size(); ++index) {
    const MetadataResponse::Partition& told = entry.partitions[index];
    const bool is_new = index == topic.partitions.size();
    if (index == topic.slots.size()) {
      topic.slots.push_back(partitions_.end_slot());
      slots_.emplace_back(told.partition, topic.slots.back());
    }
    if (is_new) topic.partitions.push_back(topic.slots[index]);
    Partition& partition = partitions_.at(topic.partitions[index]);
    if (ignores_older && told.leader_epoch < partition.epoch) {
      if (!was_known) partition.named_leader.reset();
      continue;
    }
    if (is_new || !was_known || partition.epoch < told.leader_epoch) unchanged_answers_ = 0;
    partition = {told.partition, topic.id, entry.uuid, told.leader, told.leader_epoch};
  }
}

void Metadata::drop_partitions_from(TopicView& topic, std::size_t count) {
  for (; topic.partitions.size() > count; topic.partitions.pop_back()) {
    Partition& gone = partitions_[topic.partitions.back()];
    gone = {gone.id, gone.topic, topic.uuid};
  }
}

void Metadata::find_available(TopicView& topic) {
  topic.available.clear();
  for (const Slot slot : topic.partitions) {
    Partition& partition = partitions_[slot];
    partition.available = topic.known && partition.named_leader &&
                          std::ranges::binary_search(brokers_, *partition.named_leader);
    if (partition.available) topic.available.push_back(slot);
  }
}

void Metadata::update_failed(Context& context) {
  unchanged_answers_ = 0;
  allowed_at_ = after_backoff(context, backoff_, failed_attempts_++);
  if (min_age_ > Duration{}) allowed_at_ = std::min(allowed_at_, from_now(context, min_age_));
}

void Metadata::take_hint(PartitionId partition, LeaderHint hint) {
  const std::optional<Slot> slot = slot_of(partition);
  if (!slot) return;
  Partition& known = partitions_[*slot];
  TopicView& topic = topics_.at(known.topic);
  // A broker would not have answered Kafka's consumer, which asks by id, about another topic.
  if (!topic.known || hint.epoch <= known.epoch ||
      (hint.topic != no_topic_uuid && hint.topic != known.uuid))
    return;

  // The response carries the new leader's address too.
  const auto place = std::ranges::lower_bound(brokers_, hint.leader);
  if (place == brokers_.end() || *place != hint.leader) brokers_.insert(place, hint.leader);
  note_host(hint.leader, hint.host);
  known.named_leader = hint.leader;
  known.epoch = hint.epoch;
  if (!std::exchange(known.available, true)) topic.available.push_back(*slot);
  ++version_;
}

void Metadata::note_epoch(Slot slot, LeaderEpoch epoch) {
  Partition& known = partitions_[slot];
  if (epoch <= known.epoch || !tracks_epochs_) return;
  known.epoch = epoch;
  known.named_leader.reset();
  find_available(topics_.at(known.topic));
  request_prompt_update();
  ++version_;
}

void Metadata::rebootstrap() {
  ++version_;
  bootstrapping_ = true;
  brokers_.assign(bootstrap_.begin(), bootstrap_.end());
  std::ranges::sort(brokers_);
  for (auto& [id, topic] : topics_) {
    if (std::exchange(topic.known, false)) find_available(topic);
  }
  request_update();
}

}  // namespace highwater::client
