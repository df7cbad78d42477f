#include "explore/fuzz/campaign.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "present/report/campaign.hpp"
#include "tests/support/play.hpp"

namespace highwater::explore {
namespace {

Plan plan_for_pairs(Goal goal, scenario::Overrides overrides = {}) {
  overrides.with.emplace_back("proposed");
  return {.overrides = std::move(overrides), .goal = goal, .draws_two_clusters = true};
}

TEST_CASE("Two drawn clusters of either mode keep their promises, and fail over") {
  for (const char* release : {"4.4", "3.9"}) {
    const Plan plan = plan_for_pairs(
        {.violations_only = true},
        {.kafka = release, .mode = release == std::string{"3.9"} ? "zookeeper" : "kraft"});
    const Summary summary = run_campaign(plan, {.runs = 120, .keep_going = true, .jobs = 2});
    INFO(report::campaign_text(summary, "findings", {}));
    for (const Discovery& each : summary.findings()) CHECK(each.known_bug.has_value());
    CHECK(summary.tally.situations.at(raw(Situation::fail_over)) > 0);
    CHECK(summary.tally.situations.at(raw(Situation::mirror_restart)) > 0);
  }
}

TEST_CASE("What a fail-over leaves behind is reported when it is asked for, and shrunk") {
  const Summary summary =
      run_campaign(plan_for_pairs({.kind = FindingKind::left_behind}), {.runs = 2000, .jobs = 2});
  const Discovery found = summary.findings().at(0);
  test::expect_ok(report::finding_file(found).text);
  CHECK(count_faults(found.scenario) <= 3);
}

TEST_CASE("Each cluster's unwritten topics get a writer, but no copy does") {
  Plan plan;
  const AddedClients added = start_from(plan, test::parse(R"({
    "clusters": [{"name": "east"}, {"name": "west"}],
    "topics": [{"name": "east/a"}, {"name": "west/b"}, {"name": "west/east.a"}],
    "mirrors": [{"name": "mm2", "from": "east", "to": "west"}]})"));
  REQUIRE(added.writers.size() == 2);
  CHECK(added.writers[1].topics == std::vector<std::string>{"west/b"});
}

}  // namespace
}  // namespace highwater::explore
