#include "explore/check/outage_trials.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "explore/fuzz/representative.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "run/layout.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/inventory.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;

// Long enough for a mirror that cannot keep up to fall well behind.
constexpr Duration least_warm_up = 60s;
constexpr Duration most_warm_up = 30min;
// For a group to form, and to find records.
constexpr Duration group_warm_up = 15s;
constexpr Duration groups_behind_by = 5s;
constexpr Duration time_to_decide = 5s;
constexpr Duration time_to_recover = 30s;

// What part each topic plays among the clusters.
class TopicRoles {
 public:
  enum class Role : std::uint8_t {
    written,
    copy,
    standby,  // for producers that fail over: it has the name of a topic that is mirrored there
    internal,
  };

  explicit TopicRoles(const Scenario& scenario) : inventory_(scenario) {
    for (const scenario::Producer& each : scenario.producers)
      written_.insert(each.topics.begin(), each.topics.end());
    for (const scenario::Flow& flow : inventory_.flows) {
      for (const auto& [source, remote] : flow.copies) {
        sources_[remote] = source;
        mirrored_.insert(source);
        twins_.insert(scenario::qualified(flow.to, scenario::bare_name(source)));
      }
    }
  }

  [[nodiscard]] const scenario::Inventory& inventory() const { return inventory_; }
  [[nodiscard]] bool has_producer(const std::string& topic) const {
    return written_.contains(topic);
  }

  [[nodiscard]] Role role_of(const std::string& topic) const {
    if (has_producer(topic)) return Role::written;
    if (scenario::bare_name(topic).starts_with("__") || inventory_.is_bookkeeping(topic))
      return Role::internal;
    if (is_copy(topic)) return Role::copy;
    return twins_.contains(topic) && !mirrored_.contains(topic) ? Role::standby : Role::written;
  }

  // Of those that the scenario declares, or that its steps or clients create.
  [[nodiscard]] std::set<std::string> topics_that_are(Role role) const {
    std::set<std::string> topics;
    for (const scenario::Inventory::Mention& each : inventory_.mentions) {
      if (each.by == scenario::Inventory::Mention::By::scenario && each.partitions > 0 &&
          role_of(each.topic) == role)
        topics.insert(each.topic);
    }
    return topics;
  }

 private:
  // Mirrors that keep names can copy in a circle, in which no topic is the original.
  [[nodiscard]] bool is_copy(const std::string& topic) const {
    auto source = sources_.find(topic);
    if (source == sources_.end()) return false;
    for (std::size_t hops = 0; source != sources_.end() && hops < inventory_.flows.size(); ++hops) {
      if (source->second == topic) return false;
      source = sources_.find(source->second);
    }
    return true;
  }

  scenario::Inventory inventory_;
  std::set<std::string> written_;
  std::map<std::string, std::string> sources_;  // by their copies
  std::set<std::string> mirrored_;
  std::set<std::string> twins_;
};

// One for each cluster.
void add_writers(const std::set<std::string>& topics, std::int64_t most_loaded,
                 Scenario& scenario) {
  for (const SiteId site : scenario.sites()) {
    scenario::Producer writer;
    writer.cluster = scenario.at(site).name;
    writer.name = explore::unused_name(scenario, *writer.cluster + "-writer");
    std::ranges::copy_if(topics, std::back_inserter(writer.topics), [&](const std::string& topic) {
      return scenario::cluster_in(topic) == writer.cluster;
    });
    writer.records_per_million_seconds =
        explore::light_rate * std::min<std::int64_t>(std::ssize(writer.topics), most_loaded);
    if (!writer.topics.empty()) scenario.producers.push_back(std::move(writer));
  }
}

// Topics that steps or clients would create are there from the start.
void declare_later_topics(const scenario::Inventory& inventory, Scenario& scenario) {
  std::set<std::string> known;
  for (const scenario::Topic& topic : scenario.topics) known.insert(topic.name);
  for (const scenario::Inventory::Mention& each : inventory.mentions) {
    if (each.by != scenario::Inventory::Mention::By::scenario || each.partitions == 0 ||
        scenario::bare_name(each.topic) == offsets_topic_name || !known.insert(each.topic).second)
      continue;
    const auto brokers = scenario.at(scenario::site_of(scenario, each.topic)).brokers.size();
    scenario.topics.push_back(
        {each.topic, scenario::Spread{each.partitions, static_cast<std::int32_t>(
                                                           std::min<std::size_t>(brokers, 3))}});
  }
}

