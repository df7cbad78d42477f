#include "explore/fuzz/users_scenario.hpp"

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/load/edit.hpp"
#include "scenario/settings.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

std::string unused_name(const scenario::Scenario& scenario, std::string name) {
  const auto is_taken = [&](const scenario::Client& client) { return client.name == name; };
  while (std::ranges::any_of(scenario.producers, is_taken) ||
         std::ranges::any_of(scenario.consumers, is_taken))
    name += "-2";
  return name;
}

std::optional<scenario::Producer> writer_for(const scenario::Scenario& scenario) {
  scenario::Producer writer;
  writer.name = unused_name(scenario, "fuzz-writer");
  writer.records_per_million_seconds = 20'000'000;
  for (const scenario::Topic& topic : scenario.topics) {
    const auto writes_it = [&](const scenario::Producer& each) {
      return each.records_per_million_seconds > 0 && contains(each.topics, topic.name);
    };
    if (topic.name != offsets_topic_name && std::ranges::none_of(scenario.producers, writes_it))
      writer.topics.push_back(topic.name);
  }
  return writer.topics.empty() ? std::nullopt : std::optional{writer};
}

bool lacks_a_group(const scenario::Scenario& scenario) {
  const auto is_member = [](const scenario::Consumer& consumer) {
    return scenario::value_in(consumer.config, keys::group_id).has_value();
  };
  return std::ranges::count(scenario.topics, offsets_topic_name, &scenario::Topic::name) > 0 &&
         std::ranges::none_of(scenario.consumers, is_member);
}

// It reads the smallest topic. Where there is none it gets an empty one, for which it commits too.
scenario::Consumer add_reader(scenario::Scenario& scenario) {
  if (scenario.topics.size() == 1) scenario.topics.push_back({"fuzz-topic", scenario::Spread{}});
  const auto size_of = [](const scenario::Topic& topic) {
    return std::pair{topic.name == offsets_topic_name, topic.partition_count()};
  };
  scenario::Consumer reader;
  reader.name = unused_name(scenario, "fuzz-reader");
  reader.topics = {std::ranges::min_element(scenario.topics, {}, size_of)->name};
  reader.config = {{keys::group_id, "fuzz-group"}};
  return scenario.consumers.emplace_back(std::move(reader));
}

bool builds_the_cluster(const scenario::Step& step) {
  const std::optional<FaultKind> kind = kind_of(step.action);
  return !kind || kind == FaultKind::produce ||
         (is_operation(*kind) && kind != FaultKind::rolling_restart);
}

}  // namespace

bool has_something_to_lose(const scenario::Scenario& scenario) {
  return !scenario.topics.empty() || !scenario.producers.empty();
}

AddedClients start_from(Plan& plan, const scenario::Scenario& given) {
  scenario::Scenario& scenario = plan.scenario.emplace(without_expectations(given));
  plan.goal.one_zone = true;
  AddedClients added{.writer = writer_for(scenario)};
  if (added.writer) scenario.producers.push_back(*added.writer);
  if (lacks_a_group(scenario)) {
    scenario::Scenario with_group = scenario;
    scenario::Consumer reader = add_reader(with_group);
    // The oldest releases have no groups that the simulator knows.
    if (has_errors(scenario::validate(with_group))) return added;
    scenario = std::move(with_group);
    added.reader = std::move(reader);
  }
  return added;
}

bool has_own_faults(const scenario::Scenario& scenario) {
  return !std::ranges::all_of(scenario.timeline, builds_the_cluster);
}

scenario::Scenario without_faults(scenario::Scenario scenario) {
  for (std::size_t index = 0; index < scenario.timeline.size();) {
    if (builds_the_cluster(scenario.timeline[index])) {
      ++index;
    } else {
      erase_step(scenario, index);
    }
  }
  return scenario;
}

}  // namespace highwater::explore
