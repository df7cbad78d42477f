#include "scenario/json/reference.hpp"

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "scenario/json/actions.hpp"
#include "scenario/json/schema.hpp"
#include "tests/scenario/reading.hpp"
#include "tests/support/source.hpp"

namespace highwater::scenario {
namespace {

std::string path_of_page(const std::string& name) {
  return test::in_source("docs/") + name;
}

std::string text_of_page(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(path_of_page(name)).rdbuf();
  return text.str();
}

TEST_CASE("the reference pages hold the tables that validation uses") {
  for (const std::string name : {"scenarios.md", "configuration.md"}) {
    const std::string current = with_reference_tables(text_of_page(name));
    REQUIRE(current.find("|---|") != std::string::npos);
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    if (std::getenv("HIGHWATER_UPDATE_DOCS") != nullptr)
      std::ofstream(path_of_page(name)) << current;
    INFO("docs/" << name << " is out of date: run test_scenario with HIGHWATER_UPDATE_DOCS=1");
    const bool up_to_date = text_of_page(name) == current;
    CHECK(up_to_date);
  }
}

TEST_CASE("the example in the reference is a valid scenario") {
  const std::string page = text_of_page("scenarios.md");
  const std::size_t start = page.find('{');
  CHECK(accepted(page.substr(start, page.find("```", start) - start)).timeline.size() == 2);
}

void check_references_in(const nlohmann::json& part, const nlohmann::json& schema) {
  if (!part.is_structured()) return;
  if (part.contains("$ref")) {
    const auto target = part["$ref"].get<std::string>();
    INFO(target);
    CHECK(schema.contains(nlohmann::json::json_pointer(target.substr(1))));
  }
  for (const nlohmann::json& inner : part) check_references_in(inner, schema);
}

TEST_CASE("the schema is strict JSON that describes every action") {
  const nlohmann::json schema = nlohmann::json::parse(json_schema());
  CHECK(schema["$schema"] == "https://json-schema.org/draft/2020-12/schema");
  check_references_in(schema, schema);
  const nlohmann::json& definitions = schema["$defs"];
  CHECK(definitions["step"]["oneOf"].size() == all_actions().size() + 1);
  CHECK(definitions["producer"]["properties"]["record_size"]["default"] == "1KB");
  CHECK(definitions["producer"]["required"] == nlohmann::json::array({"name", "topic"}));
  CHECK(definitions["producer_config"]["properties"]["linger.ms"]["default"] == 5);
}

}  // namespace
}  // namespace highwater::scenario