// Every client works throughout, and every topic that could lose something is written.
Scenario in_steady_state(Scenario scenario) {
  constexpr std::int64_t most_topics_loaded = 40;
  const TopicRoles roles{scenario};
  declare_later_topics(roles.inventory(), scenario);
  scenario.timeline.clear();
  const auto keep_working = [](scenario::Client& client) {
    client.from = {};
    client.bootstrap.clear();
  };
  std::ranges::for_each(scenario.consumers, keep_working);
  for (scenario::Producer& producer : scenario.producers) {
    keep_working(producer);
    producer.until.reset();
    producer.records.reset();
    producer.records_per_million_seconds =
        std::max(producer.records_per_million_seconds, explore::light_rate);
  }
  std::set<std::string> unwritten = roles.topics_that_are(TopicRoles::Role::written);
  std::erase_if(unwritten, [&](const std::string& topic) { return roles.has_producer(topic); });
  add_writers(unwritten, most_topics_loaded, scenario);
  return with_copies_placed(std::move(scenario));
}

// The bare names of one topic of each kind that each group reads.
std::set<std::string_view> originals_for_groups(const Scenario& steady, const TopicRoles& roles,
                                                SiteId to) {
  const scenario::Inventory& inventory = roles.inventory();
  std::map<std::string_view, std::multiset<TopicRoles::Role>> kin_there;
  for (const scenario::Topic& topic : steady.topics) {
    if (scenario::site_of(steady, topic.name) == to)
      kin_there[inventory.original_of(topic.name)].insert(roles.role_of(topic.name));
  }
  std::set<std::tuple<std::string, TopicRoles::Role, std::multiset<TopicRoles::Role>>> kinds;
  std::set<std::string_view> originals;
  for (const scenario::Consumer& consumer : steady.consumers) {
    for (const std::string& topic : consumer.topics) {
      const std::string_view original = inventory.original_of(topic);
      if (group_of(consumer) &&
          kinds.emplace(qualified_group_of(consumer), roles.role_of(topic), kin_there[original])
              .second)
        originals.insert(original);
    }
  }
  return originals;
}

Scenario reduced_to_groups(const Scenario& steady, SiteId to) {
  const TopicRoles roles{steady};
  const std::set<std::string_view> originals = originals_for_groups(steady, roles, to);
  const auto is_dropped = [&](const std::string& topic) {
    return roles.role_of(topic) != TopicRoles::Role::internal &&
           !originals.contains(roles.inventory().original_of(topic));
  };
  Scenario small = steady;
  std::erase_if(small.topics, [&](const scenario::Topic& topic) { return is_dropped(topic.name); });
  for (scenario::Topic& topic : small.topics) std::get<Assignment>(topic.layout).resize(1);
  for (scenario::Consumer& consumer : small.consumers) {
    std::erase_if(consumer.topics, is_dropped);
    consumer.processing_time = std::min<Duration>(consumer.processing_time, 10ms);
  }
  std::erase_if(small.consumers, [](const scenario::Consumer& each) {
    return !group_of(each) || each.topics.empty();
  });
  std::set<std::string> written = roles.topics_that_are(TopicRoles::Role::written);
  std::erase_if(written, is_dropped);
  small.producers.clear();
  add_writers(written, std::ssize(written), small);
  // A rack of clients alone may have gone with them.
  for (const scenario::Producer& each : steady.producers) {
    std::erase_if(small.links, [&](const scenario::Link& link) {
      const auto& brokers = steady.at(site_of(steady, each)).brokers;
      return each.rack && contains(link.between, scenario::qualified(*each.cluster, *each.rack)) &&
             std::ranges::count(brokers, each.rack, &scenario::Server::rack) == 0;
    });
  }
  return small;
}

