#include "explore/check/mirror_remedy.hpp"

#include <algorithm>

#include "explore/check/outage_trials.hpp"
#include "explore/fuzz/representative.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/flow.hpp"
#include "scenario/sites.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;

// Under its present name or its older one.
std::string mirror_value(const Config& config, std::string_view name) {
  const MirrorKey* key = mirror_key(name);
  const auto entry = std::ranges::find_if(
      config, [&](const ConfigEntry& each) { return mirror_key(each.key) == key; });
  return entry != config.end() ? entry->value : std::string{key->default_value};
}

void set_mirror_value(Config& config, const std::string& name, const std::string& value) {
  if (mirror_value(config, name) == value) return;
  std::erase_if(config,
                [&](const ConfigEntry& each) { return mirror_key(each.key) == mirror_key(name); });
  config.push_back({name, value});
}

// A backslash would have to be doubled in a properties file, and not in YAML.
std::string pattern_for(std::string_view name) {
  std::string pattern;
  for (const char letter : name) {
    if (contains(std::string_view{".$|()*+?{}"}, letter)) {
      pattern.append({'[', letter, ']'});
    } else {
      pattern += contains(std::string_view{",[]\\^"}, letter) ? '.' : letter;
    }
  }
  return pattern;
}

void add_pattern(std::string& list, std::string_view pattern) {
  list.append(list.empty() ? "" : ", ").append(trimmed(pattern));
}

// `filter` is "topics" or "groups".
void let_through(Config& config, const std::string& filter, const std::set<std::string>& names) {
  std::string included = mirror_value(config, filter);
  std::string excluded = mirror_value(config, filter + ".exclude");
  const NameFilter was_included{included, ""};
  const NameFilter was_kept{".*", excluded};
  for (const std::string& whole : names) {
    const std::string name{scenario::bare_name(whole)};
    if (!was_included.passes(name)) add_pattern(included, pattern_for(name));
    if (was_kept.passes(name)) continue;
    const std::string before = std::exchange(excluded, {});
    for (const std::string_view pattern : split(before, ",")) {
      if (!NameFilter{pattern, ""}.passes(name)) add_pattern(excluded, pattern);
    }
  }
  set_mirror_value(config, filter, included);
  set_mirror_value(config, filter + ".exclude", excluded);
}

scenario::Mirror new_mirror(const Scenario& scenario, SiteId from, SiteId to) {
  const auto factor = std::min<std::size_t>(scenario.at(to).brokers.size(), 3);
  scenario::Mirror mirror{
      .from = scenario.at(from).name,
      .to = scenario.at(to).name,
      .config = {{"topics", ""}, {"replication.factor", std::to_string(factor)}}};
  mirror.name = explore::unused_name(scenario, mirror.from + "-to-" + mirror.to);
  return mirror;
}

void copy_topics_of(const MirrorChange& change, Scenario& scenario) {
  const SiteId to = destinations_of(scenario, change.site).front();
  auto mirror =
      std::ranges::find(scenario.mirrors, scenario.at(change.site).name, &scenario::Mirror::from);
  if (mirror == scenario.mirrors.end())
    mirror = scenario.mirrors.insert(mirror, new_mirror(scenario, change.site, to));
  let_through(mirror->config, "topics", change.topics);
}

// With one request in flight, a partition gets one batch across in each round trip.
void enlarge_batches(const MirrorChange& change, Scenario& scenario) {
  for (const scenario::Flow& flow : flows_of(scenario)) {
    const auto is_copied = [&](const std::string& topic) {
      return flow.remote_of(topic).has_value();
    };
    if (std::ranges::none_of(change.topics, is_copied)) continue;
    scenario::put_entries(scenario.mirrors[flow.mirror].config,
                          {{"producer.override.batch.size", "500000"}});
  }
}

void sync_offsets_of(const MirrorChange& change, Scenario& scenario) {
  for (scenario::Mirror& mirror : scenario.mirrors) {
    if (mirror.from != scenario.at(change.site).name) continue;
    for (const char* job : {"emit.offset-syncs", "emit.checkpoints", "sync.group.offsets"})
      set_mirror_value(mirror.config, std::string{job} + ".enabled", "true");
    let_through(mirror.config, "groups", change.groups);
  }
}

void reset_to_earliest(const MirrorChange& change, Scenario& scenario) {
  for (scenario::Consumer& consumer : scenario.consumers) {
    if (change.groups.contains(qualified_group_of(consumer)))
      scenario::put_entries(consumer.config, {{keys::auto_offset_reset, "earliest"}});
  }
}

}  // namespace

void apply(const MirrorChange& change, Scenario& scenario) {
  switch (change.remedy) {
    case MirrorRemedy::copy_topics: copy_topics_of(change, scenario); break;
    case MirrorRemedy::larger_batches: enlarge_batches(change, scenario); break;
    case MirrorRemedy::sync_offsets: sync_offsets_of(change, scenario); break;
    case MirrorRemedy::start_at_earliest: reset_to_earliest(change, scenario); break;
  }
}

}  // namespace highwater::check
