#include "kafka/config/versions.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace highwater {

namespace {

struct ProtocolGate {
  bool Rules::* rule;
  Version since;
};

// A broker answers whatever its code can. These are what it asks of others.
constexpr auto protocol_gates = std::to_array<ProtocolGate>({
    {&Rules::truncates_by_epoch, "0.11.0"},
    {&Rules::survives_directory_failure, "1.0"},
    {&Rules::finds_common_epoch, "2.0"},
    {&Rules::fences_fetches, "2.1"},
    {&Rules::skips_later_epochs, "2.1"},
    {&Rules::notices_bounces, "2.2"},
    {&Rules::tracks_leader_epochs, "2.2"},
    {&Rules::validates_positions, "2.3"},
    {&Rules::truncates_on_fetch, "2.7"},
    {&Rules::alter_partition, "2.7"},
    {&Rules::counts_pending_member, "2.7"},
    {&Rules::topic_ids, "2.8"},
    {&Rules::tells_topics_apart, "2.8"},
    {&Rules::asks_for_producer_ids, "3.0"},
    {&Rules::fetches_by_topic_id, "3.1"},
});

struct VersionsSince {
  Version since;
  InterBrokerVersions versions;
};

constexpr auto version_table = std::to_array<VersionsSince>({
    {"0.9.0", {1, 0, 1}},  {"0.10.0", {2, 0, 2}}, {"0.10.1", {3, 0, 2}}, {"0.10.2", {3, 0, 3}},
    {"0.11.0", {5, 0, 3}}, {"1.0", {5, 1, 4}},    {"1.1", {7, 1, 4}},    {"2.0", {8, 1, 4}},
    {"2.1", {10, 1, 4}},   {"2.2", {10, 2, 5}},   {"2.3", {11, 2, 5}},   {"2.4", {11, 4, 6}},
    {"2.7", {12, 4, 6}},   {"2.8", {12, 5, 7}},   {"3.1", {13, 5, 7}},   {"3.2", {13, 6, 7}},
    {"3.4", {13, 7, 8}},   {"3.5", {15, 7, 8}},   {"3.7", {16, 7, 8}},   {"3.9", {17, 7, 8}},
});

constexpr auto metadata_version_table = std::to_array<MetadataVersion>({
    {"3.0-IV1", true}, {"3.1-IV0"},       {"3.2-IV0", true}, {"3.3-IV0"},       {"3.3-IV1", true},
    {"3.3-IV2", true}, {"3.3-IV3", true}, {"3.4-IV0", true}, {"3.5-IV0"},       {"3.5-IV1"},
    {"3.5-IV2", true}, {"3.6-IV0"},       {"3.6-IV1", true}, {"3.6-IV2", true}, {"3.7-IV0", true},
    {"3.7-IV1"},       {"3.7-IV2", true}, {"3.7-IV3"},       {"3.7-IV4"},       {"3.8-IV0"},
    {"3.9-IV0"},       {"4.0-IV0"},       {"4.0-IV1", true}, {"4.0-IV2"},       {"4.0-IV3"},
    {"4.1-IV0"},       {"4.1-IV1"},       {"4.2-IV0"},       {"4.2-IV1"},       {"4.3-IV0", true},
    {"4.4-IV0"},       {"4.4-IV1", true}, {"4.4-IV2", true},
});

consteval FeatureLevel level_of(std::string_view name) {
  return static_cast<FeatureLevel>(
      std::ranges::find(metadata_version_table, name, &MetadataVersion::name) -
      metadata_version_table.begin() + 1);
}

struct MetadataGate {
  bool Rules::* rule;
  FeatureLevel since;
};

constexpr auto metadata_gates = std::to_array<MetadataGate>({
    {&Rules::fetches_by_topic_id, level_of("3.1-IV0")},
    {&Rules::checks_member_epochs, level_of("3.5-IV1")},
    {&Rules::refuses_stale_follower, level_of("3.5-IV1")},
    {&Rules::shrink_keeps_epoch, level_of("3.6-IV0")},
    {&Rules::directory_ids, level_of("3.7-IV2")},
});

// The last of its line. KRaft's first release, 2.8, has none, and counts as the first level.
FeatureLevel latest_metadata_version(const Release& release) {
  const auto reached =
      std::ranges::count_if(metadata_version_table, [&](const MetadataVersion& each) {
        return Release{each.name[0] - '0', each.name[2] - '0'} <= release.line();
      });
  return static_cast<FeatureLevel>(std::max<std::ptrdiff_t>(reached, 1));
}

// KIP-896
constexpr ApiVersion oldest_fetch_from_4_0 = 4;

}  // namespace