// The members of each group that begins there.
std::map<std::string, scenario::Selectors> groups_on(const Scenario& scenario, SiteId site) {
  std::map<std::string, scenario::Selectors> groups;
  for (const scenario::Consumer& each : scenario.consumers) {
    if (group_of(each) && site_of(scenario, each) == site)
      groups[qualified_group_of(each)].push_back(
          {.kind = scenario::Selector::Kind::client, .name = each.name});
  }
  return groups;
}

// Each producer and each group moves by a step of its own, and so has an account of its own.
OutageTrial with_outage(OutageTrial trial, SiteId lost) {
  using enum scenario::Selector::Kind;
  Scenario& scenario = trial.scenario;
  std::vector<scenario::Selectors> movers;
  for (const scenario::Producer& each : scenario.producers) {
    if (site_of(scenario, each) == lost) movers.push_back({{.kind = client, .name = each.name}});
  }
  for (const auto& [group, members] : groups_on(scenario, lost)) {
    movers.push_back(members);
    if (trial.is_for_groups)
      scenario.timeline.push_back(
          {.at = trial.at - groups_behind_by, .action = scenario::Stop{members}});
  }
  // The cluster comes back when the run settles. What it then has of its own is beside the point.
  const scenario::Selector everything{.kind = site, .cluster = scenario.at(lost).name};
  scenario.timeline.push_back(
      {.at = trial.at, .action = scenario::PowerOff{{everything}, {scenario::Lose::Kind::none}}});
  for (const scenario::Selectors& nodes : movers)
    scenario.timeline.push_back({.at = trial.at + time_to_decide,
                                 .action = scenario::FailOver{nodes, scenario.at(trial.to).name}});
  scenario.duration = trial.at + time_to_decide + time_to_recover;
  return trial;
}

bool is_syncing(const MirrorSettings& settings) {
  return settings.emits_offset_syncs &&
         std::max(settings.every.emit_checkpoints, settings.every.sync_group_offsets) < forever;
}

struct Rhythm {
  Duration first_offsets{};  // by then the groups' offsets have reached the other cluster
  Duration period = 1s;      // in which they do so again
};

Rhythm rhythm_of(const Scenario& scenario, SiteId lost) {
  Rhythm rhythm;
  Duration commits{};
  const Scenario servers = servers_of(scenario, lost);
  for (const scenario::Consumer& each : scenario.consumers) {
    if (group_of(each) && site_of(scenario, each) == lost)
      commits =
          std::max(commits, group_warm_up + settings_of(servers, each).group.auto_commit_interval);
  }
  for (const scenario::Flow& flow : flows_of(scenario)) {
    if (flow.source != lost || !is_syncing(flow.settings) || commits == Duration{}) continue;
    const MirrorIntervals& every = flow.settings.every;
    rhythm.period = std::max(rhythm.period, every.sync_group_offsets);
    rhythm.first_offsets =
        std::max(rhythm.first_offsets, commits + every.emit_checkpoints + every.sync_group_offsets);
  }
  return rhythm;
}

// The last is just before the offsets are synced once more, when they are oldest.
std::array<Duration, 3> moments_of_outage(const Rhythm& rhythm, Duration max_lag) {
  const Duration period = std::min(rhythm.period, most_warm_up);
  const Duration first =
      std::max({least_warm_up, 3 * max_lag, std::min(rhythm.first_offsets, most_warm_up)});
  return {first + 13ms, first + period / 2 + 157ms, (first / period + 1) * period - 211ms};
}

// Empty if the producers of each mirrored topic find one of its name.
std::string missing_twin_in(const Scenario& scenario) {
  const TopicRoles roles{scenario};
  for (const scenario::Flow& flow : roles.inventory().flows) {
    for (const scenario::Flow::Copy& copy : flow.copies) {
      std::string twin = scenario::qualified(flow.to, scenario::bare_name(copy.source));
      if (roles.role_of(copy.source) == TopicRoles::Role::written && twin != copy.remote &&
          std::ranges::count(scenario.topics, twin, &scenario::Topic::name) == 0)
        return twin;
    }
  }
  return "";
}

}  // namespace

