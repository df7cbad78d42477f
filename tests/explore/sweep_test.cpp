#include "explore/sweep/sweep.hpp"
#include "present/report/csv.hpp"
#include "present/report/sweep.hpp"
#include "scenario/json/write.hpp"
#include "tests/support/play.hpp"

namespace highwater::test {
namespace {

using Words = std::vector<std::string>;

Words axis_values(const std::string& text) {
  return explore::parse_axis(text).value.value().values;
}

// The leader is cut off from 4s to 8s. TCP's next retransmission is at 10.2s, and until then it
// alone has what it takes.
explore::Sweep power_cut_sweep(const Words& axes) {
  explore::Sweep sweep{{"cut.json", R"({"duration": "12s",
      "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
      "producers": [{"name": "p", "topic": "t", "rate": 10, "from": "50ms"}],
      "timeline": [{"at": "1s", "do": "power_off", "nodes": 1},
                   {"at": "4s", "do": "cut", "from": 1, "to": [2, 3], "for": "4s"}]})"}};
  for (const std::string& text : axes)
    sweep.axes.push_back(explore::parse_axis(text).value.value());
  return sweep;
}

TEST_CASE("An axis lists values, or ranges with both ends") {
  CHECK(axis_values("acks=0, 1,all") == Words{"0", "1", "all"});
  CHECK(axis_values("k=1..3") == Words{"1", "2", "3"});
  CHECK(axis_values("k=0..10/4") == Words{"0", "4", "8", "10"});
  CHECK(axis_values("k=500ms..1.5s/500ms,1m") == Words{"500ms", "1s", "1.5s", "1m"});
  CHECK(axis_values("k=1MB/s..2MB/s/1MB/s") == Words{"1MB/s", "2MB/s"});
  CHECK(axis_values(R"json(k=[1,2],"a,b..c",rack(a))json") ==
        Words{"[1,2]", R"("a,b..c")", "rack(a)"});
  CHECK(axis_values("/timeline/0/at=1m,5s") == Words{"5s", "1m"});
  for (const char* bad : {"acks", "=1", "k=", "k=1,,2", "k=1,1", "k=3..1", "k=1..3/0", "k=1s..3s",
                          "k=1s..3MB/1s", "k=0..1000000"}) {
    INFO(bad);
    CHECK_FALSE(explore::parse_axis(bad).value);
  }
}

TEST_CASE("Each run of a sweep equals that run alone, on any number of jobs") {
  explore::Sweep sweep = power_cut_sweep({"kafka=3.9,4.4", "acks=1,all"});
  sweep.overrides = {.seed = "5", .kafka = "4.0", .set = {"/timeline/0/at=6s"}};
  sweep.seeds = 2;
  const std::vector<explore::SweepRow> rows = run_sweep(sweep, 3);
  REQUIRE(rows.size() == 8);
  CHECK(rows == run_sweep(sweep, 1));
  const scenario::Overrides sixth{
      .seed = "6", .kafka = "4.4", .set = {"/timeline/0/at=6s", "acks=1"}};
  CHECK(rows[5] ==
        explore::row_of(2, cluster::run(test::parse_as_given(sweep.source.bytes, sixth))));
  CHECK(rows[5].records.lost == 20);
  CHECK(rows[7].records.lost == 0);
}

TEST_CASE("Varying a fault's time shows when it does harm") {
  const explore::Sweep sweep = power_cut_sweep({"acks=1,all", "/timeline/0/at=3s..12s/1s"});
  const std::string text = report::sweep_text({"cut.json", sweep, run_sweep(sweep, 2)});
  INFO(text);
  const std::size_t safe = text.find("With acks=all:");
  CHECK(text.find("With acks=1:\n    records are lost at 5s..10s\n") < safe);
  CHECK(text.find("records are lost", safe) == std::string::npos);
  CHECK(text.find("highwater run cut.json --seed 1 --set acks=all --set /timeline/0/at=10s\n") !=
        std::string::npos);
}

TEST_CASE("A sweep shows what a longer link leaves behind, and what rarer syncs have read again") {
  explore::Sweep sweep = power_cut_sweep({"/links/0/latency=1ms,60ms", "offset.lag.max=0,2000"});
  sweep.source.bytes = scenario::write(test::valid(scenario::load("region-loss")));
  const report::SweepReport report{"region-loss", sweep, run_sweep(sweep, 2)};
  const auto of = [&](std::size_t row) { return report.rows.at(row).crossing.value(); };
  CHECK(of(2).left_behind > 5 * of(0).left_behind);
  CHECK(of(1).reread > 2 * of(0).reread);
  CHECK(report::sweep_text(report).find("Left behind  Read again") != std::string::npos);
  CHECK(report::sweep_csv(report).find(",left_behind,reread,") != std::string::npos);
}

TEST_CASE("A sweep can be abandoned") {
  explore::Sweep sweep = power_cut_sweep({"/duration=20d"});
  CHECK_THROWS_AS(run_sweep(sweep, 2, [](std::int64_t) { throw std::runtime_error{"enough"}; }),
                  std::runtime_error);
}

TEST_CASE("No CSV cell is a formula") {
  CHECK(report::csv_line(Words{"=1+1", " @a", "-1", "-1+1", "a;=b", "x\"y", "", "a-b"}) ==
        "'=1+1,' @a,-1,'-1+1,\"a;=b\",\"x\"\"y\",,a-b\n");
}

}  // namespace
}  // namespace highwater::test
