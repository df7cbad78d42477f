#include "scenario/import/mirrors/mirror_facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/words.hpp"
#include "kafka/config/mirror_settings.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/passages.hpp"
#include "scenario/import/settings_filter.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

std::map<std::string, std::string> values_in(const Settings& settings) {
  std::map<std::string, std::string> values;
  for (const Setting& each : settings) values[each.key] = each.value;
  return values;
}

void add_addresses(std::string_view list, std::string_view home, MirroredCluster& cluster) {
  for (std::string_view address : split(list, ", \t")) {
    if (const std::size_t scheme = address.find("://"); scheme != std::string_view::npos)
      address.remove_prefix(scheme + 3);
    if (has_placeholder(address) || !mentions(address, ":")) continue;
    cluster.addresses.emplace(address);
    const std::string_view host = address.substr(0, address.rfind(':'));
    cluster.hosts.insert(mentions(host, ".") || home.empty() ? std::string{host}
                                                             : fmt::format("{}.{}", host, home));
  }
}

}  // namespace

MirrorPart part_that_reads(std::string_view key) {
  if (is_listed(key,
                "offset.flush.interval.ms offset.flush.timeout.ms session.timeout.ms "
                "heartbeat.interval.ms offset.storage.replication.factor "
                "exactly.once.source.support"))
    return MirrorPart::worker;
  if (mirror_key(key) == nullptr &&
      !is_listed(key,
                 "topic.filter.class group.filter.class config.property.filter.class transforms "
                 "source.cluster.alias transaction.boundary"))
    return MirrorPart::none;
  if (is_listed(key, "emit.heartbeats. heartbeats.")) return MirrorPart::heartbeats;
  return is_listed(key,
                   "groups groups. group. emit.checkpoints. sync.group.offsets. refresh.groups. "
                   "checkpoints.")
             ? MirrorPart::checkpoints
             : MirrorPart::source;
}

bool is_mirror_clients_key(std::string_view key) {
  for (const std::string_view prefix :
       split("source. target. producer. consumer. override.", " ")) {
    if (key.starts_with(prefix)) key.remove_prefix(prefix.size());
  }
  return key != "group.id" && (modelled_key(Scope::producer, key) != nullptr ||
                               modelled_key(Scope::consumer, key) != nullptr);
}

void append_as(Settings& settings, std::string_view prefix, Settings more) {
  for (Setting& each : more) each.key.insert(0, prefix);
  append(settings, more);
}

Setting MirrorFacts::filled_in(Setting setting) const {
  unknowns_->fill_in(setting);
  return setting;
}

bool MirrorFacts::add_cluster(const Setting& alias, const Setting& addresses,
                              std::string_view home) {
  constexpr std::size_t longest_alias = 50;
  if (why_invalid_topic(alias.value) || mentions(alias.value, ".") ||
      alias.value.size() > longest_alias) {
    remarks_->error(alias.where, has_placeholder(alias.value)
                                     ? demand_for(alias)
                                     : alias.key +
                                           " must name each cluster with up to 50 letters, "
                                           "digits, - and _");
    return false;
  }
  auto cluster = std::ranges::find(clusters_, alias.value, &MirroredCluster::alias);
  if (cluster == clusters_.end()) cluster = clusters_.insert(cluster, {alias.value});
  add_addresses(filled_in(addresses).value, home, *cluster);
  return true;
}

// Each machine of one MirrorMaker may have a copy of its file.
void MirrorFacts::add_flow(MirrorFlow flow) {
  const auto known = std::ranges::find_if(
      flows_, [&](const MirrorFlow& each) { return each.from == flow.from && each.to == flow.to; });
  if (flow.from == flow.to) {
    remarks_->error(flow.where, "this mirrors a cluster to itself, which is not simulated");
  } else if (known == flows_.end()) {
    flows_.push_back(std::move(flow));
  } else if (values_in(known->settings) != values_in(flow.settings)) {
    remarks_->error(flow.where,
                    fmt::format("this is a second mirror from {} to {}, with other settings than "
                                "at {}:{}; give one at a time",
                                flow.from, flow.to, known->where.file, known->where.line));
  }
}

void MirrorFacts::set_aside(std::string_view key, const Where& where) {
  if (looks_like_key(key) || is_listed(key, "name listeners")) {
    without_effect_.emplace(key);
  } else {
    remarks_->warn(where, "cannot read this line, so it is left out");
  }
}

void MirrorFacts::conclude(const Where& where) {
  if (flows_.empty()) {
    if (!remarks_->has_errors())
      remarks_->warn(where,
                     "no flow is enabled, so MirrorMaker is left out. A flow needs "
                     "SOURCE->TARGET.enabled=true, or with Strimzi a sourceConnector that runs");
    return;
  }
  std::erase_if(clusters_, [&](const MirroredCluster& cluster) {
    const bool is_unused = std::ranges::none_of(flows_, [&](const MirrorFlow& flow) {
      return flow.from == cluster.alias || flow.to == cluster.alias;
    });
    if (is_unused) remarks_->ignored(where, cluster.alias + ", which no enabled flow uses");
    return is_unused;
  });
  if (std::ssize(clusters_) > scenario::limits::clusters.most)
    remarks_->error(where, "this " + scenario::limits::clusters.exceeded());
  for (auto one = clusters_.begin(); one != clusters_.end(); ++one) {
    for (auto other = clusters_.begin(); other != one; ++other) {
      if (!one->addresses.empty() && one->addresses == other->addresses &&
          one->hosts == other->hosts)
        remarks_->error(where, fmt::format("{} and {} have the same bootstrap servers, so they are "
                                           "one cluster, which a scenario cannot give two names",
                                           other->alias, one->alias));
    }
  }
  if (!without_effect_.empty())
    remarks_->ignored({}, fmt::format("MirrorMaker settings that change nothing in this "
                                      "simulation: {}",
                                      fmt::join(without_effect_, ", ")));
}

}  // namespace highwater::importer
