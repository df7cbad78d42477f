// A batch is checked as a leader would. Its bytes stay here, and its identity goes on.
#include <system_error>
#include "scenario/settings.hpp"
#include "wire/handlers/handlers.hpp"
#include "wire/records/validation.hpp"

namespace highwater::wire {
namespace {

struct Sending {
  std::shared_ptr<const RecordNumbers::Attempt> attempt;
  const TopicRef* topic = nullptr;
  Produce::Outcome* outcome = nullptr;
  std::int64_t append_time_ms = -1;
};

// Of a key about timestamps, which no simulated broker has a use for. The strongest comes first.
std::optional<std::string_view> timestamp_setting(const Exchange& exchange, const Topic& topic,
                                                  const std::string& name) {
  const ServedCluster& cluster = exchange.cluster;
  const std::string key = "message.timestamp." + name;
  auto value = scenario::value_in(topic.config.entries, key);
  const cluster::NodeInfo& node =
      cluster.cluster().layout().node(cluster.node_of(exchange.session.broker));
  if (!value) value = scenario::value_in(server_of(cluster.setting(), node).config, "log." + key);
  return value ? value : scenario::value_in(cluster.setting().cluster.config, "log." + key);
}

BatchRules rules_for(const Served<Produce>& exchange, PartitionId id) {
  constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();
  const ServedCluster& cluster = exchange.cluster;
  BatchRules rules{.allows_zstd = exchange.since(7),
                   .has_transactional_id = exchange.request.transactional_id.has_value(),
                   .now_ms = cluster.options.clock.ms_at(cluster.run.now()),
                   .most_before_ms = endless,
                   .most_after_ms = endless};
  const TopicId topic_id = cluster.cluster().layout().topic_of(id);
  const Topic* topic = cluster.metadata().find(topic_id);
  if (topic == nullptr) return rules;
  const BrokerId broker = exchange.session.broker;
  const auto limit = [&](const std::string& name, std::int64_t usual) {
    const std::string_view text = timestamp_setting(exchange, *topic, name).value_or("");
    return plain_number<std::int64_t>(text).value_or(usual);
  };
  const std::int64_t either = limit("difference.max.ms", endless);
  // KIP-1030
  const bool has_hour = cluster.cluster().nodes.release_of(cluster.node_of(broker)).reaches("4.0");
  rules.most_before_ms = limit("before.max.ms", either);
  rules.most_after_ms = limit("after.max.ms", has_hour ? 3'600'000 : either);
  rules.stamps_append_time = timestamp_setting(exchange, *topic, "type") == "LogAppendTime";
  rules.needs_keys = cluster.metadata()
                         .settings_of(topic_id, cluster.settings_at(broker).topic_defaults, broker)
                         .compaction.compacts;
  return rules;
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

// kafkajs chooses a partition anew for each attempt. It cannot be told from kafka-go, but it can
// from the libraries that say their names, whose equal record on another partition is a broadcast.
bool may_have_moved(const Session& session, const OpenBatch& open) {
  return !session.has_named_software && !open.records().front().key;
}

// As many as a client on a busy machine may have left unread. An idempotent producer's retry is
// known by its sequence.
void note_acknowledged(Session& session, std::shared_ptr<const RecordNumbers::Attempt> attempt) {
  constexpr std::size_t most_batches = 64;
  if (attempt->batch.producer_id != no_producer_id) return;
  if (session.last_acknowledged.size() == most_batches) session.last_acknowledged.pop_front();
  session.last_acknowledged.push_back(std::move(attempt));
}

class ProduceTranslator {
 public:
  explicit ProduceTranslator(Served<Produce>& exchange)
      : exchange_(&exchange),
        cluster_(&exchange.cluster),
        request_{static_cast<Acks>(exchange.request.acks), time_from(exchange.request.timeout_ms)} {
  }

  void add(PartitionId id, const TopicRef& topic, std::string_view bytes,
           Produce::Outcome& outcome) {
    std::optional<Rejection> rejection;
    try {
      rejection = take(id, bytes, {.topic = &topic, .outcome = &outcome});
    } catch (const BadRequest& problem) {
      rejection = Rejection{Error::invalid_record, problem.what()};
    }
    if (!rejection) return;
    refuse(outcome, rejection->error, rejection->message);
    for (const auto& [place, message] : rejection->records)
      outcome.record_errors.push_back({place, message});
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

  std::optional<Rejection> take(PartitionId id, std::string_view bytes, Sending sending) {
    if (cluster_->cluster().layout().is_internal(id))
      return Rejection{Error::invalid_topic_exception, "Cannot append to an internal topic."};
    const BatchRules rules = rules_for(*exchange_, id);
    if (auto rejection = check_header(bytes, rules)) return rejection;
    const OpenBatch open{bytes};
    if (auto rejection = check_records(open, rules)) return rejection;
    if (!fits_the_others(open.header()))
      return Rejection{Error::invalid_record,
                       "The batches of a request must be of one transaction."};
    if (auto why = cluster_->make_room(std::ssize(bytes)))
      return Rejection{Error::policy_violation, "Highwater: " + *why};

    const BatchHeader header = stamped_header(open, rules);
    std::string stamped;
    if (header != open.header())
      bytes = stamped = seal_batch(header, bytes.substr(batch_header_bytes));
    if (rules.stamps_append_time) sending.append_time_ms = rules.now_ms;
    scenario::BatchNotes notes;
    sending.attempt = cluster_->numbers.number(
        {.topic = cluster_->cluster().layout().topic_of(id),
         .partition = id,
         .batch = batch_for(header, *account_, cluster_->run.now(), std::ssize(bytes)),
         .may_have_moved = may_have_moved(exchange_->session, open)},
        open, notes);
    if (!cluster_->payloads.add(id, sending.attempt->batch, bytes, header.largest_timestamp,
                                exchange_->session.connection))
      return Rejection{Error::policy_violation, "Highwater cannot write a temporary file: " +
                                                    std::generic_category().message(errno)};
    if (rules.needs_keys) notes.keys = cluster_->numbers.keys_of(id, open);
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
      const auto& [attempt, topic, outcome, append_time_ms] = sendings[index];
      const ProduceResponse::Partition& told = reply.partitions[index];
      outcome->error = told.error;
      add_hint(cluster, told.current_leader, *outcome, exchange.response);
      if (auto* payload = cluster.payloads.find(attempt->partition, attempt->batch))
        payload->is_travelling = false;
      // kafkajs sends a broker's whole request again, good partitions included.
      const bool may_come_along =
          has_error && attempt->is_distinctive && attempt->batch.producer_id == no_producer_id;
      if (told.error != Error::none || may_come_along) {
        cluster.numbers.doubt(*attempt);
      } else {
        note_acknowledged(exchange.session, attempt);
      }
      if (told.error == Error::none)
        *outcome = {outcome->index, told.error, told.base_offset, append_time_ms, told.log_start};
    }
  }

  Served<Produce>* exchange_;
  ServedCluster* cluster_;
  ProduceRequest request_;
  std::optional<NodeId> account_;
  std::vector<scenario::BatchNotes> notes_;
  std::vector<Sending> sendings_;
};

// With no response to carry an error, closing the connection is all that a broker can say.
std::optional<std::string> complaint_in(const Produce::Response& response) {
  for (const auto& [topic, outcomes] : response.topics) {
    const auto failed = std::ranges::find_if(
        outcomes, [](const Produce::Outcome& each) { return each.error != Error::none; });
    if (failed != outcomes.end())
      return "under acks=0: " + failed->message.value_or("there is no such partition");
  }
  return std::nullopt;
}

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
                     translator.add(id, topic, partition.records.bytes, outcome);
                   }
                 });
  std::move(translator).send();
  exchange.request.topics.clear();  // the store has their bytes, and a reply may be long in coming
  if (exchange.is_one_way) exchange.complaint = complaint_in(exchange.response);
}

}  // namespace highwater::wire
