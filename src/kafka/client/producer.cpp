#include "kafka/client/producer.hpp"

#include "kafka/client/partitioner.hpp"
#include "kafka/client/topic_patience.hpp"

namespace highwater::client {

// Kafka's producer asks about a topic only in send(), and by then may not reach a broker that
// knows.
void Producer::start(Context& context) {
  if (context.is_punctual()) ask_for_topics();
}

void Producer::ask_for_topics() {
  for (const TopicId topic : unasked_topics_) sender_.metadata().add_topic(topic);
  unasked_topics_.clear();
}

// KafkaProducer.doSend. The waits for metadata and for memory share max.block.ms.
Producer::Returned Producer::send(Context& context, Send& send) {
  ask_for_topics();
  const Accumulator& accumulator = sender_.accumulator();
  if (!send.needs_memory && !has_metadata_for(send)) {
    sender_.metadata().request_update();
  } else if (accumulator.is_record_too_large()) {
    return refuse(send, Error::record_too_large);
  } else if (!send.needs_memory || accumulator.has_memory()) {
    if (const std::int64_t appended = append(context, send); appended > 0) return {appended};
    send.needs_memory = true;
  }
  if (context.now() < deadline_of(send)) return {};
  if (context.now() < gives_topic_up_at(send)) return refuse(send, Error::max_block_timeout);
  // Those behind it fell due later.
  send.count = 1;
  return refuse(send, Error::unknown_topic_or_partition);
}

// The libraries that give a topic up block nobody, so each record has waited since it fell due.
Instant Producer::gives_topic_up_at(const Send& send) const {
  const std::optional<TopicPatience>& patience = sender_.settings().habits.topic_patience;
  if (!patience || send.partition) return never;
  return end_of(*patience, sender_.metadata().topic(send.topic), send.due_at);
}

Instant Producer::deadline_of(const Send& send) const {
  const Instant given_up = gives_topic_up_at(send);
  return given_up < never ? given_up : send.called_at + sender_.settings().max_block;
}

Producer::Returned Producer::refuse(const Send& send, Error error) {
  if (Transactions* own = transactions()) own->fail(error);
  return {send.count, error};
}

std::pair<PartitionId, Records> Producer::last_of(const Context& context, const Send& send,
                                                  std::int64_t count) {
  const std::vector<Slot>& slots = sender_.metadata().topic(send.topic).partitions;
  const Slot slot = slots[static_cast<std::size_t>(*send.index) % slots.size()];
  return {sender_.metadata().id_of(slot),
          {context.self(), static_cast<std::int32_t>(count),
           sender_.accumulator().records_given_to(slot) - count}};
}

// KafkaProducer.waitOnMetadata waits for the partition to exist, not for it to have a leader.
bool Producer::has_metadata_for(const Send& send) {
  const Metadata& metadata = sender_.metadata();
  if (send.partition) {
    const std::optional<Slot> slot = metadata.slot_of(*send.partition);
    return slot && metadata.topic(metadata.topic_of(*slot)).known;
  }
  const TopicView& topic = metadata.topic(send.topic);
  return topic.known && (send.wraps ? 0 : send.index.value_or(0)) < std::ssize(topic.partitions);
}

std::int64_t Producer::append(Context& context, const Send& send) {
  const Metadata& metadata = sender_.metadata();
  std::optional<Slot> slot = send.partition ? metadata.slot_of(*send.partition) : std::nullopt;
  const TopicView& topic = metadata.topic(slot ? metadata.topic_of(*slot) : send.topic);
  if (send.index && !slot) {
    slot = topic.partitions[static_cast<std::size_t>(*send.index) % topic.partitions.size()];
  } else if (send.key) {
    slot = topic.partitions[partition_for_key(*send.key, topic.partitions.size(),
                                              sender_.settings().habits.key_hash)];
  }
  return sender_.accumulator().append(context, topic, slot, send.count, send.due_at);
}

}  // namespace highwater::client
