// What the imported cluster is put through: clients, and the steps that were asked for.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/words.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/stages.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

constexpr std::int64_t least_rate = 100;
constexpr std::int64_t most_rate = 500;
// Enough for nearly every partition to get some. Records without keys go to one at a time.
constexpr std::int64_t keys_per_partition = 20;

constexpr Duration first_step = 10s;
constexpr Duration outage_length = 30s;
constexpr Duration roll_downtime = 2s;
constexpr Duration first_outage = 15s;

// Kafka's and its vendors' own topics begin with an underscore.
bool is_for_applications(const scenario::Topic& topic) {
  return !topic.name.starts_with('_');
}

// Brokers refuse a client's writes to these (Topic.isInternal).
constexpr auto internal_topics = std::to_array<std::string_view>(
    {offsets_topic_name, "__transaction_state", "__share_group_state"});

struct Audience {
  std::vector<std::string> topics;
  std::int64_t partitions = 0;
  std::int64_t widest = 1;
};

Audience audience_in(const std::vector<scenario::Topic>& topics) {
  const bool has_own = std::ranges::any_of(topics, is_for_applications);
  Audience audience;
  bool takes_all = true;
  for (const scenario::Topic& topic : topics) {
    if (topic.name == offsets_topic_name) continue;
    if (has_own ? !is_for_applications(topic) : contains(internal_topics, topic.name)) {
      takes_all = false;
      continue;
    }
    audience.topics.push_back(topic.name);
    audience.partitions += topic.partition_count();
    audience.widest = std::max<std::int64_t>(audience.widest, topic.partition_count());
  }
  if (takes_all && audience.topics.size() > 1) audience.topics = {"*"};
  return audience;
}

scenario::Client client_of(Scope scope, const std::vector<PropertiesFile>& files, std::size_t index,
                           const Audience& audience, Draft& draft, SettingsFilter& filter) {
  scenario::Client client{.name = std::string{name_of(scope)}, .topics = audience.topics};
  if (files.size() > 1) client.name += fmt::format("-{}", index + 1);
  if (files.empty()) return client;
  client.config = filter.config_from(scope, files[index].settings);
  draft.remarks.assumed(fmt::format(R"({} holds the settings of a {}, here named "{}")",
                                    files[index].where.file, name_of(scope), client.name));
  return client;
}

// Roughly what a clean restart of one broker comes to, with its downtime and its logs to load.
Duration roll_turn_in(const scenario::Scenario& scenario) {
  std::int64_t replicas = 0;
  for (const scenario::Topic& topic : scenario.topics) {
    for (const BrokerList& each : std::get<Assignment>(topic.layout)) replicas += std::ssize(each);
  }
  return std::chrono::round<std::chrono::seconds>(8s + 17ms * replicas /
                                                           std::ssize(scenario.cluster.brokers));
}

scenario::Step outage_of(const std::string& rack) {
  const scenario::Selector selector{.kind = scenario::Selector::Kind::rack, .name = rack};
  return {.at = first_outage, .action = scenario::PowerOff{{selector}}, .lasts = outage_length};
}

void check_outage(const std::string& rack, Draft& draft) {
  std::vector<std::string_view> racks;
  for (const scenario::Server& broker : draft.scenario.cluster.brokers) {
    if (broker.rack && !contains(racks, *broker.rack)) racks.emplace_back(*broker.rack);
  }
  if (contains(racks, rack)) return;
  draft.remarks.error({"--outage"},
                      "no broker is in the rack " + in_quotes(rack) +
                          (racks.empty() ? "; --racks gives racks" : suggestion(rack, racks)));
}

void add_throttles(Draft& draft) {
  if (draft.throttles.empty()) return;
  if (!rules_of(draft.scenario).dynamic_broker_configs) {
    draft.remarks.warn({}, "replication throttles are left out: a scenario can set them from 1.1");
    return;
  }
  for (const scenario::AlterConfig& throttle : draft.throttles)
    draft.scenario.timeline.push_back({.at = 0s, .action = throttle});
}

}  // namespace

void add_clients(Draft& draft, SettingsFilter& filter) {
  const ClusterFacts& facts = draft.facts;
  const Audience audience = audience_in(draft.scenario.topics);
  if (audience.topics.empty()) {
    draft.remarks.warn({}, "no client is added, since there is no topic to write to");
    return;
  }
  const std::int64_t rate = std::clamp(audience.partitions / 2, least_rate, most_rate);
  for (std::size_t index = 0; index < std::max<std::size_t>(facts.producers.size(), 1); ++index) {
    scenario::Producer producer{
        client_of(Scope::producer, facts.producers, index, audience, draft, filter)};
    producer.records_per_million_seconds = rate * 1'000'000;
    producer.keys = audience.widest * keys_per_partition;
    draft.scenario.producers.push_back(std::move(producer));
  }
  for (std::size_t index = 0; index < facts.consumers.size(); ++index)
    draft.scenario.consumers.push_back(
        {client_of(Scope::consumer, facts.consumers, index, audience, draft, filter)});
  draft.remarks.assumed(fmt::format(
      "{} writes {} records of 1KB a second, spread over {} partition(s)",
      facts.producers.empty() ? "a producer with Kafka's default settings" : "each producer", rate,
      audience.partitions));
}

void add_timeline(Draft& draft) {
  scenario::Scenario& scenario = draft.scenario;
  if (const std::optional<std::string>& rack = draft.options.outage) {
    check_outage(*rack, draft);
    scenario.timeline.push_back(outage_of(*rack));
  }
  if (draft.options.roll) {
    scenario.timeline.push_back(
        {.at = first_step, .action = scenario::RollingRestart{.down = roll_downtime}});
    const Duration length = std::ssize(scenario.cluster.brokers) * roll_turn_in(scenario);
    scenario.duration += length;
    draft.remarks.assumed(
        fmt::format("the roll waits for full ISRs after each broker. It begins at {}s, and "
                    "undisturbed ends at about {}s",
                    first_step / 1s, (first_step + length) / 1s));
  }
  add_throttles(draft);
  if (draft.moves.empty()) return;
  scenario.timeline.push_back({.at = first_step,
                               .action = scenario::Reassign{
                                   .plan = scenario::ReassignmentPlan{.partitions = draft.moves}}});
  draft.remarks.assumed(
      fmt::format("{} partition(s) start on their old replicas, and are reassigned at {}s",
                  draft.moves.size(), first_step / 1s));
}

}  // namespace highwater::importer
