#include "kafka/config/replication_policy.hpp"

#include <fmt/format.h>

namespace highwater {

// Heartbeats get their prefix under either policy.
std::string ReplicationPolicy::remote_topic(std::string_view source, std::string_view topic) const {
  if (keeps_names && !topic.ends_with(heartbeats_topic_name)) return std::string{topic};
  return fmt::format("{}{}{}", source, separator, topic);
}

// MirrorSourceConnector.isCycle
bool ReplicationPolicy::has_been_on(std::string_view cluster, std::string_view topic) const {
  if (keeps_names && !topic.ends_with(heartbeats_topic_name)) return false;
  for (std::size_t end = topic.find(separator); end != std::string_view::npos;
       end = topic.find(separator)) {
    if (topic.substr(0, end) == cluster) return true;
    topic.remove_prefix(end + separator.size());
  }
  return false;
}

bool ReplicationPolicy::is_heartbeats(std::string_view topic) const {
  return topic == heartbeats_topic_name ||
         topic.ends_with(fmt::format("{}{}", separator, heartbeats_topic_name));
}

bool ReplicationPolicy::is_internal(std::string_view topic) const {
  if (!copies_users_internal_topics &&
      (topic.ends_with("-internal") || topic.ends_with(".internal")))
    return true;
  return topic.starts_with("__") || topic.starts_with('.') ||
         (topic.starts_with("mm2") && topic.ends_with(separator + "internal")) ||
         topic.ends_with(fmt::format("{0}checkpoints{0}internal", separator)) ||
         (topic.starts_with("mm2-") && topic.ends_with(".internal"));
}

std::string ReplicationPolicy::offset_syncs_topic(std::string_view other_cluster) const {
  return fmt::format("mm2-offset-syncs{0}{1}{0}internal", separator, other_cluster);
}

std::string ReplicationPolicy::checkpoints_topic(std::string_view source) const {
  return fmt::format("{1}{0}checkpoints{0}internal", separator, source);
}

std::string ReplicationPolicy::offsets_topic(std::string_view source) {
  return fmt::format("mm2-offsets.{}.internal", source);
}

}  // namespace highwater
