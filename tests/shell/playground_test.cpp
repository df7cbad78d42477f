// The playground's engine, asked as its page asks it.
#include <nlohmann/json.hpp>

#include "scenario/load/built_in.hpp"
#include "teach/playground/engine.hpp"
#include "tests/support/play.hpp"

namespace highwater::test {
namespace {

nlohmann::json engine_reply(const nlohmann::json& request) {
  nlohmann::json reply = nlohmann::json::parse(playground::answer(request.dump()));
  INFO(reply.dump().substr(0, 500));
  REQUIRE(reply.contains("diagnostics"));
  return reply;
}

std::string built_in_text(std::string_view name) {
  return std::string{row_named(scenario::built_ins(), name)->text};
}

TEST_CASE("Steps that a click adds solve the challenge with two clusters") {
  const std::string origin = built_in_text("challenge-mirroring");
  std::string text = origin;
  const auto mark_after = [&](const std::string& step) {
    text =
        engine_reply(
            {{"do", "edit"}, {"text", text}, {"origin", origin}, {"set", {"/timeline/-=" + step}}})
            .at("text");
    return engine_reply({{"do", "play"}, {"text", text}, {"origin", origin}})
        .at("challenge")
        .at("mark");
  };
  CHECK(
      mark_after(R"x({"at": "20s", "do": "fail_over", "nodes": "cluster(east)", "to": "west"})x") ==
      "failed");
  CHECK(mark_after(R"({"at": "11s", "do": "stop", "nodes": "checkout"})") == "passed");
  CHECK(mark_after(R"({"at": "25s", "do": "wipe", "nodes": "west/broker-1"})") == "disallowed");
}

TEST_CASE("What another release brings is told of the cluster that gets it") {
  const std::string text = built_in_text("lesson-mirroring");
  const auto notes_after = [&](const std::string& change) {
    return engine_reply({{"do", "edit"}, {"text", text}, {"origin", text}, {"set", {change}}})
        .at("notes");
  };
  CHECK(notes_after("/kafka=3.9").at(0) == "It has no eligible leader replicas.");
  CHECK(notes_after("/clusters/1/kafka=3.9").at(0) == "west: It has no eligible leader replicas.");
}

}  // namespace
}  // namespace highwater::test
