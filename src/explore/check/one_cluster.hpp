// All hazards but cluster-outage are played on one cluster by itself, under its bare names.
#pragma once

#include "explore/check/matrix.hpp"

namespace highwater::check {

// With the links between its racks. Each mirror that copies to it is a producer of those copies,
// and MirrorMaker's own topics are left out. The topics must be placed.
[[nodiscard]] scenario::Scenario cluster_alone(const scenario::Scenario& whole, SiteId site);

// Not yet examined. Their representatives keep the long links.
[[nodiscard]] std::vector<Examined> classes_in(const scenario::Scenario& alone);

// These give what was found the whole scenario's names.
void add_rows(Matrix own, const scenario::Cluster& cluster, Matrix& whole);
[[nodiscard]] Cause on_cluster(Cause cause, const scenario::Scenario& whole, SiteId site);

[[nodiscard]] bool has_producer(const scenario::Scenario& scenario, const std::string& topic);

}  // namespace highwater::check
