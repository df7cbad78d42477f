#include "explore/fuzz/remedy.hpp"

#include <algorithm>
#include <set>

#include "explore/fuzz/config_edits.hpp"
#include "explore/fuzz/drills.hpp"
#include "kafka/config/keys.hpp"
#include "run/simulation.hpp"
#include "run/variations.hpp"
#include "scenario/settings.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

constexpr int timings_per_remedy = 6;

void put_key_in_all(auto& owners, const char* key, const char* value) {
  for (auto& owner : owners) put_entries(owner.config, {{key, value}});
}

const std::optional<std::string>& rack_of(const scenario::Cluster& cluster, BrokerId broker) {
  return std::ranges::find(cluster.brokers, broker, &scenario::Server::id)->rack;
}

// One that is no replica yet, in a rack that has none if there is such a one.
std::optional<BrokerId> spare_broker(const scenario::Cluster& cluster, const BrokerList& replicas,
                                     bool needs_own_rack) {
  std::optional<BrokerId> spare;
  for (const scenario::Server& broker : cluster.brokers) {
    if (contains(replicas, broker.id)) continue;
    if (broker.rack && std::ranges::none_of(replicas, [&](BrokerId each) {
          return rack_of(cluster, each) == broker.rack;
        }))
      return broker.id;
    if (!needs_own_rack && !spare) spare = broker.id;
  }
  return spare;
}

void for_each_partition(Scenario& scenario, auto change) {
  for (scenario::Topic& topic : scenario.topics) {
    for (BrokerList& replicas : std::get<scenario::Assignment>(topic.layout)) change(replicas);
  }
}

// It takes a new broker where there is none to spare.
void add_replicas(Scenario& scenario) {
  std::vector<scenario::Server>& brokers = scenario.cluster.brokers;
  for_each_partition(scenario, [&](BrokerList& replicas) {
    while (replicas.size() < 3) {
      if (brokers.size() == replicas.size())
        brokers.push_back({.id = next(std::ranges::max(brokers, {}, &scenario::Server::id).id),
                           .rack = brokers.back().rack});
      replicas.push_back(spare_broker(scenario.cluster, replicas, false).value());
    }
  });
}

// It does nothing to a partition for which there are too few racks.
void spread_replicas(Scenario& scenario) {
  for_each_partition(scenario, [&](BrokerList& replicas) {
    BrokerList spread = replicas;
    std::set<std::optional<std::string>> racks;
    for (BrokerId& replica : spread) {
      if (racks.insert(rack_of(scenario.cluster, replica)).second) continue;
      const std::optional<BrokerId> spare = spare_broker(scenario.cluster, spread, true);
      if (!spare) return;
      replica = *spare;
      racks.insert(rack_of(scenario.cluster, replica));
    }
    replicas = std::move(spread);
  });
}

// The first keeps its id and its rack, and so its faults.
void add_voters(scenario::Cluster& cluster) {
  std::vector<scenario::Server>& voters = cluster.dedicated();
  while (!voters.empty() && voters.size() < 3) {
    const BrokerId highest = std::ranges::max(voters, {}, &scenario::Server::id).id;
    voters.push_back({.id = next(highest), .config = voters.front().config});
  }
}

void raise_min_isr(Scenario& scenario) {
  for (scenario::Topic& topic : scenario.topics) {
    const Config& deciding = scenario::value_in(topic.config, keys::min_insync_replicas)
                                 ? topic.config
                                 : scenario.cluster.config;
    if (scenario::server_number(deciding, keys::min_insync_replicas) < 2)
      put_entries(topic.config, {{keys::min_insync_replicas, "2"}});
  }
}

