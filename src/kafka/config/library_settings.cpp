#include "kafka/config/library_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/config_view.hpp"
#include "kafka/config/config_view_readers.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/library_habits.hpp"
#include "kafka/config/library_spelling.hpp"

namespace highwater {
namespace {

std::string_view library_default(const ClientBuild& build, const LibraryKey& key) {
  for (const LibraryDefault& row : earlier_library_defaults()) {
    if (row.library == build.library && row.common == key.common && !build.reaches(row.before))
      return row.value;
  }
  return key.default_value;
}

// kafka-python drops an idempotence that it has only by default, rather than refuse such a setting.
bool gives_idempotence_up(const ConfigView& view, const Config& defaults) {
  return std::ranges::count(defaults, keys::enable_idempotence, &ConfigEntry::key) > 0 &&
         (view.is(keys::acks, "0") || view.is(keys::acks, "1") || view.number(keys::retries) == 0 ||
          view.number(keys::max_in_flight_requests_per_connection) > 5);
}

// Those that idempotence brings with it. Sarama refuses to start rather than adjust them, and
// kafkajs keeps its own.
void adjust_to_idempotence(Library library, const Config& config, Config& defaults) {
  const ConfigView view{{}, Scope::producer, config, &defaults};
  const bool is_transactional = view.written(keys::transactional_id).has_value();
  if (library == Library::sarama ||
      !(view.is(keys::enable_idempotence, "true") || is_transactional))
    return;
  const bool gives_way =
      library == Library::kafka_python && !is_transactional && gives_idempotence_up(view, defaults);
  for (auto& [key, value] : defaults) {
    if (key == keys::enable_idempotence) value = gives_way ? "false" : "true";
    if (library == Library::kafkajs) continue;
    if (key == keys::acks) value = "all";
    if (key == keys::retries) value = "2147483647";
    if (key == keys::max_in_flight_requests_per_connection) value = "5";
  }
}

// Of a key that Java's client lacks.
std::optional<std::int64_t> own_number(const ConfigView& view, const char* key) {
  return plain_number<std::int64_t>(view.written(key).value_or(""));
}

void fit_waits(const ConfigView& view, ClientSettings& client) {
  // A back-off that does not grow has no maximum.
  client.retry_backoff_max = std::max(client.retry_backoff_max, client.retry_backoff);
  client.metadata_min_age = clamped_time(own_number(view, metadata_min_age_ms).value_or(0), 1ms);
}

std::optional<ConfigProblem> idempotence_problem(const ClientBuild& build, const Config& config) {
  const Config defaults = library_defaults(build, Scope::producer, config);
  const ConfigView view{{}, Scope::producer, config, &defaults};
  if (!view.is(keys::enable_idempotence, "true")) return std::nullopt;
  const auto needs = [&](const char* key, const char* value) {
    const ConfigEntry own = own_entry(build.library, Scope::producer, {key, value});
    return ConfigProblem{ConfigProblem::Weight::refused, key,
                         fmt::format("an idempotent producer of {} needs {}={}",
                                     name_of(build.library), own.key, own.value)};
  };
  constexpr const char* open_requests = keys::max_in_flight_requests_per_connection;
  if (view.is(keys::acks, "0") || view.is(keys::acks, "1")) return needs(keys::acks, "all");
  if (build.library == Library::sarama && view.number(open_requests) > 1)
    return needs(open_requests, "1");
  if (build.library != Library::kafkajs && view.number(open_requests) > 5)
    return needs(open_requests, "5");
  return std::nullopt;
}

std::optional<ConfigProblem> library_problem(Library library, Scope scope,
                                             const ConfigEntry& entry) {
  const LibraryKey* key = settable_key(library, scope, entry.key);
  if (key == nullptr)
    return ConfigProblem{ConfigProblem::Weight::refused, entry.key,
                         fmt::format("{} has nothing like {}", name_of(library), entry.key)};
  if (auto common = common_entry(*key, scope, own_entry(library, scope, entry)); !common.value)
    return ConfigProblem{ConfigProblem::Weight::refused, entry.key, std::move(common.problem)};
  if (entry.key != keys::transactional_id) return std::nullopt;
  return ConfigProblem{
      ConfigProblem::Weight::ignored_but_matters, entry.key,
      "the transactional id is ignored: only the Java client's transactions are simulated"};
}

}  // namespace

Config library_defaults(const ClientBuild& build, Scope scope, const Config& config) {
  Config defaults;
  for (const LibraryKey& key : keys_of(build.library)) {
    const std::string_view value = library_default(build, key);
    if ((key.scopes & only(scope)) != 0 && !value.empty() &&
        std::ranges::count(config, key.common, &ConfigEntry::key) == 0)
      defaults.push_back({std::string{key.common}, std::string{value}});
  }
  if (scope == Scope::producer) adjust_to_idempotence(build.library, config, defaults);
  return defaults;
}

ProducerSettings producer_settings(const ClientBuild& build, const Release& cluster,
                                   const Config& config) {
  const Config defaults =
      build.is_java() ? Config{} : library_defaults(build, Scope::producer, config);
  const ConfigView view{build.release_on(cluster), Scope::producer, config, &defaults};
  ProducerSettings settings = producer_settings(view);
  // kafkajs sets no limit of its own, but sends an idempotent producer's requests in turn.
  if (build.library == Library::kafkajs && view.is(keys::enable_idempotence, "true")) {
    settings.idempotent = true;
    settings.max_in_flight = 1;
  }
  settings.idempotent &= span_of(Scope::producer, keys::enable_idempotence).includes(cluster);
  if (build.is_java()) return settings;
  fit_waits(view, settings.client);
  settings.delivery_timeout = millis_of(view, keys::delivery_timeout_ms);
  if (const auto timeout = own_number(view, produce_timeout_ms))
    settings.produce_timeout = clamped_time(*timeout, 1ms);
  settings.batch_records =
      std::max<std::int64_t>(own_number(view, batch_num_messages).value_or(unlimited), 1);
  settings.allow_auto_create = view.written(keys::allow_auto_create_topics) != "false";
  take_up_habits(build, settings);
  return settings;
}

ConsumerSettings consumer_settings(const ClientBuild& build, const Release& cluster,
                                   const Config& config) {
  const Config defaults = library_defaults(build, Scope::consumer, config);
  const ConfigView view{build.release_on(cluster), Scope::consumer, config, &defaults};
  ConsumerSettings settings = consumer_settings(view);
  if (build.is_java()) return settings;
  fit_waits(view, settings.client);
  settings.reads_committed &= span_of(Scope::consumer, keys::isolation_level).includes(cluster);
  take_up_habits(build, settings);
  return settings;
}

std::vector<ConfigProblem> check_client_config(const ClientBuild& build, const Release& cluster,
                                               Mode mode, Scope scope, const Config& config) {
  if (build.is_java()) return check_config(build.release_on(cluster), mode, scope, config);
  std::vector<ConfigProblem> problems;
  for (const ConfigEntry& entry : config) {
    if (auto problem = library_problem(build.library, scope, entry)) problems.push_back(*problem);
  }
  const bool is_readable =
      std::ranges::count(problems, ConfigProblem::Weight::refused, &ConfigProblem::weight) == 0;
  if (scope != Scope::producer || !is_readable) return problems;
  if (auto problem = idempotence_problem(build, config)) problems.push_back(*problem);
  return problems;
}

}  // namespace highwater
