// Records that an old release, or an old message format, lets in and then cannot look after.
#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/library_settings.hpp"
#include "scenario/settings.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

// The scenario may be invalid, and a ConfigView reads only valid values.
Config valid_entries(const Scenario& scenario, Scope scope, Config config) {
  std::erase_if(config, [&](const ConfigEntry& entry) {
    const ConfigKey* key = modelled_key(scope, entry.key);
    return key == nullptr || !canonical_value(as_in(scenario.kafka, *key), entry.value).value;
  });
  return config;
}

class RecordChecker {
 public:
  explicit RecordChecker(const Scenario& scenario)
      : scenario_(&scenario),
        rules_(rules_of(scenario)),
        ignores_old_format_(log_rules_of(scenario, {}).ignores_old_format),
        servers_(
            server_settings({scenario.kafka, Scope::server,
                             valid_entries(scenario, Scope::server, scenario.cluster.config)})) {}

  void check_format(const Config& config, std::string_view key, const Place& place) const {
    const std::string_view version = value_in(config, key).value_or("");
    if (ignores_old_format_ || !rules_.truncates_by_epoch || !names_old_format(version)) return;
    (place / key)
        .warn(fmt::format("messages of format {} carry no leader epoch, which undoes KIP-101: a "
                          "follower can truncate records that are committed",
                          version));
  }

  void check(const Producer& producer, const Place& place) const {
    const ProducerSettings own =
        producer_settings(producer.build(), scenario_->kafka,
                          valid_entries(*scenario_, Scope::producer, producer.config));
    for (const Topic& topic : scenario_->topics) {
      if (!contains(producer.topics, topic.name)) continue;
      const TopicSettings settings =
          dynamic_config(Scope::topic, valid_entries(*scenario_, Scope::topic, topic.config))
              .overrides.over(servers_.topic_defaults);
      if (own.idempotent && settings.asks_for_old_format && !ignores_old_format_) {
        (place / "config")
            .report(Severity::caveat, fmt::format("{} is idempotent, so {} refuses its records: "
                                                  "its message format is below 0.11.0",
                                                  producer.name, topic.name));
      }
      if (stops_followers(producer, own, settings)) {
        (place / "record_size")
            .report(Severity::caveat,
                    fmt::format("a record of {} is above replica.fetch.max.bytes ({}), so in Kafka "
                                "{} no follower of {} gets past it",
                                producer.name, servers_.replica_fetch_max_bytes,
                                highwater::name_of(scenario_->kafka), topic.name));
      }
    }
  }

 private:
  [[nodiscard]] bool stops_followers(const Producer& producer, const ProducerSettings& own,
                                     const TopicSettings& topic) const {
    if (rules_.exceeds_fetch_size || producer.record_size > own.max_request_size) return false;
    const Bytes percent = own.compressed ? std::clamp(producer.compression_percent, 0, 100) : 100;
    const Bytes stored =
        std::max<Bytes>(producer.record_size, 0) * percent / 100 + batch_header_bytes;
    return stored > servers_.replica_fetch_max_bytes && stored <= topic.max_message_bytes;
  }

  const Scenario* scenario_;
  Rules rules_;
  bool ignores_old_format_;
  ServerSettings servers_;  // as far as the cluster's config goes
};

}  // namespace

void check_records(const Scenario& scenario, const Place& root) {
  if (rules_of(scenario).exceeds_fetch_size && log_rules_of(scenario, {}).ignores_old_format)
    return;
  const RecordChecker checker{scenario};
  checker.check_format(scenario.cluster.config, keys::log_message_format_version,
                       root / "cluster" / "config");
  for (std::size_t index = 0; index < scenario.topics.size(); ++index) {
    checker.check_format(scenario.topics[index].config, keys::message_format_version,
                         root / "topics" / index / "config");
  }
  for (std::size_t index = 0; index < scenario.producers.size() && !root.gave_up(); ++index)
    checker.check(scenario.producers[index], root / "producers" / index);
}

}  // namespace highwater::scenario
