// A topic's settings, typed. The metadata carries some of them, and a server's file the rest.
#pragma once

#include <cstdint>
#include <optional>

#include "kafka/protocol/fix.hpp"
#include "kafka/protocol/ids.hpp"

namespace highwater {

// The part of the rules that one replica's log goes by.
struct LogRules {
  bool accepts_unknown_producers = true;  // KIP-360: at any sequence
  bool names_unknown_producers = true;    // when it refuses one, as UNKNOWN_PRODUCER_ID
  bool producers_outlive_records = true;  // retention does not take their state along
  bool ignores_old_format = true;         // KIP-724: whatever message.format.version says
  bool old_format_drops_epochs = true;    // KAFKA-7897: not even a new leader records its own
  bool old_messages_clear_epochs = true;  // on a follower whose own format is the new one
  bool stamps_delete_horizon = true;      // KIP-534: rather than go by the age of segments
  FixSet fixes;

  bool operator==(const LogRules&) const = default;
};

struct CompactionSettings {
  bool compacts{};  // cleanup.policy has `compact`
  std::int32_t min_dirty_millionths{};
  Duration delete_retention{};
  Duration min_lag{};
  Duration max_lag = forever;
};

struct TopicSettings {
  std::int32_t min_insync_replicas{};
  bool unclean_leader_election{};
  std::int64_t flush_messages{};
  Duration flush_interval{};
  Bytes segment_bytes{};
  Duration segment_age{};
  Duration retention_time{};
  Bytes retention_bytes{};
  Bytes max_message_bytes{};
  bool deletes{};              // cleanup.policy has `delete`; if not, retention removes nothing
  bool asks_for_old_format{};  // message.format.version is below 0.11
  LogRules rules;
  Duration delete_delay{};  // how long a deleted segment keeps its room
  CompactionSettings compaction;

  [[nodiscard]] bool has_old_format() const {
    return asks_for_old_format && !rules.ignores_old_format;
  }
};

// Settings kept in the cluster's metadata. They beat those in a server's own file.
struct TopicOverrides {
  std::optional<std::int32_t> min_insync_replicas;
  std::optional<bool> unclean_leader_election;
  std::optional<std::int64_t> flush_messages;
  std::optional<Duration> flush_interval;
  std::optional<Bytes> segment_bytes;
  std::optional<Duration> segment_age;
  std::optional<Duration> retention_time;
  std::optional<Bytes> retention_bytes;
  std::optional<Bytes> max_message_bytes;
  std::optional<bool> deletes;
  std::optional<bool> asks_for_old_format;
  std::optional<bool> compacts;
  std::optional<std::int32_t> min_dirty_millionths;
  std::optional<Duration> delete_retention;
  std::optional<Duration> min_compaction_lag;
  std::optional<Duration> max_compaction_lag;

  [[nodiscard]] TopicSettings over(const TopicSettings& defaults) const;
};

}  // namespace highwater