std::optional<Release> protocol_of(const Release& release,
                                   std::optional<std::string_view> written) {
  const std::optional<Release> named = written ? protocol_named(*written) : release.line();
  return named && named->line() <= release.line() ? named : std::nullopt;
}

// A fix that a scenario switches on before its release stays on.
Rules under_protocol(Rules rules, const Release& release, const Release& protocol) {
  for (const auto& [rule, since] : protocol_gates)
    rules.*rule &= protocol.reaches(since) || !release.reaches(since);
  return rules;
}

InterBrokerVersions inter_broker_versions(const Release& release) {
  InterBrokerVersions latest;
  for (const auto& [since, versions] : version_table) {
    if (release.reaches(since)) latest = versions;
  }
  return latest;
}

std::span<const MetadataVersion> metadata_versions() {
  return metadata_version_table;
}

std::optional<FeatureLevel> level_named(Feature feature, std::string_view name) {
  if (const auto number = plain_number<FeatureLevel>(name); number && *number >= 0) return number;
  const std::optional<Release> line = protocol_named(name);
  if (feature != Feature::metadata || !line || !line->reaches("3.0")) return std::nullopt;
  if (name.find("-IV") == std::string_view::npos) return latest_metadata_version(*line);
  const auto* const row = std::ranges::find(metadata_version_table, name, &MetadataVersion::name);
  if (row == metadata_version_table.end()) return std::nullopt;
  return static_cast<FeatureLevel>(row - metadata_version_table.begin() + 1);
}

std::string name_of_level(Feature feature, FeatureLevel level) {
  if (feature != Feature::metadata || level < 1 || level > std::ssize(metadata_version_table))
    return std::to_string(level);
  return std::string{metadata_version_table.at(static_cast<std::size_t>(level - 1)).name};
}

SupportedFeatures supported_features(const Release& release, const Rules& rules,
                                     std::span<const Fix> without) {
  if (rules.uses_zookeeper()) return {};
  const bool is_4 = release.reaches("4.0");
  SupportedFeatures supported{.least_metadata = is_4 ? level_of("3.3-IV3") : level_of("3.0-IV1")};
  supported.most[Feature::metadata] = latest_metadata_version(release);
  supported.most[Feature::kraft] = rules.changes_voters ? 1 : 0;
  supported.most[Feature::group] = is_4 ? 1 : 0;
  supported.most[Feature::transaction] = is_4 || rules.bumps_each_transaction ? 2 : 0;
  supported.most[Feature::eligible_leader_replicas] =
      rules.eligible_leader_replicas || (is_4 && !contains(without, Fix::kip_966)) ? 1 : 0;
  return supported;
}

Features formatted_features(const SupportedFeatures& supported, const Rules& rules,
                            std::optional<FeatureLevel> metadata) {
  Features features = supported.most;
  features[Feature::kraft] = 0;
  features[Feature::eligible_leader_replicas] = rules.eligible_leader_replicas ? 1 : 0;
  if (!metadata || *metadata == supported.most[Feature::metadata]) return features;
  features[Feature::metadata] = *metadata;
  if (*metadata < level_of("4.0-IV0")) features[Feature::group] = 0;
  if (*metadata < std::min(level_of("4.0-IV2"), supported.most[Feature::metadata]))
    features[Feature::transaction] = 0;
  if (*metadata < level_of("4.1-IV0")) features[Feature::eligible_leader_replicas] = 0;
  return features;
}

Rules under_features(Rules rules, const SupportedFeatures& supported, const Features& features) {
  if (features.are_unset()) return rules;
  for (const auto& [rule, since] : metadata_gates)
    rules.*rule &=
        features[Feature::metadata] >= std::min(since, supported.most[Feature::metadata]);
  rules.consumer_protocol &= features[Feature::group] >= supported.most[Feature::group];
  rules.bumps_each_transaction &= features[Feature::transaction] >= 2;
  rules.eligible_leader_replicas = features[Feature::eligible_leader_replicas] > 0;
  rules.fixes.set(Fix::kip_966, rules.eligible_leader_replicas);
  return rules;
}

VersionRange broker_versions(const Release& release) {
  return {release.reaches("4.0") ? oldest_fetch_from_4_0 : ApiVersion{},
          inter_broker_versions(release).fetch};
}

VersionRange java_client_versions(const Release& release) {
  const ApiVersion newest = inter_broker_versions(release).fetch;
  if (!release.reaches("0.10.2")) return {newest, newest, false};
  return {release.reaches("4.0") ? oldest_fetch_from_4_0 : VersionRange::first_with_api_versions,
          newest};
}

}  // namespace highwater
