#include "run/variations.hpp"

#include <algorithm>

#include "run/layout.hpp"
#include "scenario/flow.hpp"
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

// Of each cluster or mirror that the fix is for, whether it has it.
class FixUsers {
 public:
  explicit FixUsers(const scenario::Scenario& scenario) {
    for (const SiteId site : scenario.sites()) clusters_.push_back(rules_of(scenario, site));
    for (const scenario::Flow& flow : flows_of(scenario))
      mirrors_.push_back(rules_of(scenario, flow.kafka, default_mode(flow.kafka)));
  }

  [[nodiscard]] bool any(const FixInfo& fix, bool has_it) const {
    return fix.value != Fix::proposed &&
           std::ranges::any_of(is_of_mirrors(fix.value) ? mirrors_ : clusters_,
                               [&](const Rules& rules) {
                                 return fix.only_in.value_or(rules.mode) == rules.mode &&
                                        rules.has(fix.value) == has_it;
                               });
  }

 private:
  std::vector<Rules> clusters_;
  std::vector<Rules> mirrors_;
};

}  // namespace

std::vector<Fix> missing_fixes(const scenario::Scenario& scenario) {
  const FixUsers users{scenario};
  std::vector<Fix> missing;
  for (const FixInfo& fix : all_fixes()) {
    if (users.any(fix, false)) missing.push_back(fix.value);
  }
  return missing;
}

// A fix that only some of the clusters have is left to their releases.
scenario::Scenario with_fixes(scenario::Scenario scenario, std::span<const Fix> fixes) {
  const FixUsers users{scenario};
  scenario.with.clear();
  scenario.without.clear();
  for (const FixInfo& each : all_fixes()) {
    const bool is_asked_for = std::ranges::any_of(
        fixes, [&](Fix fix) { return fix == each.value || info_of(fix).builds_on == each.value; });
    if (is_asked_for || !users.any(each, false)) {
      scenario.with.push_back(each.value);
    } else if (!users.any(each, true)) {
      scenario.without.push_back(each.value);
    }
  }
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
  std::erase_if(scenario.consumers,
                [&](const scenario::Consumer& each) { return each.output == topic; });
}

scenario::Scenario with_only_topic(scenario::Scenario scenario, const std::string& topic) {
  scenario = with_placement(std::move(scenario));
  const auto is_read = [&](const std::string& name) {
    return std::ranges::any_of(scenario.consumers, [&](const scenario::Consumer& consumer) {
      return contains(consumer.topics, name);
    });
  };
  std::erase_if(scenario.topics, [&](const scenario::Topic& each) {
    if (each.name == topic || is_internal_topic(each.name) ||
        (topic == offsets_topic_name && is_read(each.name)))
      return false;
    take_from_clients(scenario, each.name);
    return true;
  });
  return scenario;
}

}  // namespace highwater::cluster
