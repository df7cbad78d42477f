// What a consumer group needs of its members and of the cluster.
#include <fmt/format.h>
#include <map>

#include "base/quantity.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/settings.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

void check_commit(const Consumer& consumer, const Place& place) {
  if (!consumer.commit) return;
  const auto automatic = value_in(consumer.config, keys::enable_auto_commit);
  if (!group_of(consumer)) {
    (place / "commit").error("needs a group.id in the consumer's config");
  } else if (automatic &&
             equal_ignoring_case(*automatic, "true") != (consumer.commit == Commit::automatic)) {
    (place / "commit").error(fmt::format("contradicts enable.auto.commit={}", *automatic));
  }
}

std::int64_t consumer_number(const Consumer& consumer, std::string_view name) {
  const ConfigKey& key = *modelled_key(Scope::consumer, name);
  const auto value = canonical_value(key, value_in(consumer.config, name).value_or("")).value;
  return std::stoll(value.value_or(std::string(key.default_value)));
}

void check_pace(const Consumer& consumer, const Place& place) {
  if (consumer.library != Library::java) return;
  const std::int64_t records = consumer_number(consumer, keys::max_poll_records);
  const std::int64_t interval = consumer_number(consumer, keys::max_poll_interval_ms);
  if (consumer.processing_time <= Duration{interval * 1ms} / records) return;
  (place / "processing_time")
      .warn(fmt::format("a full poll of {} records takes longer than max.poll.interval.ms ({}), "
                        "so with a backlog the group may rebalance for ever",
                        records, interval));
}

void check_offsets_topic(const Scenario& scenario, const Place& root) {
  constexpr std::string_view key = keys::offsets_topic_replication_factor;
  const std::int64_t factor = server_number(scenario.cluster.config, key);
  if (factor <= std::ssize(scenario.cluster.brokers) ||
      std::ranges::count(scenario.topics, offsets_topic_name, &Topic::name) > 0)
    return;
  const Place place = root / "cluster" / "config" / key;
  if (!rules_of(scenario).offsets_need_replicas) {
    place.warn(fmt::format(
        "{} is {}, but Kafka {} creates {} with the brokers that it has, and leaves it at {}", key,
        factor, highwater::name_of(scenario.kafka), offsets_topic_name,
        scenario.cluster.brokers.size()));
    return;
  }
  place.report(
      Severity::caveat,
      fmt::format("{} is {}, so no group has a coordinator until there are that many brokers", key,
                  factor));
}

}  // namespace

void check_groups(const Scenario& scenario, const Place& root) {
  std::map<std::string_view, std::string> protocols;
  for (std::size_t index = 0; index < scenario.consumers.size() && !root.gave_up(); ++index) {
    const Consumer& consumer = scenario.consumers[index];
    const Place place = root / "consumers" / index;
    check_commit(consumer, place);
    const auto group = group_of(consumer);
    if (!group) continue;
    check_pace(consumer, place);
    const std::string protocol =
        lower_case(value_in(consumer.config, keys::group_protocol).value_or("classic"));
    if (protocols.try_emplace(*group, protocol).first->second != protocol)
      (place / "config" / keys::group_protocol)
          .not_simulated("a group with members of both protocols");
  }
  if (!protocols.empty()) check_offsets_topic(scenario, root);
}

}  // namespace highwater::scenario
