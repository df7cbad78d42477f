// A batch is checked as Kafka's LogValidator would. Its bytes stay here, and its identity goes on.
#include <system_error>
#include "scenario/settings.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

struct Sending {
  std::shared_ptr<const RecordNumbers::Attempt> attempt;
  const TopicRef* topic = nullptr;
  Produce::Outcome* outcome = nullptr;
};

std::optional<Refusal> check_header(const Served<Produce>& exchange, std::string_view bytes) {
  constexpr std::int64_t before_length = 12;
  const auto invalid = [](const char* why) { return Refusal{Error::invalid_record, why}; };
  const BatchHeader header = header_of(bytes);
  if (header.magic != 2) return invalid("Only record format 2 is served.");
  if (header.length + before_length != std::ssize(bytes))
    return invalid("A partition must have exactly one record batch.");
  if (header.crc != checksum_of(bytes))
    return Refusal{Error::corrupt_message, "A batch does not match its checksum."};
  if (header.codec() == Codec::zstd && !exchange.since(7))
    return Refusal{Error::unsupported_compression_type, "zstd needs version 7 of Produce."};
  if (header.count < 1 || header.last_offset_delta != header.count - 1)
    return invalid("A batch's offset range does not fit its count of records.");
  if (header.has(BatchHeader::control_bit))
    return invalid("Clients are not allowed to write control records.");
  const bool has_producer = header.producer >= ProducerId{};
  if (has_producer &&
      (header.base_sequence < 0 ||
       header.base_sequence > std::numeric_limits<std::int32_t>::max() - header.count))
    return invalid("A batch has an invalid sequence number.");
  if (header.has(BatchHeader::transactional_bit) &&
      !(has_producer && exchange.request.transactional_id))
    return invalid("A transactional batch needs a transactional id and a producer id.");
  return std::nullopt;
}

Batch batch_for(const BatchHeader& header, NodeId account, Instant now, Bytes bytes) {
  Batch batch{.records = {account, header.count},
              .timestamp = now,
              .bytes = static_cast<std::int32_t>(bytes)};
  if (header.has(BatchHeader::transactional_bit)) batch.kind = Batch::Kind::transactional;
  if (header.producer < ProducerId{}) return batch;
  batch.producer_id = header.producer;
  batch.producer_epoch = header.epoch;
  batch.base_sequence = header.base_sequence;
  return batch;
}

class ProduceTranslator {
 public:
  explicit ProduceTranslator(Served<Produce>& exchange)
      : exchange_(&exchange),
        cluster_(&exchange.cluster),
        request_{static_cast<Acks>(exchange.request.acks), time_from(exchange.request.timeout_ms)} {
  }

  void add(PartitionId id, const TopicRef& topic, std::string bytes, Produce::Outcome& outcome) {
    std::optional<Refusal> refusal;
    try {
      refusal = cluster_->cluster().layout().is_internal(id)
                    ? Refusal{Error::invalid_topic_exception, "Cannot append to an internal topic."}
                    : check_header(*exchange_, bytes);
      if (!refusal) {
        stamp_append_time(id, bytes, outcome);
        refusal = take(id, bytes, {.topic = &topic, .outcome = &outcome});
      }
    } catch (const BadRequest& problem) {
      refusal = Refusal{Error::invalid_record, problem.what()};
    }
    if (refusal) refuse(outcome, refusal->error, refusal->message);
    if (refusal && exchange_->is_one_way) throw BadRequest{"under acks=0: " + refusal->message};
  }

  void send() && {
    if (sendings_.empty()) return;
    Served<Produce>& exchange = *exchange_;
    exchange.on_loss = [&exchange, sendings = sendings_] {
      for (const Sending& each : sendings) exchange.cluster.numbers.doubt(*each.attempt);
    };
    scenario::Visit& visit =
        exchange.ask(std::move(request_),
                     [&exchange, sendings = std::move(sendings_)](const ProduceResponse& reply) {
                       answer(exchange, sendings, reply);
                     });
    visit.account = *account_;
    visit.notes = std::move(notes_);
  }

 private:
  void stamp_append_time(PartitionId id, std::string& bytes, Produce::Outcome& outcome) const {
    const Topic* topic = cluster_->metadata().find(cluster_->cluster().layout().topic_of(id));
    auto type = topic != nullptr
                    ? scenario::value_in(topic->config.entries, "message.timestamp.type")
                    : std::nullopt;
    if (!type)
      type = scenario::value_in(cluster_->setting().cluster.config, "log.message.timestamp.type");
    if (type != "LogAppendTime") return;
    BatchHeader header = header_of(bytes);
    header.attributes |= BatchHeader::append_time_bit;
    header.largest_timestamp = outcome.append_time_ms =
        cluster_->options.began_ms + (cluster_->run.now() - time_zero) / 1ms;
    bytes = seal_batch(header, std::string_view{bytes}.substr(batch_header_bytes));
  }

