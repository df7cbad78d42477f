// The stages of `read`, in order. Each goes on after an error, with a stand-in for the faulty
// value, so that all of a file's errors are reported together.
#pragma once

#include "scenario/document.hpp"
#include "scenario/json.hpp"
#include "scenario/problems.hpp"
#include "scenario/read.hpp"

namespace highwater::scenario {

// Lists of which a part could not be read. A name that they seem to lack is then no further error.
struct Gaps {
  bool brokers = false;
  bool controllers = false;
  bool topics = false;
  bool clients = false;
};

// The property that lists Cluster::dedicated().
[[nodiscard]] inline std::string_view dedicated_name(Mode mode) {
  return mode == Mode::kraft ? "controllers" : "zookeepers";
}

// Edits the file's JSON as the command line asks.
void apply_overrides(const Overrides& overrides, Json& root, Problems& problems);

// Gives each value its type.
[[nodiscard]] Document read_document(const Json& root, Problems& problems);

// Checks each value on its own.
void check_values(const Document& document, Problems& problems);

// Spells out the short forms.
[[nodiscard]] Scenario expand(Document document, Gaps& gaps, Problems& problems);

// Checks the values against each other.
void check_references(const Scenario& scenario, const Gaps& gaps, Problems& problems);
// The part of that about what the release, the mode and the fixes allow.
void check_release(const Scenario& scenario, const Place& root);
// Warns of records that an old release, or its message format, cannot handle.
void check_records(const Scenario& scenario, const Place& root);
// That which depends on where the controllers run.
void check_control_settings(const Scenario& scenario, const Place& root);

// The rules of a challenge, if it is one.
void check_challenge(const Scenario& scenario, const Place& root);
// Those about consumer groups, and about an operator's steps.
void check_groups(const Scenario& scenario, const Place& root);
class Directory;
void check_operations(const Scenario& scenario, const Directory& directory, const Place& root);

}  // namespace highwater::scenario
