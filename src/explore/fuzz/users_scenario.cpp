#include "explore/fuzz/users_scenario.hpp"

#include <algorithm>
#include <map>

#include "explore/fuzz/representative.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "run/simulation.hpp"
#include "run/variations.hpp"
#include "scenario/load/edit.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

constexpr std::int64_t most_partitions_loaded = 40;
constexpr int timings_to_confirm = 2;

// A mirror writes its copies and its own topics.
bool has_writer(const scenario::Scenario& scenario, const scenario::Inventory& inventory,
                const std::string& topic) {
  return inventory.is_bookkeeping(topic) ||
         std::ranges::any_of(inventory.flows,
                             [&](const scenario::Flow& flow) {
                               return std::ranges::count(flow.copies, topic,
                                                         &scenario::Flow::Copy::remote) > 0;
                             }) ||
         std::ranges::any_of(
             scenario.producers,
             [&](const scenario::Producer& each) { return contains(each.topics, topic); }) ||
         std::ranges::any_of(scenario.consumers,
                             [&](const scenario::Consumer& each) { return each.output == topic; });
}

// A producer would create it again.
bool is_deleted_later(const scenario::Scenario& scenario, const std::string& topic) {
  return std::ranges::any_of(scenario.timeline, [&](const scenario::Step& step) {
    const auto* deletion = std::get_if<scenario::DeleteTopic>(&step.action);
    return deletion != nullptr && deletion->topic == topic;
  });
}

std::optional<scenario::Producer> writer_for(const scenario::Scenario& scenario, SiteId site) {
  const scenario::Inventory inventory{scenario};
  scenario::Producer writer = default_writer(scenario);
  writer.records_per_million_seconds = 20'000'000;
  if (scenario.names_clusters()) writer.cluster = scenario.at(site).name;
  for (const scenario::Topic& topic : scenario.topics) {
    if (scenario::site_of(scenario, topic.name) == site &&
        !is_internal_topic(scenario::bare_name(topic.name)) &&
        !is_deleted_later(scenario, topic.name) && !has_writer(scenario, inventory, topic.name))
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
  if (std::ranges::all_of(scenario.topics, is_internal_topic, &scenario::Topic::name))
    scenario.topics.push_back({"fuzz-topic", scenario::Spread{}});
  const auto size_of = [](const scenario::Topic& topic) {
    return std::pair{is_internal_topic(topic.name), topic.partition_count()};
  };
  scenario::Consumer reader = default_reader(scenario);
  reader.topics = {std::ranges::min_element(scenario.topics, {}, size_of)->name};
  return scenario.consumers.emplace_back(std::move(reader));
}

bool readies_a_restart(const scenario::Step& step) {
  return std::holds_alternative<scenario::Upgrade>(step.action) ||
         std::holds_alternative<scenario::ChangeAddress>(step.action);
}

// A clean restart is a fault, unless a server takes up a change by it.
bool builds_the_cluster(std::span<const scenario::Step> steps, std::size_t index) {
  const scenario::Step& step = steps[index];
  const bool has_purpose = std::ranges::any_of(steps.first(index), readies_a_restart);
  const std::optional<FaultKind> kind = kind_of(step.action);
  if (const auto* roll = std::get_if<scenario::RollingRestart>(&step.action))
    return has_purpose || roll->kafka || !roll->config.empty();
  if (kind == FaultKind::stop || kind == FaultKind::start) return has_purpose;
  return !kind || kind == FaultKind::produce || is_operation(*kind);
}

AddedClients add_missing_clients(scenario::Scenario& scenario) {
  AddedClients added{add_missing_writers(scenario)};
  if (lacks_a_group(scenario) && rules_of(scenario).consumer_groups)
    added.reader = add_reader(scenario);
  return added;
}

scenario::Scenario with_light_load(scenario::Scenario scenario) {
  scenario = with_light_logs(cluster::with_placement(std::move(scenario)));
  const std::map<std::string, std::int32_t> sizes = scenario::Inventory{scenario}.sizes();
  for (scenario::Producer& producer : scenario.producers) {
    std::int64_t partitions = 0;
    for (const std::string& topic : producer.topics) partitions += sizes.at(topic);
    const std::int64_t most =
        light_rate * std::clamp<std::int64_t>(partitions, 1, most_partitions_loaded);
    producer.records_per_million_seconds = std::min(producer.records_per_million_seconds, most);
  }
  return scenario;
}

scenario::Scenario with_faults_of(const scenario::Scenario& own, const PartitionClass& weak,
                                  const scenario::Scenario& finding) {
  scenario::Scenario whole = with_light_logs(cluster::with_placement(without_faults(own)));
  whole.duration = std::max(whole.duration, weak.from + finding.duration);
  for (scenario::Step step : finding.timeline) {
    if (step.at) *step.at += weak.from;
    if (auto* elect = std::get_if<scenario::Elect>(&step.action)) elect->partition = weak.example;
    whole.timeline.push_back(std::move(step));
  }
  return whole;
}

scenario::Scenario with_writers_of(scenario::Scenario whole, const PartitionClass& weak) {
  for (scenario::Producer writer : weak.representative.producers) {
    writer.name = unused_name(whole, writer.name);
    writer.from = weak.from;
    writer.keys.reset();
    writer.tombstone_every.reset();
    for (auto& [key, value] : writer.config) {
      if (key == keys::transactional_id) value = writer.name;
    }
    writer.partition = weak.example.index;
    whole.producers.push_back(std::move(writer));
  }
  return whole;
}

}  // namespace