  [[nodiscard]] bool is_compacted(PartitionId id) const {
    const TopicId topic = cluster_->cluster().layout().topic_of(id);
    const BrokerId broker = exchange_->session.broker;
    const auto& server = std::get<broker::ServerSetup>(
        cluster_->cluster().nodes.setup_of(cluster_->node_of(broker)));
    return cluster_->metadata().find(topic) != nullptr &&
           cluster_->metadata()
               .settings_of(topic, server.member.settings->topic_defaults, broker)
               .compaction.compacts;
  }

  // The first batch says whose they all are.
  bool fits_the_others(const BatchHeader& header) {
    const bool is_transactional = header.has(BatchHeader::transactional_bit);
    const ProducerIdentity producer{header.producer, header.epoch};
    if (account_)
      return request_.transactor ? is_transactional && request_.transactor->producer == producer
                                 : !is_transactional;
    if (is_transactional)
      request_.transactor =
          transactor_of(*exchange_, *exchange_->request.transactional_id, producer, 11, 12);
    account_ = cluster_->roster.account(
        exchange_->session.machine, {.acks = request_.acks, .is_transactional = is_transactional});
    return true;
  }

  std::optional<Refusal> take(PartitionId id, std::string_view bytes, Sending sending) {
    const OpenBatch open{bytes};
    const bool has_keys = is_compacted(id);
    for (std::int64_t delta = 0; const Record& record : open.records()) {
      if (record.offset_delta != delta++)
        return Refusal{Error::invalid_record,
                       "The records of a batch must have consecutive offsets."};
      if (has_keys && !record.key)
        return Refusal{Error::invalid_record, "Compacted topic cannot accept message without key."};
    }
    if (!fits_the_others(open.header()))
      return Refusal{Error::invalid_record, "The batches of a request must be of one transaction."};
    if (auto why = cluster_->make_room(std::ssize(bytes)))
      return Refusal{Error::policy_violation, "Highwater: " + *why};

    scenario::BatchNotes notes;
    sending.attempt = cluster_->numbers.number(
        id, batch_for(open.header(), *account_, cluster_->run.now(), std::ssize(bytes)), open,
        notes);
    if (!cluster_->payloads.add(id, sending.attempt->batch, bytes, open.header().largest_timestamp))
      return Refusal{Error::policy_violation, "Highwater cannot write a temporary file: " +
                                                  std::generic_category().message(errno)};
    if (has_keys) notes.keys = cluster_->numbers.keys_of(id, open);
    request_.partitions.push_back({id, sending.attempt->batch, Roster::uuid_in(*sending.topic)});
    notes_.push_back(std::move(notes));
    sendings_.push_back(std::move(sending));
    return std::nullopt;
  }

  static void answer(Served<Produce>& exchange, const std::vector<Sending>& sendings,
                     const ProduceResponse& reply) {
    ServedCluster& cluster = exchange.cluster;
    exchange.response.throttle_ms = milliseconds_in(reply.throttle);
    const bool has_error = std::ranges::any_of(
        reply.partitions, [](const auto& each) { return each.error != Error::none; });
    for (std::size_t index = 0; index < sendings.size(); ++index) {
      const auto& [attempt, topic, outcome] = sendings[index];
      const ProduceResponse::Partition& told = reply.partitions[index];
      outcome->error = told.error;
      add_hint(cluster, told.current_leader, *outcome, exchange.response);
      if (auto* payload = cluster.payloads.find(attempt->partition, attempt->batch))
        payload->is_travelling = false;
      // kafkajs sends a broker's whole request again, good partitions included.
      const bool may_come_along =
          has_error && attempt->is_distinctive && attempt->batch.producer_id == no_producer_id;
      if (told.error != Error::none || may_come_along) cluster.numbers.doubt(*attempt);
      if (told.error == Error::none)
        std::tie(outcome->base_offset, outcome->log_start) =
            std::tie(told.base_offset, told.log_start);
    }
  }

  Served<Produce>* exchange_;
  ServedCluster* cluster_;
  ProduceRequest request_;
  std::optional<NodeId> account_;
  std::vector<scenario::BatchNotes> notes_;
  std::vector<Sending> sendings_;
};

}  // namespace

void serve(Served<Produce>& exchange) {
  const std::int16_t acks = exchange.request.acks;
  exchange.is_one_way = acks == 0;
  ProduceTranslator translator{exchange};
  for_each_known(exchange.cluster.roster, exchange.request.topics, exchange.response.topics,
                 [&](PartitionId id, const TopicRef& topic, Produce::Partition& partition,
                     Produce::Outcome& outcome) {
                   if (acks < -1 || acks > 1) {
                     outcome.error = Error::invalid_required_acks;
                   } else {
                     translator.add(id, topic, std::move(partition.records.bytes), outcome);
                   }
                 });
  std::move(translator).send();
  if (exchange.is_one_way && exchange.calls.empty())
    throw BadRequest{"under acks=0: there is no such partition"};
}

}  // namespace highwater::wire
