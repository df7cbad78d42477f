// From a flow's settings to a mirror. Only keys that are simulated pass, so no secret can.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/words.hpp"
#include "kafka/config/mirror_settings.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/file_reading.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/mirrors/mirror_facts.hpp"
#include "scenario/import/settings_filter.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view policy_key = "replication.policy.class";
constexpr std::string_view separator_key = "replication.policy.separator";
constexpr std::string_view source_alias_key = "source.cluster.alias";
constexpr std::string_view identity_policy = "IdentityReplicationPolicy";

std::string expected_of(const MirrorKey& key) {
  switch (key.type) {
    case MirrorKey::Type::number:
      return fmt::format("a whole number from {}",
                         key.min < 0 ? "1, or -1" : std::to_string(key.min));
    case MirrorKey::Type::truth: return "true or false";
    case MirrorKey::Type::choice:
      return fmt::format("one of {}", fmt::join(split(key.choices, " "), ", "));
    case MirrorKey::Type::patterns:
      return "a list of regular expressions, without Java's flags, lookbehind and possessive forms";
    case MirrorKey::Type::text: break;
  }
  return "made of letters, digits, dots, - and _";
}

bool is_well_formed(const MirrorKey& key, const std::string& value) {
  if (key.type == MirrorKey::Type::number) return plain_number<std::int64_t>(value).has_value();
  return key.type != MirrorKey::Type::text || !why_invalid_topic("a" + value);
}

class MirrorBuilder {
 public:
  MirrorBuilder(const MirrorFlow& flow, const Release& release, Unknowns& unknowns,
                Remarks& remarks)
      : settings_(flow.settings),
        mirror_{.name = flow.from + "-to-" + flow.to, .from = flow.from, .to = flow.to},
        release_(release),
        unknowns_(&unknowns),
        remarks_(&remarks) {
    for (Setting& each : settings_) unknowns.fill_in(each);
    if (flow.release) take_release(*flow.release);
    if (!flow.release || has_placeholder(flow.release->value))
      remarks.assumed("MirrorMaker is of the release of its target");
  }

  scenario::Mirror build() && {
    take_naming();
    for (const Setting& each : settings_) {
      if (&each == setting_in(settings_, each.key) && part_that_reads(each.key) != MirrorPart::none)
        take(each);
    }
    take_client(Scope::consumer, "consumer.");
    take_client(Scope::producer, "producer.override.");
    return std::move(mirror_);
  }

 private:
  void take_release(const Setting& version) {
    const std::optional<Release> own = release_in_tag(version.value, false);
    if (!own) {
      remarks_->warn(version.where, "version is a placeholder, or no release that Highwater knows");
    } else if (*own != release_) {
      mirror_.kafka = release_ = *own;
    }
  }

  // Before there was a policy for it, an empty alias and separator kept the topics' names.
  void take_naming() {
    const Setting* alias = setting_in(settings_, source_alias_key);
    const Setting* separator = setting_in(settings_, separator_key);
    if (alias != nullptr && alias->value.empty() && separator != nullptr &&
        separator->value.empty()) {
      const Where where = alias->where;
      settings_.push_back({std::string{policy_key}, std::string{identity_policy}, where});
      remarks_->assumed(
          fmt::format("an empty {} and separator work as {}", source_alias_key, identity_policy));
    } else if (alias != nullptr && alias->value != mirror_.from) {
      remarks_->warn(alias->where, fmt::format("{} is left out, so the copies are named after {}",
                                               source_alias_key, mirror_.from));
    }
    const Setting* policy = setting_in(settings_, policy_key);
    if (policy == nullptr || !policy->value.ends_with(identity_policy)) return;
    if (!release_.reaches("3.0")) {
      mirror_.kafka = release_ = release_named("3.0").value();
      remarks_->warn(policy->where,
                     "MirrorMaker is simulated as 3.0, the first that keeps topics' names");
    }
    // It is then only in the names of MirrorMaker's own topics.
    std::erase_if(settings_, [](const Setting& each) { return each.key == separator_key; });
  }

