#include "scenario/import/deployment/spring_profiles.hpp"

#include <algorithm>
#include <filesystem>

#include "scenario/import/foreign.hpp"

namespace highwater::importer {
namespace {

constexpr const char* active_profiles = "spring.profiles.active";

struct SpringPart : PropertiesFile {
  std::string profile;  // empty: it always counts
};

// application-prod.yml belongs to the application.yml beside it.
std::pair<std::string, std::string> application_and_profile_of(const std::string& file) {
  const std::filesystem::path path{file};
  const std::string stem = path.stem().string();
  if (stem != "application" && !stem.starts_with("application-")) return {file, ""};
  return {(path.parent_path() / "application").string(),
          stem.substr(std::min(stem.size(), std::size_t{12}))};
}

bool names_profile(const Setting& setting) {
  return is_listed(setting.key, "spring.profiles spring.config.activate.on-profile");
}

// A properties file begins each document with its profile. YAML may have it anywhere in one.
void add_parts(const PropertiesFile& given, const std::string& profile,
               std::vector<SpringPart>& parts) {
  parts.push_back({{given.where}, profile});
  for (const Setting& setting : given.settings) {
    if (names_profile(setting) && given.where.file.ends_with(".properties"))
      parts.push_back({{setting.where}});
    if (names_profile(setting)) parts.back().profile = setting.value;
    parts.back().settings.push_back(setting);
  }
}

bool is_active(std::string_view profiles, std::string_view active) {
  return std::ranges::any_of(split(profiles, ",| "), [&](std::string_view each) {
    const bool is_negated = each.starts_with('!');
    return contains(split(active, ", "), each.substr(is_negated ? 1 : 0)) != is_negated;
  });
}

void remark_on_inactive(const FileReading& reading, const SpringPart& part, bool is_chosen) {
  const Settings kafkas = settings_under(part.settings, "spring.kafka.");
  if (!is_chosen &&
      std::ranges::any_of(kafkas, [](const Setting& each) { return mentions(each.key, "acks"); })) {
    reading.refuse(part.where, "this profile sets acks, and nothing says whether it is active",
                   "the active one with --set spring.profiles.active=NAME");
  } else if (!kafkas.empty()) {
    reading.remarks.ignored(
        part.where, "a profile that is not active; --set spring.profiles.active=NAME chooses");
  }
}

Settings with_own_values(const FileReading& reading, const Settings& given) {
  Settings settings = given;
  Variables own;
  for (int pass = 0; pass < 2; ++pass) {
    for (const Setting& each : settings) {
      if (!has_placeholder(each.value)) own[each.key] = {each.value, !each.default_of.empty()};
    }
    std::ranges::transform(given, settings.begin(), [&](const Setting& each) {
      return reading.facts.unknowns.expanded(each, own, Defaults::spring);
    });
  }
  return settings;
}

PropertiesFile application_of(const FileReading& reading, std::vector<SpringPart> parts) {
  const auto profiled =
      std::ranges::stable_partition(parts, &std::string::empty, &SpringPart::profile);
  if (profiled.size() == 1 && parts.size() == 1)
    return {parts.front().where, with_own_values(reading, parts.front().settings)};
  PropertiesFile whole{parts.front().where};
  for (const SpringPart& part : std::span{parts.begin(), profiled.begin()})
    append(whole.settings, part.settings);
  const Settings base = with_own_values(reading, whole.settings);
  const Setting* stated = setting_in(base, active_profiles);
  std::optional<std::string> active = reading.facts.unknowns.supplied(active_profiles);
  if (!active && stated != nullptr && !has_placeholder(stated->value) &&
      !stated->value.starts_with('@'))
    active = stated->value;
  for (const SpringPart& part : profiled) {
    if (is_active(part.profile, active.value_or("default"))) {
      append(whole.settings, part.settings);
    } else {
      remark_on_inactive(reading, part, active.has_value());
    }
  }
  whole.settings = with_own_values(reading, whole.settings);
  return whole;
}

}  // namespace

std::vector<PropertiesFile> spring_applications(const FileReading& reading,
                                                std::span<const PropertiesFile> parts) {
  std::map<std::string, std::vector<SpringPart>> by_application;
  for (const PropertiesFile& part : parts) {
    const auto [application, profile] = application_and_profile_of(part.where.file);
    add_parts(part, profile, by_application[application]);
  }
  std::vector<PropertiesFile> applications;
  applications.reserve(by_application.size());
  for (auto& [name, own] : by_application)
    applications.push_back(application_of(reading, std::move(own)));
  return applications;
}

}  // namespace highwater::importer
