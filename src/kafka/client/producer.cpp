#include "kafka/client/producer.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "kafka/client/partitioner.hpp"
#include "sim/assert.hpp"

namespace highwater::client {
namespace {

void fail_unsent(Context& context, std::int64_t count, Error error) {
  constexpr std::int64_t most_at_once = std::numeric_limits<std::int32_t>::max();
  for (; count > 0; count -= most_at_once) {
    const Records records{context.self(), static_cast<std::int32_t>(std::min(count, most_at_once))};
    context.observe(ClientSawError{error});
    context.observe(RecordsFailed{std::nullopt, records, error});
  }
}

}  // namespace

Producer::Producer(std::shared_ptr<const ProducerSetup> setup, ProducerProgress progress)
    : setup_(std::move(setup)),
      demand_(setup_->workload, progress.rate),
      next_topic_(progress.next_topic),
      sender_(setup_->bootstrap, setup_->workload, setup_->settings, std::move(progress.records)) {
  HW_ASSERT(next_topic_ < setup_->workload.topics.size());
}

void Producer::start(Context& context) {
  demand_.start(context.now());
  run(context);
}

void Producer::handle(Context& context, const Input& input) {
  next_record_.rings(context, input);
  max_block_.rings(context, input);
  sender_.handle(context, input);
  run(context);
}

void Producer::offer(Context& context, std::int64_t count) {
  if (closing_) return;
  demand_.add(context.now(), count, std::nullopt);
  run(context);
}

void Producer::offer_to(Context& context, PartitionId partition) {
  if (closing_) return;
  demand_.add(context.now(), 1, partition);
  run(context);
}

void Producer::stop_offering(Context& context) {
  if (fell_behind_ || !is_application_free()) {
    if (const std::int64_t unsent = demand_.drop_backlog(context.now()); unsent > 0)
      context.observe(RecordsUnsent{unsent});
  }
  demand_.stop();
}

void Producer::close(Context& context) {
  stop_offering(context);
  closing_ = true;
  run(context);
}

void Producer::abandon(Context& context) {
  stop_offering(context);
  sender_.abandon(context);
  if (blocked_) fail_unsent(context, 1, Error::producer_closed);
  blocked_.reset();
}

std::int64_t Producer::unanswered() const {
  return sender_.accumulator().unanswered() + (blocked_ ? 1 : 0);
}

ProducerProgress Producer::progress() const {
  return {demand_.progress(), sender_.accumulator().record_counts(), next_topic_};
}

// The two threads take turns. Under acks=0 sending answers records at once, which may free the
// application for another turn.
void Producer::run(Context& context) {
  for (bool again = true; again;) {
    run_application(context);
    const bool was_free = is_application_free();
    const std::int64_t before = unanswered();
    sender_.poll(context, closing_ || (blocked_ && blocked_->needs_memory));
    again = !was_free && unanswered() < before;
  }
  if (context.now() < setup_->workload.until) fell_behind_ = !is_application_free();
  if (closing_ && unanswered() == 0) context.exit(ExitReason::stopped);
  if (blocked_) max_block_.by(context, blocked_->called_at + setup_->settings.max_block);
  if (is_application_free()) next_record_.by(context, demand_.next_due_at(context.now()));
}

bool Producer::is_application_free() const {
  return !blocked_ && (!setup_->workload.sync || unanswered() == 0);
}

void Producer::run_application(Context& context) {
  Tally tally;
  if (blocked_ && try_send(context, *blocked_, tally) > 0) blocked_.reset();
  while (is_application_free()) {
    const Demand::Run run = demand_.due(context.now());
    if (run.count == 0) break;
    // Kafka's producer first asks about a topic in send(), so no topic is created before that.
    sender_.metadata().allow_auto_create(setup_->workload.may_create_topics);
    Send send = prepare(context, run);
    std::int64_t offered = try_send(context, send, tally);
    if (offered == 0) {
      offered = send.count = 1;
      blocked_ = send;
    }
    demand_.take(run, offered);
    tally.offered += offered;
  }
  if (tally.offered > 0) context.observe(RecordsOffered{tally.offered});
  fail_unsent(context, tally.timed_out, Error::max_block_timeout);
  fail_unsent(context, tally.too_large, Error::record_too_large);
}

// Timed from send(), the records behind a blocked one would look quicker the longer it blocks. A
// synchronous application has no such queue: it sets its pace by the answers.
Producer::Send Producer::prepare(Context& context, const Demand::Run& run) {
  const Workload& workload = setup_->workload;
  Send send{.partition = run.partition,
            .called_at = context.now(),
            .due_at = workload.sync ? context.now() : run.due_at};
  if (run.partition) return send;
  send.topic = workload.topics[next_topic_];
  if (++next_topic_ == workload.topics.size()) next_topic_ = 0;
  if (workload.keys && !workload.partition && !setup_->settings.partitioner_ignores_keys) {
    send.key = context.random().below(*workload.keys);
  }
  if (!send.key && !workload.sync && workload.topics.size() == 1) send.count = run.count;
  return send;
}

// KafkaProducer.doSend. Says for how many of the records send() has returned: none if it blocks.
// The waits for metadata and for memory share max.block.ms.
std::int64_t Producer::try_send(Context& context, Send& send, Tally& tally) {
  const Accumulator& accumulator = sender_.accumulator();
  if (!send.needs_memory && !has_metadata_for(send)) {
    sender_.metadata().request_update();
  } else if (accumulator.is_record_too_large()) {
    tally.too_large += send.count;
    return send.count;
  } else if (!send.needs_memory || accumulator.has_memory()) {
    if (const std::int64_t appended = append(context, send); appended > 0) return appended;
    send.needs_memory = true;
  }
  if (context.now() < send.called_at + setup_->settings.max_block) return 0;
  tally.timed_out += send.count;
  return send.count;
}

// KafkaProducer.waitOnMetadata waits for the partition to exist, not for it to have a leader.
bool Producer::has_metadata_for(const Send& send) {
  const Metadata& metadata = sender_.metadata();
  if (send.partition) {
    const std::optional<Slot> slot = metadata.slot_of(*send.partition);
    return slot && metadata.topic(metadata.topic_of(*slot)).known;
  }
  const TopicView& topic = metadata.topic(send.topic);
  return topic.known && setup_->workload.partition.value_or(0) < std::ssize(topic.partitions);
}

std::int64_t Producer::append(Context& context, const Send& send) {
  const Metadata& metadata = sender_.metadata();
  std::optional<Slot> slot = send.partition ? metadata.slot_of(*send.partition) : std::nullopt;
  const TopicView& topic = metadata.topic(slot ? metadata.topic_of(*slot) : send.topic);
  if (const std::optional<std::int32_t> index = setup_->workload.partition; index && !slot) {
    slot = topic.partitions[static_cast<std::size_t>(*index)];
  } else if (send.key) {
    slot = topic.partitions[partition_for_key(*send.key, topic.partitions.size())];
  }
  return sender_.accumulator().append(context, topic, slot, send.count, send.due_at);
}

}  // namespace highwater::client
