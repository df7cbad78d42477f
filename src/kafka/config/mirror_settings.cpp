#include "kafka/config/mirror_settings.hpp"

#include <algorithm>
#include <regex>

namespace highwater {
namespace {

std::vector<std::regex> compile_patterns(std::string_view list) {
  std::vector<std::regex> patterns;
  for (const std::string_view part : split(list, ","))
    patterns.emplace_back(std::string{trimmed(part)});
  return patterns;
}

class MirrorValues {
 public:
  explicit MirrorValues(const Config& config) : config_(&config) {}

  [[nodiscard]] std::string text(std::string_view name) const {
    const MirrorKey& key = *mirror_key(name);
    for (const ConfigEntry& entry : *config_) {
      if (mirror_key(entry.key) != &key) continue;
      if (auto value = canonical_value(key, entry.value).value) return *value;
    }
    return std::string{key.default_value};
  }
  [[nodiscard]] std::int64_t number(std::string_view name) const { return std::stoll(text(name)); }
  [[nodiscard]] std::int32_t count(std::string_view name) const {
    return static_cast<std::int32_t>(std::min<std::int64_t>(number(name), 1'000'000));
  }
  [[nodiscard]] Duration milliseconds(std::string_view name) const { return number(name) * 1ms; }
  [[nodiscard]] Duration interval(const std::string& job) const {
    if (text(job + ".enabled") != "true") return forever;
    return std::min<Duration>(number(job + ".interval.seconds") * 1s, forever);
  }
  [[nodiscard]] NameFilter filter(const std::string& name) const {
    return {text(name), text(name + ".exclude")};
  }

 private:
  const Config* config_;
};

}  // namespace

struct NameFilter::Patterns {
  std::vector<std::regex> included;
  std::vector<std::regex> excluded;
};

NameFilter::NameFilter(std::string_view included, std::string_view excluded)
    : patterns_(std::make_shared<const Patterns>(
          Patterns{compile_patterns(included), compile_patterns(excluded)})) {}

// No valid name is longer, and std::regex recurses for each letter.
bool NameFilter::passes(const std::string& name) const {
  constexpr std::size_t longest_name = 1000;
  const auto matches = [&](const std::regex& pattern) { return std::regex_match(name, pattern); };
  return name.size() <= longest_name && std::ranges::any_of(patterns_->included, matches) &&
         std::ranges::none_of(patterns_->excluded, matches);
}

bool MirrorSettings::copies(const std::string& topic, std::string_view target) const {
  return !policy.is_internal(topic) && !policy.has_been_on(target, topic) &&
         (policy.is_heartbeats(topic) || topics.passes(topic));
}

Config MirrorSettings::remote_config(Config source) const {
  std::erase_if(source,
                [&](const ConfigEntry& each) { return !config_properties.passes(each.key); });
  return source;
}

bool is_exactly_once(const Config& config) {
  return MirrorValues{config}.text("exactly.once.source.support") == "enabled";
}

MirrorSettings mirror_settings(const Release& release, const Config& config) {
  const MirrorValues values{config};
  return {
      .topics = values.filter("topics"),
      .groups = values.filter("groups"),
      .config_properties = {".*", values.text("config.properties.exclude")},
      .policy = {.keeps_names = values.text("replication.policy.class").starts_with("Identity"),
                 .separator = values.text("replication.policy.separator"),
                 .copies_users_internal_topics = release.reaches("4.0")},
      .every = {.refresh_topics = values.interval("refresh.topics"),
                .refresh_groups = values.interval("refresh.groups"),
                .sync_topic_configs = values.interval("sync.topic.configs"),
                .emit_checkpoints = values.interval("emit.checkpoints"),
                .sync_group_offsets = values.interval("sync.group.offsets"),
                .emit_heartbeats = values.interval("emit.heartbeats"),
                .offset_flush = values.milliseconds("offset.flush.interval.ms")},
      .tasks_max = values.count("tasks.max"),
      .is_exactly_once = is_exactly_once(config),
      .emits_offset_syncs = values.text("emit.offset-syncs.enabled") == "true",
      .offset_syncs_on_target = values.text("offset-syncs.topic.location") == "target",
      .offset_lag_max = values.number("offset.lag.max"),
      .offset_flush_timeout = values.milliseconds("offset.flush.timeout.ms"),
      .replication_factor = values.count("replication.factor"),
      .offsets_replication_factor = values.count("offset.storage.replication.factor"),
      .offset_syncs_replication_factor = values.count("offset-syncs.topic.replication.factor"),
      .checkpoints_replication_factor = values.count("checkpoints.topic.replication.factor"),
      .heartbeats_replication_factor = values.count("heartbeats.topic.replication.factor"),
      .worker_session_timeout = values.milliseconds("session.timeout.ms"),
      .worker_heartbeat_interval = values.milliseconds("heartbeat.interval.ms"),
  };
}

}  // namespace highwater
