#include "apps/mirror/own_topics.hpp"

namespace highwater::mirror {
namespace {

TopicList own_topics_on(const MirrorSetup& setup, SiteId site) {
  TopicList topics;
  for (const OwnTopic& each : setup.own_topics()) {
    if (each.site == site) topics.push_back(each.topic);
  }
  return topics;
}

// It reads up to the high watermark, and so waits for the end of any transaction below that.
client::Consumer reader_of(const MirrorSetup& setup, const OwnTopic& topic) {
  const Side& side = setup.side_of(topic);
  ConsumerSettings settings = side.reader;
  settings.reads_committed =
      setup.settings.is_exactly_once && topic.partition == setup.offsets.partition;
  return client::Consumer{std::make_shared<const client::ConsumerSetup>(
      client::ConsumerSetup{.bootstrap = side.admin.bootstrap,
                            .topics = {topic.topic},
                            .settings = settings,
                            .assigned = client::StartingOffsets{{topic.partition, std::nullopt}}})};
}

}  // namespace

OwnWriter::OwnWriter(const MirrorSetup& setup, const Side& side, Role role,
                     client::RecordCounts earlier)
    : producer_{lane_of(role, side.site),
                {side.admin.bootstrap, own_topics_on(setup, side.site), own_record_shape,
                 side.writer, std::move(earlier)}} {}

void OwnWriter::append(const OwnTopic& topic, std::optional<MirrorRecord> record) {
  waiting_.push_back({topic.partition, record});
  ++unanswered_[topic.partition];
}

std::int64_t OwnWriter::unanswered(const OwnTopic& topic) const {
  const auto entry = unanswered_.find(topic.partition);
  return entry != unanswered_.end() ? entry->second : 0;
}

bool OwnWriter::run(Context& context, client::RecordCounts& written) {
  if (unanswered_.empty()) return false;  // it connects when it first has something to write
  Context here = context.on(producer_.lane);
  client::Producer& producer = producer_.client;
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const auto& [partition, record] = waiting_.front();
    client::Producer::Send send{
        .partition = partition, .called_at = context.now(), .due_at = context.now()};
    if (producer.send(here, send).count == 0) break;
    ++written[partition];
    if (record) context.mirror_records().add(partition, context.self(), *record);
  }
  producer.run_in_background(here, false);
  const bool has_news = !producer.answers().empty();
  while (!producer.answers().empty()) {
    const client::SendAnswer answer = producer.answers().pop_front();
    unanswered_[answer.partition] -= answer.records.count;
  }
  return has_news;
}

void OwnWriter::abandon(Context& context) {
  Context here = context.on(producer_.lane);
  producer_.client.abandon(here);
  producer_.hang_up(context);
}

OwnReader::OwnReader(const MirrorSetup& setup, const OwnTopic& topic, Role role)
    : partition_(topic.partition), consumer_{lane_of(role, topic.site), reader_of(setup, topic)} {}

std::vector<MirrorRecord> OwnReader::read(Context& context) {
  Context here = context.on(consumer_.lane);
  std::vector<MirrorRecord> records;
  if (awaits_end(here)) return records;
  client::Consumer& consumer = consumer_.client;
  sim::Fifo<RecordsConsumed> polled;
  do {
    consumer.poll(here, polled);
  } while (consumer.has_buffered());
  for (const RecordsConsumed& each : polled) {
    const std::span<const MirrorRecord> held =
        context.mirror_records().in(partition_, each.records);
    records.insert(records.end(), held.begin(), held.end());
  }
  if (awaits_end(here)) return records;
  const std::optional<Offset> end = consumer.end_offset(partition_);
  has_read_to_end_ |= end && consumer.position(partition_) >= end;
  return records;
}

// It asks as soon as it knows of the partition, and again whenever the call times out.
bool OwnReader::awaits_end(Context& context) {
  client::Consumer& consumer = consumer_.client;
  for (;;) {
    if (is_asking_ && !consumer.await_end_offsets(context)) return true;
    is_asking_ = !consumer.end_offset(partition_) && !consumer.assignment().empty();
    if (!is_asking_) return false;
    consumer.ask_for_end_offsets(context);
  }
}

}  // namespace highwater::mirror
