// MirrorMaker 2's keys for one direction, and what they come to.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/replication_policy.hpp"

namespace highwater {

// The names that some regular expressions match, less those that others do.
class NameFilter {
 public:
  NameFilter() = default;
  // Each is a list with commas between. Throws std::regex_error.
  NameFilter(std::string_view included, std::string_view excluded);

  [[nodiscard]] bool passes(const std::string& name) const;

 private:
  struct Patterns;
  std::shared_ptr<const Patterns> patterns_;  // so that few files need compile <regex>
};

// An interval of `forever` is a job that is switched off.
struct MirrorIntervals {
  Duration refresh_topics{};
  Duration refresh_groups{};
  Duration sync_topic_configs{};
  Duration emit_checkpoints{};
  Duration sync_group_offsets{};
  Duration emit_heartbeats{};
  Duration offset_flush{};
};

struct MirrorSettings {
  NameFilter topics;
  NameFilter groups;
  NameFilter config_properties;
  ReplicationPolicy policy;
  MirrorIntervals every;
  std::int32_t tasks_max{};
  bool is_exactly_once{};
  bool emits_offset_syncs{};
  bool offset_syncs_on_target{};
  std::int64_t offset_lag_max{};
  Duration offset_flush_timeout{};

  std::int32_t replication_factor{};  // of remote topics
  std::int32_t offsets_replication_factor{};
  std::int32_t offset_syncs_replication_factor{};
  std::int32_t checkpoints_replication_factor{};
  std::int32_t heartbeats_replication_factor{};

  Duration worker_session_timeout{};
  Duration worker_heartbeat_interval{};

  // Each takes two of its process's lanes, and those are few.
  [[nodiscard]] std::size_t most_tasks() const {
    return static_cast<std::size_t>(std::min(tasks_max, 100));
  }
  // MirrorSourceConnector.shouldReplicateTopic
  [[nodiscard]] bool copies(const std::string& topic, std::string_view target) const;
  // What a remote topic takes of its source's config.
  [[nodiscard]] Config remote_config(Config source) const;
};

[[nodiscard]] bool is_exactly_once(const Config& config);
// The default stands in for a value that check_mirror_config refuses.
[[nodiscard]] MirrorSettings mirror_settings(const Release& release, const Config& config);
[[nodiscard]] std::vector<ConfigProblem> check_mirror_config(const Release& release,
                                                             const Config& config);

struct MirrorKey {
  enum class Type : std::uint8_t { number, truth, choice, patterns, text };

  std::string_view name;
  Type type = Type::number;
  std::string_view default_value;
  std::string_view meaning;
  std::int64_t min = 0;
  std::string_view choices;  // separated by blanks
  Version since = "2.4";
  std::string_view older_name;
  Version last_choice_since = since;
};

[[nodiscard]] std::span<const MirrorKey> mirror_keys();
// Null unless it is one of those.
[[nodiscard]] const MirrorKey* mirror_key(std::string_view name);
[[nodiscard]] Parsed<std::string> canonical_value(const MirrorKey& key, std::string_view value);
// Of the consumer or the producer that copies, in that client's own keys.
[[nodiscard]] Config mirror_client_config(Scope scope, const Config& config);
// Whether `mirrors` takes the key in some sense, if only to ignore it.
[[nodiscard]] bool is_mirror_key(std::string_view name);

}  // namespace highwater
