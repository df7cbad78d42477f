#pragma once

#include <optional>
#include <string>

#include "teach/shell/session.hpp"

namespace highwater::shell {

// The nodes of each cluster, or of that one; the mirrors that copy from or to them; and what the
// steps in the background are waiting for.
[[nodiscard]] std::string status_text(const Session& session, std::optional<SiteId> only = {});

// Its first part alone.
[[nodiscard]] std::string nodes_text(const cluster::Cluster& cluster, SiteId site);

}  // namespace highwater::shell
