#include "kafka/config/catalogue_conflicts.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"

namespace highwater {
namespace {

using Weight = ConfigProblem::Weight;

Config usable_entries(const Release& release, Scope scope, const Config& config) {
  Config usable;
  for (const ConfigEntry& entry : config) {
    const ConfigKey* const key = modelled_key(scope, entry.key);
    if (key != nullptr && canonical_value(as_in(release, *key), entry.value).value)
      usable.push_back(entry);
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
  constexpr std::string_view wait = keys::replica_fetch_wait_max_ms;
  for (const std::string_view bound :
       {keys::replica_socket_timeout_ms, keys::replica_lag_time_max_ms}) {
    if (server.number(wait) <= server.number(bound)) continue;
    conflicts.add({bound, wait},
                  fmt::format("a broker refuses to start unless {} ({}) is at least {} ({})", bound,
                              server.number(bound), wait, server.number(wait)));
  }
  constexpr std::string_view fetch = keys::replica_fetch_max_bytes;
  constexpr std::string_view message = keys::message_max_bytes;
  if (config_rules_of(server.release()).fetch_size_bounds_messages &&
      server.number(fetch) < server.number(message)) {
    conflicts.add(
        {fetch, message},
        fmt::format("a real broker of {} refuses to start unless {} ({}) is at least {} ({})",
                    name_of(server.release()), fetch, server.number(fetch), message,
                    server.number(message)),
        Weight::ignored_but_matters);
  }
  if (inherited_value(server, keys::retention_ms) == "0") {
    conflicts.add({keys::log_retention_ms, keys::log_retention_minutes, keys::log_retention_hours},
                  "a broker refuses to start unless retention is unlimited (-1) or at least 1");
  }
  constexpr std::string_view heartbeat = keys::broker_heartbeat_interval_ms;
  constexpr std::string_view session = keys::broker_session_timeout_ms;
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
  const bool wanted = producer.is(keys::enable_idempotence, "true");
  const bool demanded = wanted && producer.is_set(keys::enable_idempotence);
  if (demanded && settings.retries == 0) {
    conflicts.add({keys::retries}, "a producer with enable.idempotence=true needs retries above 0");
  }
  if (demanded && settings.acks != Acks::all) {
    conflicts.add({keys::acks}, "a producer with enable.idempotence=true needs acks=all");
  }
  const ConfigRules rules = config_rules_of(producer.release());
  if ((rules.default_limits_in_flight ? wanted : demanded) &&
      settings.max_in_flight > rules.idempotent_in_flight) {
    conflicts.add({keys::max_in_flight_requests_per_connection},
                  fmt::format("must be at most {} unless enable.idempotence is set to false",
                              rules.idempotent_in_flight));
  }
  if (!settings.idempotent && producer.is_set(keys::transactional_id)) {
    conflicts.add({keys::transactional_id}, "a producer with a transactional.id needs idempotence");
  }
  const std::int64_t needed = settings.delivery_timeout / 1ms;
  if (producer.is_set(keys::delivery_timeout_ms) &&
      producer.number(keys::delivery_timeout_ms) < needed) {
    conflicts.add(
        {keys::delivery_timeout_ms},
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
  for (const std::string name : {keys::session_timeout_ms, keys::heartbeat_interval_ms}) {
    demand_order("group.consumer.min." + name, "group.consumer." + name);
    demand_order("group.consumer." + name, "group.consumer.max." + name);
  }
  demand_order(keys::group_consumer_heartbeat_interval_ms, keys::group_consumer_session_timeout_ms,
               1);
}

// ConsumerConfig.postProcessParsedConfig, and the constructors that follow it.
void find_consumer_conflicts(const ConfigView& consumer, const Conflicts& conflicts) {
  for (const std::string_view id : {keys::group_id, keys::group_instance_id}) {
    if (consumer.is_set(id) && consumer.text(id).empty()) conflicts.add({id}, "must not be empty");
  }
  const bool has_group = consumer.is_set(keys::group_id);
  if (!has_group && consumer.is(keys::enable_auto_commit, "true"))
    conflicts.add({keys::enable_auto_commit},
                  "enable.auto.commit cannot be true without a group.id");
  const bool is_classic = consumer.is(keys::group_protocol, "classic");
  const auto foreign = is_classic ? ConfigKey::Use::consumer_group : ConfigKey::Use::classic_group;
  for (const ConfigKey& key : modelled_keys()) {
    if (key.use != foreign) continue;
    conflicts.add({key.name}, fmt::format("{} cannot be set when group.protocol={}", key.name,
                                          consumer.text(keys::group_protocol)));
  }
  constexpr std::string_view heartbeat = keys::heartbeat_interval_ms;
  constexpr std::string_view session = keys::session_timeout_ms;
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
