// From JSON to a scenario, in order. Each goes on after an error, with a stand-in for the faulty
// value, so that all of a file's errors are reported together.
#pragma once

#include "scenario/json/document.hpp"
#include "scenario/json/json.hpp"
#include "scenario/json/overrides.hpp"
#include "scenario/json/problems.hpp"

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

// Between the words of a client's library, which a file has, and the common ones.
void take_common_words(Document& document, Problems& problems);
[[nodiscard]] Document in_own_words(Document document);

// Gives the topics, and the clients' topics, the names of their clusters.
void qualify_topics(Document& document, Problems& problems);
// Likewise for the names in the steps and the links.
void qualify_references(Scenario& scenario, Problems& problems);
// Reports an error unless the scenario has that cluster.
bool expect_cluster(const Scenario& scenario, std::string_view name, const Place& place);

// Spells out the short forms.
[[nodiscard]] Scenario expand(Document document, Gaps& gaps, Problems& problems);

}  // namespace highwater::scenario
