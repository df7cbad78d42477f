// The file of a dedicated MirrorMaker 2, by the rules of Kafka's MirrorMakerConfig.
#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/mirrors/mirror_facts.hpp"
#include "scenario/import/settings_filter.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view offsets_factor_key = "offset.storage.replication.factor";

bool is_workers_key(std::string_view key) {
  return part_that_reads(key) == MirrorPart::worker;
}

bool is_connectors_key(std::string_view key) {
  return part_that_reads(key) != MirrorPart::none && !is_workers_key(key);
}

// Where MirrorMaker would heed a key that stands elsewhere.
std::string proper_place_of(std::string_view key) {
  if (is_workers_key(key)) return fmt::format("TARGET.{}", key);
  if (is_connectors_key(key)) return fmt::format("SOURCE->TARGET.{}", key);
  return "SOURCE.consumer.KEY or TARGET.producer.KEY";
}

class Mm2Reader {
 public:
  Mm2Reader(const PropertiesFile& file, MirrorFacts& facts) : file_(&file), facts_(&facts) {}

  void read() {
    if (!read_clusters()) return;
    for (const std::string& from : aliases_) {
      for (const std::string& to : aliases_) {
        if (from != to) read_flow(from, to);
      }
    }
    for (const Setting& setting : file_->settings) remark_on(setting);
  }

 private:
  [[nodiscard]] Settings under(const std::string& prefix) const {
    return settings_under(file_->settings, prefix);
  }

  bool read_clusters() {
    const Setting* given = setting_in(file_->settings, "clusters");
    if (given == nullptr || given->value.empty()) {
      facts_->remarks().error(
          file_->where, "MirrorMaker's properties need clusters, such as clusters=east, west");
      return false;
    }
    const Setting clusters = facts_->filled_in(*given);
    for (const std::string_view part : split(clusters.value, ",")) {
      if (!contains(aliases_, trimmed(part))) aliases_.emplace_back(trimmed(part));
    }
    return std::ranges::all_of(aliases_, [&](const std::string& alias) {
      const Setting* own = setting_in(file_->settings, alias + ".bootstrap.servers");
      return facts_->add_cluster({clusters.key, alias, clusters.where},
                                 own != nullptr ? *own : Setting{});
    });
  }

  // A bare `enabled` is for every flow that has a worker, which its heartbeats are enough for.
  [[nodiscard]] const Setting* switch_of(const Settings& flow) const {
    if (const Setting* own = setting_in(flow, "enabled")) return own;
    const Setting* heartbeats = setting_in(flow, "emit.heartbeats.enabled");
    if (heartbeats == nullptr) heartbeats = setting_in(file_->settings, "emit.heartbeats.enabled");
    if (heartbeats != nullptr && !equal_ignoring_case(heartbeats->value, "true")) return nullptr;
    return setting_in(file_->settings, "enabled");
  }

  void read_flow(const std::string& from, const std::string& to) {
    const std::string prefix = fmt::format("{}->{}.", from, to);
    const Settings flow = under(prefix);
    const Setting* given = switch_of(flow);
    if (given == nullptr) return;
    const Setting enabled = facts_->filled_in({prefix + "enabled", given->value, given->where});
    if (equal_ignoring_case(enabled.value, "true")) {
      facts_->add_flow({enabled.where, from, to, settings_of_flow(from, to, flow)});
    } else if (has_placeholder(enabled.value)) {
      facts_->remarks().error(enabled.where, demand_for(enabled));
    } else if (!equal_ignoring_case(enabled.value, "false")) {
      facts_->remarks().warn(enabled.where,
                             "this flow does not run, since " + must_be(enabled, "true or false"));
    }
  }

  // connectorBaseConfig and workerConfig. The later beats the earlier.
  [[nodiscard]] Settings settings_of_flow(const std::string& from, const std::string& to,
                                          const Settings& flow) const {
    Settings heeded;
    const auto take = [&](const Settings& settings, bool (*is_meant)(std::string_view)) {
      std::ranges::copy_if(settings, std::back_inserter(heeded),
                           [&](const Setting& each) { return is_meant(each.key); });
    };
    take(file_->settings, is_connectors_key);
    take(flow, is_connectors_key);
    take(under(to + "."), is_workers_key);
    take(file_->settings, [](std::string_view key) { return key == offsets_factor_key; });
    append_as(heeded, "consumer.", settings_under(flow, "consumer."));
    append_as(heeded, "consumer.", under(from + ".consumer."));
    append_as(heeded, "consumer.", settings_under(flow, "source.consumer."));
    append_as(heeded, "producer.override.", under(to + ".producer."));
    append_as(heeded, "producer.override.", settings_under(flow, "producer.override."));
    return heeded;
  }

  // None unless the key begins with that of a cluster.
  [[nodiscard]] std::optional<std::string_view> after_alias(std::string_view key,
                                                            std::string_view then) const {
    for (const std::string& alias : aliases_) {
      if (key.starts_with(alias) && key.substr(alias.size()).starts_with(then))
        return key.substr(alias.size() + then.size());
    }
    return std::nullopt;
  }

  void remark_on(const Setting& setting) const {
    const std::string_view key = setting.key;
    if (key == "clusters" || key == "enabled" || key == offsets_factor_key ||
        is_connectors_key(key))
      return;
    if (mentions(key, "->") || setting.value.starts_with("->")) {
      remark_on_flows_key(setting);
    } else if (const auto own = after_alias(key, ".")) {
      if (!is_workers_key(*own) && !is_listed(*own, "producer. consumer. bootstrap.servers"))
        remark_on_unheeded(*own, setting.where);
    } else {
      remark_on_unheeded(key, setting.where);
    }
  }

  void remark_on_flows_key(const Setting& setting) const {
    const auto target = after_alias(setting.key, "->");
    const auto key = target ? after_alias(*target, ".") : std::nullopt;
    if (!key) {
      facts_->remarks().warn(setting.where,
                             "MirrorMaker ignores this line: a flow's key is SOURCE->TARGET.KEY, "
                             "with no blanks, and with the names that clusters gives");
    } else if (!is_connectors_key(*key) &&
               !is_listed(*key, "enabled consumer. source.consumer. producer.override.")) {
      remark_on_unheeded(*key, setting.where);
    }
  }

  void remark_on_unheeded(std::string_view key, const Where& where) const {
    if (part_that_reads(key) == MirrorPart::none && !is_mirror_clients_key(key)) {
      facts_->set_aside(key, where);
      return;
    }
    facts_->remarks().warn(where, fmt::format("{} has no effect on the copying here; MirrorMaker "
                                              "takes it as {}",
                                              key, proper_place_of(key)));
  }

  const PropertiesFile* file_;
  MirrorFacts* facts_;
  std::vector<std::string> aliases_;
};

}  // namespace

void read_mm2_properties(const PropertiesFile& file, MirrorFacts& facts) {
  Mm2Reader{file, facts}.read();
}

}  // namespace highwater::importer