  void take(Setting setting) {
    const MirrorKey* key = mirror_key(setting.key);
    if (key == nullptr) {
      refuse_unless_default(setting);
      return;
    }
    if (key->name == policy_key)
      setting.value = unknowns_->supplied(policy_key).value_or(setting.value);
    if (!is_heeded(*key, setting) || is_unresolved(*key, setting)) return;
    // A job with a negative interval is never scheduled.
    if (const std::size_t job = setting.key.rfind(".interval.seconds");
        job != std::string::npos && plain_number<std::int64_t>(setting.value).value_or(0) < 0) {
      switched_off_.push_back(setting.key.substr(0, job) + ".enabled");
      set_entry(mirror_.config, switched_off_.back(), "false");
      return;
    }
    const std::optional<std::string> value = canonical_value(*key, setting.value).value;
    if (!value || !is_well_formed(*key, setting.value)) {
      refuse(*key, setting);
    } else if (!contains(switched_off_, setting.key)) {
      set_entry(mirror_.config, std::string{key->name}, *value);
    }
  }

  void refuse(const MirrorKey& key, const Setting& setting) const {
    remarks_->error(setting.where,
                    key.name == policy_key
                        ? fmt::format("{0} names a class of its own, which is not simulated. If it "
                                      "keeps the topics' names, add --set {0}={1}",
                                      policy_key, identity_policy)
                        : must_be(setting, expected_of(key)));
  }

  // These run code, or end transactions elsewhere, which would change the answer.
  void refuse_unless_default(const Setting& setting) const {
    const bool is_default = setting.value.empty() || setting.key == source_alias_key ||
                            is_listed(lower_case(setting.value), "poll") ||
                            setting.value.starts_with("org.apache.kafka.connect.mirror.Default");
    if (is_default) return;
    remarks_->error(setting.where, setting.key +
                                       " is not simulated by this version; remove it to "
                                       "see the mirror without it");
  }

  [[nodiscard]] bool is_heeded(const MirrorKey& key, const Setting& setting) const {
    const bool is_older_name = setting.key != key.name;
    if (is_older_name && setting_in(settings_, key.name) != nullptr) return false;
    if (release_.reaches(key.since) && !(is_older_name && release_.reaches("4.0"))) return true;
    remarks_->warn(
        setting.where,
        fmt::format("MirrorMaker {} has no {}, and ignores it{}", name_of(release_), setting.key,
                    is_older_name ? fmt::format("; write {}", key.name) : ""));
    return false;
  }

  [[nodiscard]] bool is_unresolved(const MirrorKey& key, const Setting& setting) const {
    note_default(setting, *remarks_);
    if (!has_placeholder(setting.value)) return false;
    if (key.type == MirrorKey::Type::number && key.name != "replication.factor") {
      remarks_->warn(setting.where,
                     setting.key + " is left at its default: its value is a placeholder");
    } else {
      remarks_->error(setting.where, demand_for(setting));
    }
    return true;
  }

  // A task assigns itself its partitions, and stores its positions on the target.
  void take_client(Scope scope, const std::string& prefix) {
    Settings settings = settings_under(settings_, prefix);
    std::erase_if(settings, [](const Setting& each) {
      return is_listed(each.key, "group.id group.instance.id enable.auto.commit");
    });
    SettingsFilter filter{release_, default_mode(release_), *remarks_};
    for (const auto& [key, value] : filter.config_from(scope, settings))
      mirror_.config.push_back({prefix + key, value});
    filter.report();
  }

  Settings settings_;
  scenario::Mirror mirror_;
  Release release_;
  std::vector<std::string> switched_off_;
  Unknowns* unknowns_;
  Remarks* remarks_;
};

}  // namespace

scenario::Mirror mirror_of(const MirrorFlow& flow, const Release& release, Unknowns& unknowns,
                           Remarks& remarks) {
  return MirrorBuilder{flow, release, unknowns, remarks}.build();
}

}  // namespace highwater::importer
