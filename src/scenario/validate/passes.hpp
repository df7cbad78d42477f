// The passes of validation. Each goes on after an error, so that all are reported together.
#pragma once

#include "scenario/json/stages.hpp"

namespace highwater::scenario {

[[nodiscard]] Severity severity_of(ConfigProblem::Weight weight);

// Checks each value on its own.
void check_values(const Document& document, Problems& problems);

// Checks the values against each other.
void check_references(const Scenario& scenario, const Gaps& gaps, Problems& problems);
// The part of that about clusters, links, mirrors and fail-overs. The rest sees one cluster at a
// time.
struct Inventory;
void check_across_clusters(const Scenario& scenario, const Inventory& inventory, const Gaps& gaps,
                           const Place& root);
// For a client or a mirror.
void check_client_name(const Scenario& scenario, const std::string& name, const Place& place);
// The part about what the release, the mode and the fixes allow.
void check_release(const Scenario& scenario, const Place& root);
// Warns of records that an old release, or its message format, cannot handle.
void check_records(const Scenario& scenario, const Place& root);
// That which depends on where the controllers run.
void check_control_settings(const Scenario& scenario, const Place& root);

// Them, and each line of a recording.
void check_real_clients(const Scenario& scenario, const Inventory& inventory, const Place& root);
// The rules of a challenge, if it is one.
void check_challenge(const Scenario& scenario, const Place& root);
// Those about consumer groups, and about an operator's steps.
void check_groups(const Scenario& scenario, const Place& root);
// Those about transactions, processors and compaction, on one cluster of the `whole`.
void check_transactions(const Scenario& scenario, const Scenario& whole, const Place& root);
class Directory;
void check_operations(const Scenario& scenario, const Directory& directory, const Place& root);
// Those about disks, releases, features, quotas and what goes away.
void check_life_cycle(const Scenario& scenario, const Directory& directory, const Place& root);

}  // namespace highwater::scenario
