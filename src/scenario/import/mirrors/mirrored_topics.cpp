#include "scenario/import/mirrors/mirrored_topics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"
#include "kafka/config/mirror_settings.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

struct MirrorEnds {
  const scenario::Mirror* mirror;
  Draft* source;
  Draft* target;
  MirrorSettings settings;
};

std::set<std::string> topics_shown_by(const ClusterFacts& facts) {
  std::set<std::string> names;
  for (const auto& [name, topic] : facts.topics) names.insert(name);
  for (const auto& [name, topic] : facts.declared_topics) names.insert(name);
  for (const auto& [name, settings] : facts.topic_settings) names.insert(name);
  return names;
}

// The simulated mirror makes those that it needs.
void drop_own_topics(const ReplicationPolicy& policy, Draft& cluster) {
  std::vector<std::string> dropped;
  for (const std::string& name : topics_shown_by(cluster.facts)) {
    const bool is_own = policy.is_heartbeats(name) || name.starts_with("mirrormaker2-cluster-") ||
                        (name.starts_with("mm2-") && name.ends_with("internal")) ||
                        name.ends_with(policy.checkpoints_topic(""));
    if (!is_own) continue;
    dropped.push_back(name);
    cluster.facts.topics.erase(name);
    cluster.facts.declared_topics.erase(name);
    cluster.facts.topic_settings.erase(name);
  }
  if (!dropped.empty())
    cluster.remarks.ignored({}, "MirrorMaker's own topics: " + some_of(dropped));
}

// "orders-.*" gives "orders-example".
std::string name_like(std::string_view pattern) {
  std::string name{trimmed(pattern)};
  for (const char* anything : {".*", ".+"}) {
    for (std::size_t at = name.find(anything); at != std::string::npos; at = name.find(anything))
      name.replace(at, 2, "example");
  }
  std::erase_if(name, [](char letter) { return contains(std::string_view{"\\^$"}, letter); });
  return name;
}

// The mirror's patterns are all that is known of its source's topics.
std::vector<std::string> topics_named_by(const MirrorEnds& ends) {
  std::vector<std::string> names;
  for (const std::string_view pattern :
       split(scenario::value_in(ends.mirror->config, "topics").value_or(".*"), ",|()")) {
    const std::string name = name_like(pattern);
    if (!why_invalid_topic(name) && ends.settings.copies(name, ends.mirror->to) &&
        !ends.settings.policy.is_heartbeats(name))
      names.push_back(name);
  }
  return names.empty() ? std::vector<std::string>{"example"} : names;
}

void invent_source_topics(std::span<const MirrorEnds> all) {
  std::set<const Draft*> without_topics;
  for (const MirrorEnds& ends : all) {
    if (topics_shown_by(ends.source->facts).empty()) without_topics.insert(ends.source);
  }
  for (const MirrorEnds& ends : all) {
    if (!without_topics.contains(ends.source)) continue;
    const std::vector<std::string> names = topics_named_by(ends);
    for (const std::string& name : names) ends.source->facts.add_used_topic(name, {});
    ends.source->remarks.assumed(fmt::format(
        "no file shows a topic, so there is {}, after the mirror's topics. A topic that "
        "is not mirrored cannot be seen",
        some_of(names)));
  }
}

void mark_target(const MirrorEnds& ends, bool is_also_source) {
  ClusterFacts& target = ends.target->facts;
  const std::set<std::string> there = topics_shown_by(target);
  std::vector<std::string> waiting;
  for (const std::string& name : topics_shown_by(ends.source->facts)) {
    if (!ends.settings.copies(name, ends.mirror->to)) continue;
    const std::string copy = ends.settings.policy.remote_topic(ends.mirror->from, name);
    target.unwritten.insert(copy);
    if (is_also_source || copy == name || !there.contains(name)) continue;
    target.unwritten.insert(name);
    waiting.push_back(name);
  }
  if (!waiting.empty())
    ends.target->remarks.assumed(
        fmt::format("nothing writes to {} until a fail-over", some_of(waiting)));
  target.is_only_target = !is_also_source && target.producers.empty() && target.consumers.empty();
  // The mirror has committed their offsets. A consumer in one would keep it from doing so.
  std::erase_if(target.groups, [&](const auto& group) {
    return group.second.members.empty() && ends.source->facts.groups.contains(group.first) &&
           ends.settings.every.sync_group_offsets < forever;
  });
}

}  // namespace

void sort_out_topics(std::span<const scenario::Mirror> mirrors, std::span<Draft> clusters) {
  const auto named = [&](const std::string& alias) {
    return &*std::ranges::find_if(clusters,
                                  [&](const Draft& each) { return each.facts.alias == alias; });
  };
  std::vector<MirrorEnds> all;
  for (const scenario::Mirror& mirror : mirrors) {
    Draft* target = named(mirror.to);
    const MirrorEnds& ends = all.emplace_back(
        MirrorEnds{&mirror, named(mirror.from), target,
                   mirror_settings(mirror.kafka.value_or(target->scenario.kafka), mirror.config)});
    drop_own_topics(ends.settings.policy, *ends.source);
    drop_own_topics(ends.settings.policy, *ends.target);
  }
  invent_source_topics(all);
  for (const MirrorEnds& ends : all)
    mark_target(ends, std::ranges::count(all, ends.target, &MirrorEnds::source) > 0);
}

}  // namespace highwater::importer
