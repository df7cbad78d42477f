#include "scenario/expectation.hpp"

#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

std::vector<Check> checks_in(const std::string& members) {
  const Scenario scenario = accepted(with_steps(R"({"expect": {)" + members + "}}"));
  return std::get<Expectation>(scenario.timeline[0].action).checks;
}

Check partition_check(const std::string& member) {
  return checks_in(R"("partition": "orders-0", )" + member).at(0);
}

bool passes(const std::string& member, const Found& found) {
  return holds(partition_check(member).matcher, found);
}

bool expectation_refused(const std::string& members, std::string_view part) {
  return refused(with_steps(R"({"expect": {)" + members + "}}"), part);
}

const BrokerList three_and_two{BrokerId{3}, BrokerId{2}};

TEST_CASE("a number is exact, or within a range that includes its ends") {
  CHECK(passes(R"("leader": 2)", std::int64_t{2}));
  CHECK_FALSE(passes(R"("leader": 2)", std::int64_t{3}));
  CHECK(passes(R"("leader_epoch": {"min": 1, "max": 2})", std::int64_t{2}));
  CHECK_FALSE(passes(R"("leader_epoch": {"min": 1})", std::int64_t{0}));
  CHECK_FALSE(passes(R"("leader_epoch": {"max": 1})", std::int64_t{2}));
}

TEST_CASE("null is only null") {
  CHECK(passes(R"("leader": null)", {}));
  CHECK_FALSE(passes(R"("high_watermark": null)", std::int64_t{0}));
  CHECK_FALSE(passes(R"("high_watermark": {"max": 5})", {}));
}

TEST_CASE("times are written in milliseconds, or with a unit") {
  CHECK(passes(R"("offline_ms": {"max": 2.5})", Duration{2500}));
  CHECK_FALSE(passes(R"("offline_ms": {"max": 2.5})", Duration{2501}));
  CHECK(passes(R"("offline_ms": "9s")", Duration{9s}));
}

TEST_CASE("an ISR compares as a set, and replicas in order") {
  CHECK(passes(R"("isr": [2, 3])", three_and_two));
  CHECK_FALSE(passes(R"("isr": [2])", three_and_two));
  CHECK_FALSE(passes(R"("isr": [1, 2, 3])", three_and_two));
  CHECK(passes(R"("isr": {"contains": 2})", three_and_two));
  CHECK_FALSE(passes(R"("isr": {"contains": [1, 2]})", three_and_two));
  CHECK(passes(R"("isr": {"size": 2})", three_and_two));
  CHECK_FALSE(passes(R"("isr": {"size": {"min": 3}})", three_and_two));
  CHECK(passes(R"("replicas": [3, 2])", three_and_two));
  CHECK_FALSE(passes(R"("replicas": [2, 3])", three_and_two));
}

TEST_CASE("a map gives one check for each key that it names") {
  CHECK(
      checks_in(
          R"("producer": "checkout", "errors": {"not_enough_replicas": 0}, "latency_ms": {"max": {"max": 7}})") ==
      std::vector<Check>{{Field::errors, "NOT_ENOUGH_REPLICAS", InRange{0, 0}},
                         {Field::latency_ms, "max", InRange{.max = 7000}}});
}

TEST_CASE("the order of an expectation's keys changes nothing") {
  CHECK(checks_in(R"("partition": "orders-0", "isr": {"size": 1, "contains": 1}, "leader": 1)") ==
        checks_in(R"("leader": 1, "isr": {"contains": 1, "size": 1}, "partition": "orders-0")"));
}

TEST_CASE("texts and partition names are matched") {
  CHECK(holds(checks_in(R"("node": "broker-1", "state": "Down")").at(0).matcher,
              std::string("down")));
  CHECK_FALSE(holds(IsText{"down"}, std::string("running")));
  const Check assignment =
      checks_in(R"("consumer": "billing", "assignment": ["orders-1", "orders-0"])").at(0);
  CHECK(holds(assignment.matcher, std::vector<std::string>{"orders-0", "orders-1"}));
  CHECK_FALSE(holds(assignment.matcher, std::vector<std::string>{"orders-0"}));
}

TEST_CASE("a check says what it expected and found") {
  const Check check = partition_check(R"("log_end": {"2": {"min": 5}})");
  CHECK(field_text(check) == "log_end[2]");
  CHECK(expected_text(check) == "at least 5");
  CHECK(expected_text(partition_check(R"("offline_ms": {"min": 1.5, "max": "2s"})")) ==
        "1.5 to 2000");
  CHECK(to_text(Found{three_and_two}) == "[3, 2]");
  CHECK(to_text(Found{Duration{2500}}) == "2.5");
  CHECK(to_text(Subject{PartitionsNamed{"orders-*"}}) == "partition orders-*");
}

TEST_CASE("an expectation that could never be judged is refused") {
  CHECK(expectation_refused(R"("producer": "checkout", "lost": 0)",
                            R"("lost" is known only after settling)"));
  CHECK(expectation_refused(R"("consumer": "billing", "acked": 0)", "not a field of a consumer"));
  CHECK(expectation_refused(R"("leader": 1)", "exactly one of"));
  CHECK(expectation_refused(R"("partition": "orders", "leader": 1)", R"(did you mean "orders-0")"));
  CHECK(expectation_refused(R"("partition": "logs-*", "leader": 1)", "no partition matches"));
  CHECK(expectation_refused(R"("partition": "orders-0", "leader": -1)", "write null"));
  CHECK(expectation_refused(R"("partition": "orders-0", "isr": [1, 4])", "no broker 4"));
  CHECK(expectation_refused(R"("partition": "orders-0", "isr": null)", "never null"));
  CHECK(expectation_refused(R"("partition": "orders-0", "log_end": {"x": 1})", "not a broker id"));
  CHECK(expectation_refused(R"("partition": "orders-0", "leader_epoch": {"min": 2, "max": 1})",
                            "above"));
  CHECK(expectation_refused(R"("partition": "orders-0", "leader_epoch": {})", "needs"));
  CHECK(expectation_refused(R"("node": 1, "state": "runing")", R"(did you mean "running")"));
  CHECK(expectation_refused(R"("producer": "checkout", "errors": {"NOT_ENOUGH_REPLICA": 1})",
                            "did you mean"));
  CHECK(expectation_refused(R"("producer": "checkout", "latency_ms": {"p95": 1})", "no key"));
  CHECK(refused(R"({"expect": {"isr": [1]}})", "not a field of the run's records"));
  CHECK(refused(R"({"expect": {"findings": ["stal"]}})", R"(did you mean "stall")"));
}

TEST_CASE("a glob's star takes any run of characters, and its question mark one") {
  CHECK(glob_matches("orders-*", "orders-12"));
  CHECK(glob_matches("*", ""));
  CHECK(glob_matches("*-?", "a-b-1"));
  CHECK(glob_matches("a*b*c", "abbbcbc"));
  CHECK_FALSE(glob_matches("*-?", "a-12"));
  CHECK_FALSE(glob_matches("orders", "orders-0"));
  CHECK_FALSE(glob_matches("Orders-*", "orders-0"));
}

}  // namespace
}  // namespace highwater::scenario
