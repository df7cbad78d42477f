#include "teach/course/grade.hpp"

#include "scenario/load/built_in.hpp"
#include "scenario/load/edit.hpp"
#include "scenario/settings.hpp"
#include "teach/course/marks.hpp"
#include "teach/course/variant.hpp"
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
  CHECK(refusal(name, {"/kafka=3.9"}) == "The release of Kafka may not be changed.");
  CHECK(refusal(name, {"/seed=2"}) == "The scenario's seed may not be changed.");
  CHECK(refusal(name, {"retries=1"}) == "retries may not be changed.");
  CHECK(refusal(name, {"/topics/0/assignment=[[1,3,2]]"})
            .starts_with("The scenario's topics/0/assignment"));
  CHECK(refusal(name, {"/cluster/brokers=4"}) ==
        "The scenario's cluster/brokers may not be changed.");
  CHECK(refusal(name, {R"(/producers/-={"name": "b", "topic": "orders"})"}) ==
        "The scenario's producers may not be changed.");
  CHECK(refusal(name, {R"(/timeline/-={"at": "1s", "do": "wipe", "nodes": 1})"}) ==
        "This challenge allows no wipe.");
}

TEST_CASE("An answer cannot change the rules, the goal or the given steps") {
  CHECK(refusal("challenge-acks", {"/seed=2", R"(/challenge/may_change=["/seed"])"}) ==
        "The scenario's seed may not be changed.");
  CHECK(graded("challenge-acks", {"/expect={}"}).mark == Mark::failed);
  CHECK(graded("challenge-isr", {"/timeline=[]"}).mark == Mark::failed);
  CHECK(refusal("challenge-unclean-election", {"/timeline/1/for=1s"}) ==
        "The challenge's stop at 15s must stay as it was.");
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
        "It has 3 faults, and the limit is 2.");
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

TEST_CASE("A setting that is put back has not been changed") {
  for (const scenario::BuiltIn& built_in : scenario::built_ins()) {
    const scenario::Scenario challenge = parse(built_in.text);
    // Kafka refuses acks=0 in transactions.
    if (!challenge.challenge || transactional_id_of(challenge.producers.back())) continue;
    INFO(built_in.name);
    const std::string min_isr{
        scenario::value_in(challenge.topics[0].config, "min.insync.replicas").value_or("1")};
    const std::string acks{
        scenario::value_in(challenge.producers[0].config, "acks").value_or("-1")};
    scenario::Scenario answer =
        valid(edited(challenge, {.set = {"min.insync.replicas=3", "acks=0", "/kafka=2.7"}}));
    answer = valid(edited(
        answer, {.set = {"min.insync.replicas=" + min_isr, "acks=" + acks, "/kafka=4.4.0"}}));
    CHECK(course::grade(challenge, answer).mark == Mark::failed);
  }
  CHECK(refusal("challenge-acks", {"min.insync.replicas=1"}) ==
        "min.insync.replicas may not be changed.");
  CHECK(
      refusal("challenge-page-cache", {"log.flush.interval.messages=1"}).starts_with("log.flush"));
}

TEST_CASE("A missed goal is told with its time, in the lesson's words") {
  CHECK(graded("challenge-replicas", {}).reasons ==
        Flags{"At 20s, the leader of orders-0 had to be nobody, and not broker-1."});
  CHECK(graded("challenge-isr", {}).reasons ==
        Flags{"At 3s, the ISR of orders-0 had to be broker-1 and broker-2, and not broker-1, "
              "broker-2 and broker-3."});
  CHECK(graded("challenge-write-path", {R"(/timeline/-={"at": "1s", "do": "stop", "nodes": 3})"})
            .reasons.back() ==
        "At 20s, the number of times that the controller changed the leader or the followers of "
        "orders-0 had to be 0, and not 1.");
}

TEST_CASE("Each student's variant is unsolved, can be solved, and takes no other's answer") {
  for (const scenario::BuiltIn& built_in : scenario::built_ins()) {
    const scenario::Scenario challenge = parse(built_in.text);
    if (!challenge.challenge) continue;
    const scenario::Scenario solution = valid(
        scenario::load(in_source("tests/course/answers/") + challenge.name + "/passing.json"));
    for (int number = 0; number < 20; ++number) {
      const std::string name = "student " + std::to_string(number);
      INFO(challenge.name << " for " << name);
      const auto mark_of = [&](const scenario::Scenario& answer, const std::string& student) {
        return course::grade(challenge,
                             course::as_attempt(course::variant_of(answer, name, {}), student))
            .mark;
      };
      CHECK(mark_of(challenge, name) == Mark::failed);
      CHECK(mark_of(solution, name) == Mark::passed);
      CHECK(mark_of(solution, "another") == Mark::disallowed);
    }
  }
}