void apply(Remedy remedy, Scenario& scenario) {
  switch (remedy) {
    using enum Remedy;
    case acks_all: put_key_in_all(scenario.producers, keys::acks, "all"); break;
    case clean_elections:
      put_key_in_all(scenario.topics, keys::unclean_leader_election_enable, "false");
      break;
    case idempotence: put_key_in_all(scenario.producers, keys::enable_idempotence, "true"); break;
    case commit_after_processing:
      for (scenario::Consumer& consumer : scenario.consumers) {
        if (consumer.commit == scenario::Commit::before_processing)
          consumer.commit = scenario::Commit::after_processing;
      }
      break;
    case read_from_earliest:
      put_key_in_all(scenario.consumers, keys::auto_offset_reset, "earliest");
      break;
    case min_isr: raise_min_isr(scenario); break;
    case three_replicas: add_replicas(scenario); break;
    case replicas_in_own_racks: spread_replicas(scenario); break;
    case three_voters: add_voters(scenario.cluster); break;
    case eligible_leader_replicas:
      scenario.cluster.mode = Mode::kraft;
      std::erase(scenario.without, Fix::kip_966);
      scenario.with.push_back(Fix::kip_966);
      break;
    case flush_every_write: put_key_in_all(scenario.topics, keys::flush_messages, "1"); break;
  }
}

Scenario with_remedies(Scenario scenario, const std::vector<Remedy>& remedies) {
  for (const Remedy remedy : remedies) apply(remedy, scenario);
  return scenario;
}

cluster::Result play(const Scenario& scenario, const ShouldStop& should_stop) {
  if (should_stop()) throw Cancelled{};
  Stoppable listener{should_stop};
  return cluster::Simulation{scenario}.finish(&listener);
}

// A cluster that cannot be written loses nothing either, and is no remedy.
bool is_sound(const Scenario& scenario, const audit::RecordCounts& before,
              const ShouldStop& should_stop) {
  if (has_errors(validate(scenario))) return false;
  for (int timing = 0; timing < timings_per_remedy; ++timing) {
    const cluster::Result result = play(cluster::with_timing(scenario, timing), should_stop);
    const audit::RecordCounts& after = result.records;
    const bool still_harms = before.lost + before.committed_lost == 0 &&
                             after.skipped + after.duplicated + after.reordered > 0;
    if (!result.findings.empty() || !result.settled || still_harms ||
        (before.acked > 0 && after.acked == 0))
      return false;
  }
  return true;
}

bool passes_drills(Scenario scenario, const Symptom& symptom, const Goal& goal,
                   const ShouldStop& should_stop) {
  if (!symptom.permitted_by || scenario.topics.empty()) return true;
  scenario.timeline.clear();
  scenario.duration = Scenario{}.duration;
  return std::ranges::none_of(drills_on_first_partition(scenario, false), [&](const Steps& steps) {
    scenario.timeline = steps;
    return shows(play(scenario, should_stop), symptom, goal);
  });
}

}  // namespace

std::vector<Remedy> find_remedies(const Scenario& given, const Symptom& symptom, const Goal& goal,
                                  const ShouldStop& should_stop) {
  const Scenario scenario = cluster::with_placement(given);
  const audit::RecordCounts before = play(scenario, should_stop).records;
  const auto works = [&](const std::vector<Remedy>& remedies) {
    const Scenario changed = with_remedies(scenario, remedies);
    return is_sound(changed, before, should_stop) &&
           (!goal.one_zone || passes_drills(changed, symptom, goal, should_stop));
  };
  // Each is added in turn until they are enough, and then those that did nothing are taken away.
  std::vector<Remedy> remedies;
  const bool is_enough = std::ranges::any_of(remedy_names, [&](const auto& row) {
    remedies.push_back(row.value);
    if (!has_errors(validate(with_remedies(scenario, remedies)))) return works(remedies);
    remedies.pop_back();
    return false;
  });
  if (!is_enough) return {};
  for (auto index = std::ssize(remedies) - 1; index >= 0; --index) {
    std::vector<Remedy> fewer = remedies;
    fewer.erase(fewer.begin() + index);
    if (works(fewer)) remedies = std::move(fewer);
  }
  return remedies;
}

}  // namespace highwater::explore
