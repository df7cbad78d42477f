#include "teach/course/grade.hpp"

#include "scenario/load/built_in.hpp"
#include "scenario/load/edit.hpp"
#include "tests/support/play.hpp"
#include "tests/support/source.hpp"

namespace highwater::test {
namespace {

using Mark = course::Grade::Mark;
using Flags = std::vector<std::string>;

course::Grade graded(const std::string& name, const Flags& changes) {
  const scenario::Scenario challenge = valid(scenario::load(name));
  return course::grade(challenge, valid(edited(challenge, {.set = changes})));
}

std::string refusal(const std::string& name, const Flags& changes) {
  const course::Grade grade = graded(name, changes);
  REQUIRE(grade.mark == Mark::disallowed);
  return grade.reasons.at(0);
}

TEST_CASE(
    "Each challenge is unsolved as it stands, and has an answer that passes and one that fails") {
  int challenges = 0;
  for (const scenario::BuiltIn& built_in : scenario::built_ins()) {
    const scenario::Scenario challenge = parse(built_in.text);
    if (!challenge.challenge) continue;
    ++challenges;
    INFO(built_in.name);
    const auto mark_of = [&](const std::string& answer) {
      const std::string folder = test::in_source("tests/course/answers/") + challenge.name;
      return course::grade(challenge, valid(scenario::load(folder + answer))).mark;
    };
    CHECK_FALSE(course::why_no_challenge(challenge));
    CHECK(course::grade(challenge, challenge).mark == Mark::failed);
    CHECK(mark_of("/passing.json") == Mark::passed);
    CHECK(mark_of("/failing.json") == Mark::failed);
  }
  CHECK(challenges >= 10);
}

TEST_CASE("An answer may change only what the rules name") {
  const std::string name = "challenge-acks";
  CHECK(graded(name, {"acks=1", "/name=mine", "/description=mine"}).mark == Mark::failed);
  CHECK(refusal(name, {"/kafka=3.9"}) == "/kafka may not be changed");
  CHECK(refusal(name, {"/seed=2"}) == "/seed may not be changed");
  CHECK(refusal(name, {"retries=1"}) == "/producers/0/config/retries may not be changed");
  CHECK(refusal(name, {"/topics/0/assignment=[[1,3,2]]"}).starts_with("/topics/0/assignment"));
  CHECK(refusal(name, {"/cluster/brokers=4"}) == "/cluster/brokers may not be changed");
  CHECK(refusal(name, {R"(/producers/-={"name": "b", "topic": "orders"})"}) ==
        "/producers may not be changed");
  CHECK(refusal(name, {R"(/timeline/-={"at": "1s", "do": "wipe", "nodes": 1})"}) ==
        "/timeline/0: wipe is not allowed");
}

TEST_CASE("An answer cannot change the rules, the goal or the given steps") {
  CHECK(refusal("challenge-acks", {"/seed=2", R"(/challenge/may_change=["/seed"])"}) ==
        "/seed may not be changed");
  CHECK(graded("challenge-acks", {"/expect={}"}).mark == Mark::failed);
  CHECK(graded("challenge-isr", {"/timeline=[]"}).mark == Mark::failed);
  CHECK(refusal("challenge-unclean-election", {"/timeline/1/for=1s"}) ==
        "the challenge's stop at 15s is missing or changed");
  CHECK(graded("challenge-unclean-election",
               {"min.insync.replicas=2",
                R"(/timeline/-={"at": "1s", "expect": {"node": 1, "state": "down"}})"})
            .mark == Mark::passed);
}

TEST_CASE("Each node that a fault hits counts") {
  const auto step = [](const std::string& fields) {
    return R"(/timeline/-={"at": "5s", )" + fields + "}";
  };
  CHECK(refusal("challenge-acks", {step(R"("do": "power_off", "nodes": "brokers")")}) ==
        "it has 3 faults, and the limit is 2");
  CHECK(graded("challenge-acks", {step(R"("do": "cut", "from": 1, "to": [2, 3], "for": "1s")")})
            .faults == 1);
  CHECK(
      graded("challenge-acks", {step(R"("do": "isolate", "nodes": [1, 2], "except": 3)")}).faults ==
      2);
  CHECK(graded("challenge-acks",
               {step(R"("do": "crash", "nodes": 1)"), step(R"("do": "start", "nodes": 1)")})
            .faults == 1);
}

TEST_CASE("A delay both ways on one link is one fault") {
  const std::string both_ways =
      R"(/timeline/-={"at": "5s", "do": "delay", "from": [1, 3], "to": [1, 3], "by": "1s"})";
  CHECK(graded("challenge-high-watermark", {both_ways}).faults == 1);
}

TEST_CASE("An answer that is opened again is judged by its challenge, and never by itself") {
  const scenario::Scenario challenge = valid(scenario::load("challenge-acks"));
  CHECK(course::challenge_behind(challenge) == challenge);
  CHECK(course::challenge_behind(parse(R"({"name": "challenge-acks"})")) == challenge);
  CHECK_FALSE(course::challenge_behind(parse(R"({"name": "lesson-acks"})")));
}

TEST_CASE("A challenge that could not be graded fairly is refused") {
  const auto why = [](std::string_view json) {
    return course::why_no_challenge(parse(json)).value_or("");
  };
  CHECK(why("{}") == R"(it has no "challenge")");
  CHECK(why(R"({"challenge": {}})") == "it expects nothing, so every answer would pass");
  CHECK(why(R"({"challenge": {}, "timeline": [{"do": "describe"}]})") ==
        R"(/timeline/0 has no "at")");
  const scenario::Reading misspelt = scenario::read(
      R"({"challenge": {"may_do": ["crsh"], "may_change": ["akcs", "/kafak"]}})", "a.json");
  REQUIRE(misspelt.diagnostics.size() == 3);
  for (const scenario::Diagnostic& each : misspelt.diagnostics)
    CHECK(each.cause.find("did you mean") != std::string::npos);
}

}  // namespace
}  // namespace highwater::test
