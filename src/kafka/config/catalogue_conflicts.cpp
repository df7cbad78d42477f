#include "kafka/config/catalogue_conflicts.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "kafka/config/config_view.hpp"

namespace highwater {
namespace {

using Weight = ConfigProblem::Weight;

Config usable_entries(const Release& release, Scope scope, const Config& config) {
  Config usable;
  for (const ConfigEntry& entry : config) {
    const ConfigKey* const key = modelled_key(scope, entry.key);
    const bool valid = key != nullptr
                           ? canonical_value(as_in(release, *key), entry.value).value.has_value()
                           : entry.key == "transactional.id";
    if (valid) usable.push_back(entry);
  }
  return usable;
}

// Collects the problems that take several keys, and blames the first of them that `config` sets.
struct Conflicts {
  const Config& config;
  std::vector<ConfigProblem>& problems;

  void add(std::initializer_list<std::string_view> keys, std::string cause,
           Weight weight = Weight::refused) const {
    for (const std::string_view key : keys) {
      if (std::ranges::find(config, key, &ConfigEntry::key) == config.end()) continue;
      problems.push_back({weight, std::string(key), std::move(cause)});
      return;
    }
  }
};

// KafkaConfig.validateValues
void find_server_conflicts(const ConfigView& server, const Conflicts& conflicts) {
  constexpr std::string_view wait = "replica.fetch.wait.max.ms";
  for (const std::string_view bound : {"replica.socket.timeout.ms", "replica.lag.time.max.ms"}) {
    if (server.number(wait) <= server.number(bound)) continue;
    conflicts.add({bound, wait},
                  fmt::format("a broker refuses to start unless {} ({}) is at least {} ({})", bound,
                              server.number(bound), wait, server.number(wait)));
  }
  constexpr std::string_view fetch = "replica.fetch.max.bytes";
  constexpr std::string_view message = "message.max.bytes";
  if (config_rules_of(server.release()).fetch_size_bounds_messages &&
      server.number(fetch) < server.number(message)) {
    conflicts.add(
        {fetch, message},
        fmt::format("a real broker of {} refuses to start unless {} ({}) is at least {} ({})",
                    name_of(server.release()), fetch, server.number(fetch), message,
                    server.number(message)),
        Weight::ignored_but_matters);
  }
  if (inherited_value(server, "retention.ms") == "0") {
    conflicts.add({"log.retention.ms", "log.retention.minutes", "log.retention.hours"},
                  "a broker refuses to start unless retention is unlimited (-1) or at least 1");
  }
  constexpr std::string_view heartbeat = "broker.heartbeat.interval.ms";
  constexpr std::string_view session = "broker.session.timeout.ms";
  if (server.number(heartbeat) * 2 > server.number(session)) {
    conflicts.add(
        {heartbeat, session},
        fmt::format(
            "{} ({}) is more than half of {} ({}), so one late heartbeat gets a broker fenced",
            heartbeat, server.number(heartbeat), session, server.number(session)),
        Weight::doubtful);
  }
}

// ProducerConfig.postProcessAndValidateIdempotenceConfigs, KafkaProducer.configureDeliveryTimeout
void find_producer_conflicts(const ConfigView& producer, const Conflicts& conflicts) {
  const ProducerSettings settings = producer_settings(producer);
  const bool wanted = producer.is("enable.idempotence", "true");
  const bool demanded = wanted && producer.is_set("enable.idempotence");
  if (demanded && settings.retries == 0) {
    conflicts.add({"retries"}, "a producer with enable.idempotence=true needs retries above 0");
  }
  if (demanded && settings.acks != Acks::all) {
    conflicts.add({"acks"}, "a producer with enable.idempotence=true needs acks=all");
  }
  const ConfigRules rules = config_rules_of(producer.release());
  if ((rules.default_limits_in_flight ? wanted : demanded) &&
      settings.max_in_flight > rules.idempotent_in_flight) {
    conflicts.add({"max.in.flight.requests.per.connection"},
                  fmt::format("must be at most {} unless enable.idempotence is set to false",
                              rules.idempotent_in_flight));
  }
  if (!settings.idempotent && producer.is_set("transactional.id")) {
    conflicts.add({"transactional.id"}, "a producer with a transactional.id needs idempotence");
  }
  const std::int64_t needed = settings.delivery_timeout / 1ms;
  if (producer.is_set("delivery.timeout.ms") && producer.number("delivery.timeout.ms") < needed) {
    conflicts.add(
        {"delivery.timeout.ms"},
        fmt::format("delivery.timeout.ms must be at least linger.ms + request.timeout.ms ({})",
                    needed));
  }
}

// GroupCoordinatorConfig
void find_coordinator_conflicts(const ConfigView& server, const Conflicts& conflicts) {
  const auto demand_order = [&](const std::string& low, const std::string& high, int gap = 0) {
    if (server.number(low) + gap <= server.number(high)) return;
    conflicts.add({low, high}, fmt::format("a broker refuses to start unless {} ({}) is {} {} ({})",
                                           low, server.number(low), gap > 0 ? "below" : "at most",
                                           high, server.number(high)));
  };
  for (const std::string name : {"session.timeout.ms", "heartbeat.interval.ms"}) {
    demand_order("group.consumer.min." + name, "group.consumer." + name);
    demand_order("group.consumer." + name, "group.consumer.max." + name);
  }
  demand_order("group.consumer.heartbeat.interval.ms", "group.consumer.session.timeout.ms", 1);
}

// ConsumerConfig.postProcessParsedConfig, and the constructors that follow it.
void find_consumer_conflicts(const ConfigView& consumer, const Conflicts& conflicts) {
  for (const std::string_view id : {"group.id", "group.instance.id"}) {
    if (consumer.is_set(id) && consumer.text(id).empty()) conflicts.add({id}, "must not be empty");
  }
  const bool has_group = consumer.is_set("group.id");
  if (!has_group && consumer.is("enable.auto.commit", "true"))
    conflicts.add({"enable.auto.commit"}, "enable.auto.commit cannot be true without a group.id");
  const bool is_classic = consumer.is("group.protocol", "classic");
  const auto foreign = is_classic ? ConfigKey::Use::consumer_group : ConfigKey::Use::classic_group;
  for (const ConfigKey& key : modelled_keys()) {
    if (key.use != foreign) continue;
    conflicts.add({key.name}, fmt::format("{} cannot be set when group.protocol={}", key.name,
                                          consumer.text("group.protocol")));
  }
  constexpr std::string_view heartbeat = "heartbeat.interval.ms";
  constexpr std::string_view session = "session.timeout.ms";
  if (has_group && is_classic && consumer.number(heartbeat) >= consumer.number(session)) {
    conflicts.add({heartbeat, session},
                  fmt::format("{} ({}) must be below {} ({})", heartbeat,
                              consumer.number(heartbeat), session, consumer.number(session)));
  }
}

}  // namespace

void find_conflicts(const Release& release, Scope scope, const Config& config,
                    const Config& beneath, std::vector<ConfigProblem>& problems) {
  const Config own = usable_entries(release, scope, config);
  const Config inherited = usable_entries(release, scope, beneath);
  const ConfigView view(release, scope, own, &inherited);
  const Conflicts conflicts{own, problems};
  if (scope == Scope::server) {
    find_server_conflicts(view, conflicts);
    find_coordinator_conflicts(view, conflicts);
  }
  if (scope == Scope::producer) find_producer_conflicts(view, conflicts);
  if (scope == Scope::consumer) find_consumer_conflicts(view, conflicts);
}

}  // namespace highwater
