// What MirrorMaker calls topics on its target: DefaultReplicationPolicy, or
// IdentityReplicationPolicy.
#pragma once

#include <string>
#include <string_view>

namespace highwater {

inline constexpr std::string_view heartbeats_topic_name = "heartbeats";

struct ReplicationPolicy {
  bool keeps_names = false;
  std::string separator = ".";
  bool copies_users_internal_topics = true;  // KIP-1074: those that merely end in "internal"

  [[nodiscard]] std::string remote_topic(std::string_view source, std::string_view topic) const;
  // Whether its name says that it has come from that cluster, by whatever way.
  [[nodiscard]] bool has_been_on(std::string_view cluster, std::string_view topic) const;
  [[nodiscard]] bool is_heartbeats(std::string_view topic) const;
  [[nodiscard]] bool is_internal(std::string_view topic) const;

  [[nodiscard]] std::string offset_syncs_topic(std::string_view other_cluster) const;
  [[nodiscard]] std::string checkpoints_topic(std::string_view source) const;
  // Connect's own, whose name no policy changes.
  [[nodiscard]] static std::string offsets_topic(std::string_view source);
};

}  // namespace highwater
