#include "run/variations.hpp"

#include <algorithm>

#include "run/layout.hpp"
#include "scenario/settings.hpp"

namespace highwater::cluster {
namespace {

// Races have windows of every size, so each power of two from 1 µs to 131 ms is as likely.
void nudge(Duration& time, sim::Random& random) {
  const Duration most{std::int64_t{1} << random.below(std::int64_t{18})};
  if (time > most) time += random.between(-most, most);
}

template <class Client>
void take_from(std::vector<Client>& clients, const std::string& topic) {
  for (Client& client : clients) std::erase(client.topics, topic);
  std::erase_if(clients, [](const Client& client) { return client.topics.empty(); });
}

}  // namespace

std::vector<Fix> missing_fixes(const scenario::Scenario& scenario) {
  const Rules rules = rules_of(scenario);
  std::vector<Fix> missing;
  for (const FixInfo& fix : all_fixes()) {
    if (fix.value != Fix::proposed && !rules.has(fix.value) &&
        fix.only_in.value_or(rules.mode) == rules.mode)
      missing.push_back(fix.value);
  }
  return missing;
}

scenario::Scenario with_fixes(scenario::Scenario scenario, std::span<const Fix> fixes) {
  std::vector<Fix> missing = missing_fixes(scenario);
  std::erase_if(missing, [&](Fix each) {
    return std::ranges::any_of(
        fixes, [&](Fix fix) { return fix == each || info_of(fix).builds_on == each; });
  });
  scenario.with.clear();
  for (const FixInfo& fix : all_fixes()) {
    if (!contains(missing, fix.value)) scenario.with.push_back(fix.value);
  }
  scenario.without = std::move(missing);
  return scenario;
}

scenario::Scenario with_timing(scenario::Scenario scenario, int timing) {
  if (timing == 0) return scenario;
  scenario = with_placement(std::move(scenario));
  sim::Random random =
      sim::Random{scenario.seed}.stream("timing").stream(static_cast<std::uint64_t>(timing));
  if (timing % 2 == 1) {
    scenario.seed = random.next();
    return scenario;
  }
  for (scenario::Step& step : scenario.timeline) {
    if (step.at) nudge(*step.at, random);
    if (step.at) step.at = std::min(*step.at, scenario.duration);
    if (step.lasts) nudge(*step.lasts, random);
  }
  return scenario;
}

void take_from_clients(scenario::Scenario& scenario, const std::string& topic) {
  take_from(scenario.producers, topic);
  take_from(scenario.consumers, topic);
}

scenario::Scenario with_only_topic(scenario::Scenario scenario, const std::string& topic) {
  scenario = with_placement(std::move(scenario));
  const auto is_read = [&](const std::string& name) {
    return std::ranges::any_of(scenario.consumers, [&](const scenario::Consumer& consumer) {
      return contains(consumer.topics, name);
    });
  };
  std::erase_if(scenario.topics, [&](const scenario::Topic& each) {
    if (each.name == topic || each.name == offsets_topic_name ||
        (topic == offsets_topic_name && is_read(each.name)))
      return false;
    take_from_clients(scenario, each.name);
    return true;
  });
  return scenario;
}

}  // namespace highwater::cluster