Scenario with_copies_placed(Scenario scenario) {
  const std::size_t known = scenario.topics.size();
  scenario = cluster::with_placement(std::move(scenario));
  if (scenario.mirrors.empty()) return scenario;
  const scenario::Inventory inventory{scenario};
  for (scenario::Topic& topic : std::span{scenario.topics}.subspan(known)) {
    if (inventory.is_bookkeeping(topic.name))
      scenario::erase_keys(topic.config, {{keys::cleanup_policy, ""}});
  }
  return scenario;
}

std::vector<SiteId> destinations_of(const Scenario& scenario, SiteId lost) {
  std::vector<SiteId> sites;
  for (const scenario::Flow& flow : flows_of(scenario)) {
    if (flow.source == lost) sites.push_back(flow.target);
  }
  if (sites.empty()) sites.push_back(lost == SiteId{} ? next(lost) : SiteId{});
  return sites;
}

std::vector<std::string> topics_at_stake(const Scenario& scenario, SiteId lost) {
  std::vector<std::string> topics;
  for (const std::string& topic : TopicRoles{scenario}.topics_that_are(TopicRoles::Role::written)) {
    if (scenario::site_of(scenario, topic) == lost) topics.push_back(topic);
  }
  return topics;
}

std::vector<OutageTrial> outage_trials(const Scenario& scenario, SiteId lost, Duration max_lag) {
  const bool has_groups = !groups_on(scenario, lost).empty();
  if (!has_groups && topics_at_stake(scenario, lost).empty()) return {};
  const Scenario steady = in_steady_state(scenario);
  const std::array<Duration, 3> moments = moments_of_outage(rhythm_of(steady, lost), max_lag);
  std::vector<OutageTrial> trials;
  for (const SiteId to : destinations_of(steady, lost)) {
    for (const Duration at : moments) trials.push_back(with_outage({steady, to, at}, lost));
    if (has_groups)
      trials.push_back(with_outage({reduced_to_groups(steady, to), to, moments[0], true}, lost));
  }
  return trials;
}

std::vector<std::string> assumptions_of_outages(const Scenario& scenario) {
  std::vector<std::string> assumed{
      "in a cluster-outage the mirrors and links are healthy until then, and each producer and "
      "group is started anew on the other cluster 5s later. A group reads all that has the same "
      "origin there, and looks up no checkpoints by itself"};
  const std::set<std::string> standby =
      TopicRoles{scenario}.topics_that_are(TopicRoles::Role::standby);
  if (!standby.empty())
    assumed.push_back("a topic such as " + *standby.begin() +
                      ", which has no producer and the name of one that is mirrored there, is "
                      "empty until a fail-over");
  if (const std::string twin = missing_twin_in(scenario); !twin.empty())
    assumed.push_back("a topic such as " + twin +
                      " is left to automatic creation after a fail-over, and is not checked");
  if (std::ranges::none_of(scenario.consumers,
                           [](const auto& each) { return group_of(each).has_value(); }))
    assumed.emplace_back("nothing shows a consumer group, so no group's fail-over is checked");
  if (!scenario.timeline.empty() ||
      in_steady_state(scenario).topics.size() > scenario.topics.size())
    assumed.emplace_back(
        "cluster-outage is played without the scenario's steps, and with every topic there from "
        "the start. The copy of a topic that comes later is not checked");
  for (const SiteId site : scenario.sites()) {
    if (rhythm_of(scenario, site).first_offsets > most_warm_up)
      assumed.push_back(
          scenario.at(site).name +
          " is lost after 30m, when its groups' offsets may not have been synced yet");
  }
  return assumed;
}

std::string qualified_group_of(const scenario::Consumer& consumer) {
  const auto group = group_of(consumer);
  return group ? scenario::qualified(consumer.cluster.value_or(""), *group) : "";
}

bool syncs_offsets(const Scenario& scenario, const std::string& group, SiteId to) {
  return std::ranges::any_of(flows_of(scenario), [&](const scenario::Flow& flow) {
    return flow.from == scenario::cluster_in(group) && flow.target == to &&
           is_syncing(flow.settings) &&
           flow.settings.groups.passes(std::string{scenario::bare_name(group)});
  });
}

}  // namespace highwater::check