// Saved answers rest on a name giving the same variant in every release.
TEST_CASE("A variant's task has its own brokers, times and counts") {
  const scenario::Scenario variant =
      course::set_for("student 1", valid(scenario::load("challenge-high-watermark")));
  CHECK(variant.description ==
        "At 22s, broker-2 must still be the leader and hold 90 records or more, with its high "
        "watermark at 30 or less.");
  CHECK(variant.seed == 403666261);
  CHECK(course::set_for("student 2", valid(scenario::load("challenge-min-isr"))).description ==
        "Keep acks=all writes flowing with both followers stopped: 140 records must be "
        "acknowledged by 23s. Then lose an acknowledged record, with one more fault.");
}

TEST_CASE("A variant's task is reworded wherever a word stands") {
  const scenario::Scenario challenge =
      parse(R"json({"description": "(Broker-1) holds 1,000 by\n20s, with 2 faults; or 2?",
      "topics": [{"name": "t", "assignment": [[1, 2, 3]]}], "challenge": {},
      "timeline": [{"at": "20s", "expect": {"partition": "t-0", "high_watermark": {"min": 2, "max": 1000}}}]})json");
  const scenario::Scenario variant = course::set_for("student 2", challenge);
  const BrokerId first = std::get<Assignment>(variant.topics[0].layout)[0][0];
  CHECK(variant.description ==
        "(broker-" + std::to_string(raw(first)) + ") holds 2,000 by\n28s, with 2 faults; or 4?");
}

TEST_CASE("A topic's own value is a change, where a step alters the default") {
  const scenario::Scenario challenge =
      parse(R"({"topics": [{"name": "t"}], "challenge": {}, "expect": {"lost": 0},
      "timeline": [{"at": "1s", "do": "alter_config", "config": {"min.insync.replicas": 3}}]})");
  CHECK(course::grade(challenge,
                      valid(edited(challenge, {.set = {"/topics/0/config/min.insync.replicas=1"}})))
            .mark == Mark::disallowed);
}

TEST_CASE("Two answers under one name are both held back") {
  std::vector<course::Marked> answers{
      {"a.json", "One"}, {"b.json", "one "}, {"c.json", "two"}, {"d.json"}, {"e.json"}};
  answers.push_back({"c-first-try.json", "two", {Mark::failed}});
  disallow_shared_names(answers);
  for (const course::Marked& each : answers)
    CHECK((each.grade.mark == Mark::disallowed) == (each.file < "c"));
  CHECK(gradescope_json(answers).find(R"("score": 1)") != std::string::npos);
  CHECK(gradescope_json(std::span{answers}.first(1)).find(R"("score": 0)") != std::string::npos);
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

TEST_CASE("A variant moves a broker on every cluster, unless one of them tells it apart") {
  const scenario::Scenario challenge = parse(R"({"challenge": {},
      "description": "Crash west/broker-1.",
      "clusters": [{"name": "east", "brokers": 4}, {"name": "west", "brokers": 3}],
      "topics": [{"name": "east/t", "assignment": [[4]]}, {"name": "west/t", "assignment": [[1]]}],
      "timeline": [{"at": "5s", "do": "crash", "nodes": "west/broker-1"}]})");
  int moved = 0;
  for (int number = 0; number < 20; ++number) {
    const scenario::Scenario variant = course::set_for(std::to_string(number), challenge);
    CHECK(std::get<Assignment>(variant.topics[0].layout)[0][0] == BrokerId{4});
    const BrokerId holder = std::get<Assignment>(variant.topics[1].layout)[0][0];
    const std::string name = "west/broker-" + std::to_string(raw(holder));
    CHECK(to_text(std::get<scenario::Crash>(variant.timeline[0].action).nodes[0]) == name);
    CHECK(variant.description == "Crash " + name + ".");
    moved += holder != BrokerId{1} ? 1 : 0;
  }
  CHECK(moved > 5);
}

TEST_CASE("A challenge with several clusters guards each, and its mirrors") {
  const std::string name = "challenge-mirroring";
  CHECK(refusal(name, {"/clusters/1/kafka=3.9"}) == "The release of Kafka may not be changed.");
  CHECK(refusal(name, {"offset.lag.max=5"}) == "offset.lag.max may not be changed.");
  CHECK(graded(name, {R"(/timeline/-={"at": "20s", "do": "fail_over", "nodes": "clients",
                                      "to": "west"})"})
            .reasons.at(0)
            .starts_with(
                "In the end, the number of records that fail-overs left behind had to be 0"));
  const scenario::Scenario lenient = valid(scenario::load(
      name, {.set = {R"(/challenge/may_change=["offset.lag.max", "/links/0/latency"])"}}));
  const scenario::Overrides changes{.set = {"offset.lag.max=5", "/links/0/latency=1ms"}};
  CHECK(course::grade(lenient, valid(edited(lenient, changes))).mark == Mark::failed);
}

}  // namespace
}  // namespace highwater::test