std::vector<scenario::Producer> add_missing_writers(scenario::Scenario& scenario) {
  std::vector<scenario::Producer> added;
  for (const SiteId site : scenario.sites()) {
    if (auto writer = writer_for(scenario, site))
      added.push_back(scenario.producers.emplace_back(std::move(*writer)));
  }
  return added;
}

bool has_something_to_lose(const scenario::Scenario& scenario) {
  return !scenario.topics.empty() || !scenario.producers.empty();
}

AddedClients start_from(Plan& plan, const scenario::Scenario& given) {
  scenario::Scenario& scenario = plan.scenario.emplace(without_expectations(given));
  plan.goal.one_zone = true;
  // Of the user's own topics alone. What crosses clusters shows on no partition by itself.
  if (!scenario.names_clusters()) plan.classes = classes_of(without_faults(scenario));
  AddedClients added = add_missing_clients(scenario);
  if (!scenario.timeline.empty() || plan.classes.empty()) plan.whole = with_light_load(scenario);
  return added;
}

bool confirm(const Plan& plan, const Discovery& found, const ShouldStop& should_stop) {
  const PartitionClass& weak = plan.classes.at(found.partition_class.value());
  const scenario::Scenario attacked = with_faults_of(*plan.scenario, weak, found.scenario);
  for (int timing = 0; timing < timings_to_confirm; ++timing) {
    // Its own producers may never write that partition.
    for (const scenario::Scenario& each : {attacked, with_writers_of(attacked, weak)}) {
      if (has_errors(validate(each))) continue;
      Stoppable listener{should_stop};
      if (shows(cluster::Simulation{cluster::with_timing(each, timing)}.finish(&listener),
                found.symptom, plan.goal))
        return true;
    }
  }
  return false;
}

bool has_own_faults(const scenario::Scenario& scenario) {
  for (std::size_t index = 0; index < scenario.timeline.size(); ++index) {
    if (!builds_the_cluster(scenario.timeline, index)) return true;
  }
  return false;
}

scenario::Scenario without_faults(scenario::Scenario scenario) {
  for (std::size_t index = 0; index < scenario.timeline.size();) {
    if (builds_the_cluster(scenario.timeline, index)) {
      ++index;
    } else {
      erase_step(scenario, index);
    }
  }
  return scenario;
}

}  // namespace highwater::explore
