// What the shell shows of a session.
#pragma once

#include <string>

#include "teach/shell/session.hpp"

namespace highwater::shell {

// What has happened since then.
[[nodiscard]] std::string news_text(cluster::Result so_far, Instant since);
[[nodiscard]] inline std::string news_text(const Session& session, Instant since) {
  return news_text(session.simulation().so_far(), since);
}
// The replicas' logs side by side, of the partitions that match a name or a glob. One without
// a cluster matches on all.
[[nodiscard]] std::string logs_text(const cluster::Cluster& cluster, const std::string& pattern);
[[nodiscard]] std::string steps_text(const scenario::Scenario& scenario);

}  // namespace highwater::shell
