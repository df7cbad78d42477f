// What the shell shows of a session.
#pragma once

#include <string>

#include "teach/shell/session.hpp"

namespace highwater::shell {

// What has happened since then.
[[nodiscard]] std::string news_text(const Session& session, Instant since);
// The replicas' logs side by side, of the partitions that match a name or a glob. One without
// a cluster matches on all.
[[nodiscard]] std::string logs_text(const Session& session, const std::string& pattern);
[[nodiscard]] std::string steps_text(const Session& session);

}  // namespace highwater::shell
