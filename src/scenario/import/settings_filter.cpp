#include "scenario/import/settings_filter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/words.hpp"
#include "kafka/config/catalogue_strictness.hpp"
#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/library_spelling.hpp"
#include "kafka/config/versions.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/import/passages.hpp"

namespace highwater::importer {
namespace {

// The scenario has other places for what these say.
constexpr auto structural_keys = std::to_array<std::string_view>(
    {"node.id", "broker.id", "process.roles", "broker.rack", "controller.quorum.voters",
     "controller.quorum.bootstrap.servers", "zookeeper.connect", "log.dirs", "log.dir"});

bool looks_like_name(std::string_view key) {
  return looks_like_key(lower_case(key) + ".");
}

// Free text that a run goes by. A log shows every key, and a client.id that Kafka made up.
bool is_heeded_text(Scope scope, Mode mode, const Setting& setting) {
  if (setting.value.empty() || setting.value == "null") return false;
  if (scope == Scope::server) return mode == Mode::kraft && setting.key == keys::metadata_log_dir;
  return scope != Scope::topic && setting.key == keys::client_id && !setting.is_default;
}

std::string expected_of(const ConfigKey& key) {
  if (key.type == ConfigKey::Type::number)
    return fmt::format("a whole number from {} to {}", key.min, key.max);
  if (key.type == ConfigKey::Type::replicas) return "a list of replicas";
  if (key.type == ConfigKey::Type::ratio) return "a number from 0 to 1";
  return fmt::format("one of {}", fmt::join(split(key.choices, " "), ", "));
}

std::string plain_default(const Release& release, Scope scope, const ConfigKey& key) {
  const Config none;
  return key.synonyms.empty() ? std::string{default_in(release, scope, key)}
                              : inherited_value({release, Scope::server, none}, key.name);
}

std::optional<std::string> demand_on(const Release& release, const ConfigKey& key,
                                     std::string_view value) {
  std::optional<std::string> demand = demand_on_case(key, value);
  if (!demand) demand = demand_on_form(key, value);
  return demand ? demand : demand_on_release(release, key, value);
}

}  // namespace

bool looks_like_key(std::string_view key) {
  return key.size() < 100 && mentions(key, ".") &&
         key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string_view::npos;
}

std::string must_be(const Setting& setting, std::string_view expected) {
  return fmt::format(
      "{} must be {}{}", setting.key, expected,
      mentions(setting.value, "#") ? "; to Kafka, a # after a value is part of it" : "");
}

void set_entry(Config& config, const std::string& key, std::string value) {
  const auto known = std::ranges::find(config, key, &ConfigEntry::key);
  (known != config.end() ? *known : config.emplace_back(ConfigEntry{key})).value = std::move(value);
}

Config SettingsFilter::config_from(Scope scope, const Settings& settings) {
  std::map<std::string_view, const Setting*> last;
  for (const Setting& setting : settings) last[setting.key] = &setting;
  Config config;
  for (const Setting& first : settings) {
    const Setting* setting = std::exchange(last[first.key], nullptr);
    if (setting == nullptr) continue;
    const ConfigKey* key = modelled_key(scope, setting->key);
    if (auto value =
            key != nullptr ? value_of(scope, *key, *setting) : value_of_unmodelled(scope, *setting))
      config.push_back({setting->key, std::move(*value)});
  }
  return config;
}

Config SettingsFilter::config_from(Scope scope, const ClientBuild& build,
                                   const Settings& settings) {
  Config config;
  if (build.is_java()) {
    const Release clusters = std::exchange(release_, build.release_on(release_));
    config = config_from(scope, settings);
    release_ = clusters;
    return config;
  }
  for (const Setting& setting : settings) {
    const LibraryKey* key = library_key(build.library, scope, setting.key);
    if (key == nullptr && is_own_key(build.library, scope, setting.key) &&
        looks_like_name(setting.key)) {
      without_effect_[scope].insert(setting.key);
    } else if (key == nullptr) {
      remarks_->warn(setting.where,
                     fmt::format("this is no setting of a {} of {}, so it is left out",
                                 name_of(scope), name_of(build.library)));
    } else if (!is_unresolved(key->common, setting)) {
      const Parsed<ConfigEntry> entry = common_entry(*key, scope, {setting.key, setting.value});
      if (entry.value) scenario::put_entries(config, {*entry.value});
      if (!entry.value) remarks_->error(setting.where, setting.key + " " + entry.problem);
    }
  }
  return config;
}

Config SettingsFilter::dynamic_config_from(const Settings& settings) {
  Settings dynamic = settings;
  for (Setting& setting : dynamic) setting.is_override = true;
  return config_from(Scope::server, dynamic);
}

std::optional<std::string> SettingsFilter::value_of(Scope scope, const ConfigKey& key,
                                                    const Setting& setting) {
  if (!has_effect(release_, mode_, scope, key.name) ||
      (key.use == ConfigKey::Use::only_dynamic && !setting.is_override)) {
    if (!setting.is_default) without_effect_[scope].insert(setting.key);
    return std::nullopt;
  }
  if (!setting.is_default) return checked_value(key, setting);
  std::optional<std::string> value = canonical_value(as_in(release_, key), setting.value).value;
  return value == plain_default(release_, scope, key) ? std::nullopt : value;
}

bool SettingsFilter::is_unresolved(std::string_view common_key, const Setting& setting) {
  note_default(setting, *remarks_);
  // Whatever its name will be, there is a group.
  if (!has_placeholder(setting.value) || common_key.ends_with(".id")) return false;
  if (is_deciding(common_key)) {
    remarks_->error(setting.where, demand_for(setting));
  } else {
    remarks_->warn(
        setting.where,
        fmt::format("{} is left at its default: its value is a placeholder", setting.key));
  }
  return true;
}

std::optional<std::string> SettingsFilter::checked_value(const ConfigKey& key,
                                                         const Setting& setting) {
  if (is_unresolved(key.name, setting)) return std::nullopt;
  if (setting.value.empty() && key.type == ConfigKey::Type::java_class) return std::nullopt;
  std::optional<std::string> value = canonical_value(as_in(release_, key), setting.value).value;
  std::optional<std::string> demand = value ? demand_on(release_, key, setting.value)
                                            : must_be(setting, expected_of(as_in(release_, key)));
  if (!demand) return value;
  remarks_->error(setting.where, std::move(*demand));
  return std::nullopt;
}

// One that could change a verdict stays, so that every run repeats the caveat.
std::optional<std::string> SettingsFilter::value_of_unmodelled(Scope scope,
                                                               const Setting& setting) {
  if (scope == Scope::server && mode_ == Mode::zookeeper &&
      setting.key == keys::inter_broker_protocol_version)
    return protocol_in(setting);
  if (is_heeded_text(scope, mode_, setting)) return setting.value;
  if (setting.is_default || (scope == Scope::server && contains(structural_keys, setting.key)))
    return std::nullopt;
  if (unmodelled_key(scope, setting.key) == nullptr) {
    set_aside_unknown(scope, setting);
    return std::nullopt;
  }
  if (auto demand = demand_on_unmodelled({setting.key, setting.value})) {
    if (!has_placeholder(setting.value)) remarks_->error(setting.where, std::move(*demand));
    return std::nullopt;
  }
  const std::vector<ConfigProblem> problems =
      check_config(release_, mode_, scope, {{setting.key, setting.value}});
  if (std::ranges::count(problems, ConfigProblem::Weight::ignored_but_matters,
                         &ConfigProblem::weight) > 0)
    return setting.value;
  if (!problems.empty() && problems.front().weight == ConfigProblem::Weight::refused) {
    remarks_->warn(setting.where,
                   fmt::format("{} is left out: {}", setting.key, problems.front().cause));
  } else {
    without_effect_[scope].insert(setting.key);
  }
  return std::nullopt;
}

// A tool lists the broker's own release as the default.
std::optional<std::string> SettingsFilter::protocol_in(const Setting& setting) {
  if (setting.value.empty() || is_unresolved(setting.key, setting)) return std::nullopt;
  const std::optional<Release> protocol = protocol_of(release_, setting.value);
  if (setting.is_default && (!protocol || protocol->line() == release_.line())) return std::nullopt;
  if (protocol) return setting.value;
  remarks_->warn(setting.where,
                 fmt::format("{} is left out: it names no protocol that Kafka {} knows",
                             setting.key, name_of(release_)));
  return std::nullopt;
}

void SettingsFilter::set_aside_unknown(Scope scope, const Setting& setting) {
  if (scopes_of(setting.key) != 0) {
    remarks_->warn(setting.where, fmt::format("{} is no {} setting, so Kafka ignores it here",
                                              setting.key, name_of(scope)));
  } else if (scopes_of(lower_case(setting.key)) != 0) {
    remarks_->warn(setting.where,
                   fmt::format("Kafka ignores {}, since its keys are in lower case", setting.key));
  } else if (looks_like_key(setting.key)) {
    unknown_[scope].insert(setting.key);
  } else {
    remarks_->warn(setting.where, "cannot read this line, so it is left out");
  }
}

void SettingsFilter::report() const {
  for (const auto& [scope, keys] : without_effect_)
    remarks_->ignored({}, fmt::format("{} settings that change nothing in this simulation: {}",
                                      name_of(scope), fmt::join(keys, ", ")));
  for (const auto& [scope, keys] : unknown_)
    remarks_->ignored({}, fmt::format("{} settings that Apache Kafka does not have: {}",
                                      name_of(scope), fmt::join(keys, ", ")));
}

}  // namespace highwater::importer
