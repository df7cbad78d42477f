// What simulated brokers take for granted in a request, since no simulated client gets it wrong.
#include "scenario/limits.hpp"
#include "scenario/visit.hpp"

namespace highwater::scenario {
namespace {

using Flaw = std::optional<std::string>;

class FlawFinder {
 public:
  FlawFinder(const Visit& visit, const Cast& cast, const Scenario& scenario)
      : visit_(&visit), cast_(&cast), scenario_(&scenario) {}

  [[nodiscard]] const RealClient& entry_of(NodeId node) const {
    return scenario_->real_clients[raw(node) - raw(cast_->first_real)];
  }

  Flaw operator()(const ProduceRequest& request) const {
    const RealClient& account = entry_of(visit_->account);
    if (account.acks != request.acks || account.is_transactional != request.transactor.has_value())
      return "its account produces in another way";
    for (std::size_t index = 0; index < request.partitions.size(); ++index) {
      const auto& [partition, batch, topic] = request.partitions[index];
      if (cast_->names->is_internal(cast_->names->places[raw(partition)].topic))
        return "a client cannot write to an internal topic";
      if (!is_sound(batch, visit_->notes[index]) ||
          (request.transactor && batch.producer_id == no_producer_id))
        return "a batch is malformed";
    }
    return {};
  }
  Flaw operator()(const FetchRequest& request) const {
    if (std::min({request.min_bytes, request.max_bytes, request.partition_max_bytes}) < 0)
      return "a size is negative";
    return entry_of(visit_->account).consumes ? Flaw{} : "its account does not consume";
  }
  Flaw operator()(const MetadataRequest& request) const {
    const auto is_roomless = [&](TopicId topic) { return room_in(topic) == 0; };
    return request.allow_auto_create && std::ranges::any_of(request.topics, is_roomless) ? no_room
                                                                                         : Flaw{};
  }
  Flaw operator()(const ConsumerGroupHeartbeatRequest& request) const {
    const bool has_assignor = !request.assignor || request.assignor == Assignor::range ||
                              request.assignor == Assignor::uniform;
    return request.from.member && has_assignor ? Flaw{} : "it lacks a member or a known assignor";
  }
  Flaw operator()(const CreateTopicsRequest& request) const {
    for (const auto& [topic, partitions, factor, assignment, config] : request.topics) {
      if (partitions.value_or(1) < 1 || factor.value_or(1) < 1 || has_empty(assignment))
        return "a topic would be empty";
      if (room_in(topic) < std::max<std::int64_t>(std::ssize(assignment), 1)) return no_room;
      if (Flaw flaw = flaw_in(config, Scope::topic, *scenario_)) return flaw;
    }
    return {};
  }
  Flaw operator()(const CreatePartitionsRequest& request) const {
    return request.count > room_in(request.topic) ? no_room : Flaw{};
  }
  Flaw operator()(const IncrementalAlterConfigsRequest& request) const {
    for (const auto& each : request.resources) {
      if (Flaw flaw = flaw_in(each.set, each.topic ? Scope::topic : Scope::server, *scenario_))
        return flaw;
    }
    return {};
  }
  Flaw operator()(const AlterPartitionReassignmentsRequest& request) const {
    const auto is_void = [](const auto& each) {
      return each.partition.index < 0 || (each.replicas && each.replicas->empty());
    };
    return std::ranges::any_of(request.partitions, is_void) ? "a move is malformed" : Flaw{};
  }
  Flaw operator()(const AlterClientQuotasRequest& request) const {
    const auto is_rate = [](const std::optional<sim::Bandwidth>& rate) {
      return !rate || (rate->bytes_per_second > 0 && rate->bytes_per_second <= Bytes{1} << 42U);
    };
    return is_rate(request.quota.produce) && is_rate(request.quota.fetch)
               ? Flaw{}
               : "a quota is out of range";
  }
  Flaw operator()(const auto& /*any other*/) const { return {}; }

 private:
  static constexpr const char* no_room = "the recording has no room for that many partitions";

  [[nodiscard]] std::int64_t room_in(TopicId topic) const {
    return std::ssize(cast_->names->of(topic).partitions);
  }
  static bool has_empty(const Assignment& assignment) {
    return std::ranges::any_of(assignment, [](const BrokerList& each) { return each.empty(); });
  }
  static bool is_sound(const Batch& batch, const BatchNotes& notes) {
    constexpr std::int64_t highest_number = std::int64_t{1} << 40U;
    const std::int32_t count = batch.records.count;
    const auto is_number = [](std::int64_t number) {
      return number >= 0 && number < highest_number;
    };
    const auto fits = [&](const BatchNotes::Resent& run) {
      return run.place >= 0 && run.count > 0 && run.count <= count - run.place &&
             is_number(run.earlier);
    };
    return count > 0 && is_number(batch.records.first) && batch.bytes >= batch_header_bytes &&
           batch.base_sequence >= 0 &&
           batch.base_sequence <= std::numeric_limits<std::int32_t>::max() - count &&
           std::ranges::all_of(notes.resent, fits) &&
           (notes.keys.empty() || std::ssize(notes.keys) == count);
  }

  const Visit* visit_;
  const Cast* cast_;
  const Scenario* scenario_;
};

}  // namespace

std::optional<std::string> flaw_in(const Visit& visit, const Cast& cast, const Scenario& scenario) {
  const FlawFinder finder{visit, cast, scenario};
  if (std::min(visit.client, visit.account) < cast.first_real) return "that is no real client";
  const auto machine = std::ranges::find(scenario.real_clients, finder.entry_of(visit.account).id(),
                                         &RealClient::id);
  if (&*machine != &finder.entry_of(visit.client)) return "its account is another client's";
  return std::visit(finder, visit.request);
}

std::optional<std::string> flaw_in(const Config& config, Scope scope, const Scenario& scenario) {
  for (const ConfigEntry& entry : config) {
    const ConfigKey* key = modelled_key(scope, entry.key);
    // Such a key of a broker may well hold a password, which a recording must not.
    if (key != nullptr ? key->use == ConfigKey::Use::dynamic_in_kafka : scope == Scope::server)
      return "Highwater does not simulate altering " + entry.key;
    if ((scopes_of(entry.key) & only(scope)) == 0) return "Unknown topic config name: " + entry.key;
  }
  const Config none;
  for (ConfigProblem& problem :
       check_config(scenario.kafka, scenario.cluster.mode, scope, config,
                    scope == Scope::server ? scenario.cluster.config : none)) {
    if (problem.weight == ConfigProblem::Weight::refused) return std::move(problem.cause);
  }
  return std::nullopt;
}

}  // namespace highwater::scenario
