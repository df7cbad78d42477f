#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/words.hpp"
#include "scenario/import/passages.hpp"
#include "scenario/import/stages.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view protocol_key = "inter.broker.protocol.version";

// Empty if no server's file has it.
std::string_view server_value(const ClusterFacts& facts, std::string_view key) {
  for (const PropertiesFile& file : facts.servers) {
    const Setting* setting = setting_in(file.settings, key);
    if (setting != nullptr && !setting->value.empty() && !setting->is_default)
      return setting->value;
  }
  return {};
}

// The address of ZooKeeper may come from elsewhere, such as --override.
bool needs_zookeeper(const Setting& setting) {
  constexpr auto unmodelled = std::to_array<std::string_view>(
      {"inter.broker.protocol.version", "broker.id.generation.enable", "reserved.broker.max.id",
       "control.plane.listener.name"});
  return !setting.is_default && !setting.value.empty() &&
         (span_of(Scope::server, setting.key).only_in == Mode::zookeeper ||
          contains(unmodelled, setting.key));
}

// A migration to KRaft leaves zookeeper.connect beside process.roles, and the other keys of
// ZooKeeper may linger for longer still.
std::optional<Mode> mode_shown_by(const ClusterFacts& facts, const Options& options) {
  if (facts.mode) return facts.mode;
  if (!server_value(facts, "process.roles").empty()) return Mode::kraft;
  if (facts.clue || !server_value(facts, "zookeeper.connect").empty()) return Mode::zookeeper;
  if (!server_value(facts, "controller.quorum.voters").empty() ||
      !server_value(facts, "controller.quorum.bootstrap.servers").empty())
    return Mode::kraft;
  const std::optional<Release> given = release_named(options.kafka.value_or(""));
  if (given && !has_mode(*given, Mode::zookeeper)) return std::nullopt;
  for (const PropertiesFile& file : facts.servers) {
    if (std::ranges::any_of(file.settings, needs_zookeeper)) return Mode::zookeeper;
  }
  return std::nullopt;
}

// Until 4.0 a broker lists its own release as that default.
std::optional<Release> release_listed_by(const ClusterFacts& facts) {
  for (const PropertiesFile& file : facts.servers) {
    const Setting* protocol = setting_in(file.settings, protocol_key);
    if (protocol != nullptr && protocol->is_default) return protocol_named(protocol->value);
  }
  return std::nullopt;
}

std::optional<Release> release_of_clients(const ClusterFacts& facts) {
  for (const auto* files : {&facts.producers, &facts.consumers}) {
    for (const ClientFile& file : *files) {
      if (file.build && file.build->is_java() && file.build->version)
        return release_named(*file.build->version);
    }
  }
  return std::nullopt;
}

Release guess_release(const ClusterFacts& facts, std::optional<Mode> mode, Remarks& remarks) {
  const auto guess = [&](const Release& release, std::string_view why) {
    remarks.assumed(
        fmt::format("Kafka {}, {}. Releases differ in what they lose: give yours with --kafka",
                    name_of(release), why));
    return release;
  };
  if (facts.release) {
    if (const std::optional<Release> stated = release_named(facts.release->value)) return *stated;
    remarks.warn(facts.release->where,
                 facts.release->key + " is a placeholder, or no release that Highwater knows");
  }
  if (facts.newest_metadata_version)
    return guess(*facts.newest_metadata_version, "from the metadata versions that it supports");
  if (const auto release = release_listed_by(facts);
      release && server_value(facts, protocol_key).empty())
    return guess(*release, "from the default of inter.broker.protocol.version");
  if (const auto release = release_of_clients(facts);
      release && facts.servers.empty() && !facts.clue &&
      has_mode(*release, mode.value_or(default_mode(*release))))
    return guess(*release, "like its clients");
  if (facts.newest_in_chart && has_mode(*facts.newest_in_chart, mode.value_or(Mode::kraft)) &&
      !facts.clue && server_value(facts, protocol_key).empty())
    return guess(*facts.newest_in_chart, "the latest that its chart came with");
  if (mode != Mode::zookeeper) return guess({}, "the latest");
  const std::string_view protocol = server_value(facts, protocol_key);
  const std::optional<Release> named = release_named(protocol.substr(0, protocol.find('-')));
  if (named && has_mode(*named, *mode)) return guess(*named, "from inter.broker.protocol.version");
  if (facts.clue)
    return guess(facts.clue->newest,
                 fmt::format("the latest that fits, since {}", facts.clue->what));
  return guess(release_named("3.9").value(), "the latest with ZooKeeper");
}

}  // namespace

void choose_release(Draft& draft) {
  const Options& options = draft.options;
  std::optional<Mode> mode = mode_shown_by(draft.facts, options);
  if (options.mode) {
    const auto* row = row_named(mode_names, *options.mode);
    if (row == nullptr)
      draft.remarks.error({"--mode"}, "unknown mode " + in_quotes(*options.mode) +
                                          suggestion(*options.mode, names_in(mode_names)));
    if (row != nullptr) mode = row->value;
  }
  const std::optional<Release> release = options.kafka
                                             ? release_named(*options.kafka)
                                             : guess_release(draft.facts, mode, draft.remarks);
  if (!release) {
    draft.remarks.error({"--kafka"},
                        fmt::format("unknown release {}; `highwater releases` lists them",
                                    in_quotes(*options.kafka)));
    return;
  }
  draft.scenario.kafka = *release;
  draft.scenario.cluster.mode = mode.value_or(default_mode(*release));
  const std::string_view title = title_of(draft.scenario.cluster.mode);
  if (!has_mode(*release, draft.scenario.cluster.mode)) {
    draft.remarks.error(
        {"--kafka"},
        fmt::format("Kafka {} has no {}, which {}", name_of(*release), title,
                    options.mode ? "--mode asks for" : "the files show; --mode overrules them"));
  } else if (!mode && has_mode(*release, Mode::kraft) && has_mode(*release, Mode::zookeeper)) {
    draft.remarks.assumed(fmt::format("{}; --mode changes that", title));
  }
}

}  // namespace highwater::importer
