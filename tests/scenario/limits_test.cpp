#include "scenario/limits.hpp"

#include <fmt/format.h>

#include "scenario/json/json.hpp"
#include "scenario/validate/validate.hpp"
#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

// `item` may hold {} for its index.
std::string repeated(std::string_view item, std::int64_t count) {
  std::string list;
  for (std::int64_t index = 0; index < count; ++index) {
    list += index > 0 ? "," : "";
    list += fmt::format(fmt::runtime(item), index);
  }
  return list;
}

TEST_CASE("a file may have 64 MiB") {
  CHECK(refused("{}" + std::string((64 << 20) - 1, ' '), "limit of 64 MiB"));
}

TEST_CASE("values may nest 64 deep") {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  CHECK(refused(nested(64), "expected an object"));
  CHECK(refused(nested(65), "limit of 64 levels of nesting"));
  CHECK(refused(nested(100'000), "limit of 64 levels of nesting"));
  CHECK(refused("{}", "limit of 64 levels", {.set = {std::string(65, '/') + "=1"}}));
}

TEST_CASE("a cluster may have 1,000 brokers and 100 controllers") {
  CHECK(accepted(R"({"cluster": {"brokers": 1000, "controllers": 100}})").cluster.brokers.size() ==
        1000);
  CHECK(refused(R"({"cluster": {"brokers": 1001}})", "limit of 1,000 brokers"));
  CHECK(refused(R"({"cluster": {"brokers": 4294967299}})", "limit of 1,000 brokers"));
  CHECK(refused(R"({"cluster": {"brokers": [)" + repeated("{}", 1001) + "]}}",
                "limit of 1,000 brokers"));
  CHECK(refused(R"({"cluster": {"controllers": 101}})", "limit of 100 controllers"));
}

TEST_CASE("topics may have 200,000 partitions in all") {
  constexpr std::string_view limit = "limit of 200,000 partitions";
  CHECK(accepted(R"({"topics": [{"name": "a", "count": 4, "partitions": 50000}]})").topics.size() ==
        4);
  CHECK(refused(R"({"topics": [{"name": "a", "partitions": 200000}, {"name": "b"}]})", limit));
  CHECK(refused(R"({"topics": [{"name": "a", "partitions": 4294967297}]})", limit));
  CHECK(refused(R"({"topics": [{"name": "a", "count": 1e18}]})", limit));
  CHECK(refused(R"({"topics": [{"name": "a", "count": 200000, "partitions": 200000}]})", limit));
  CHECK(
      refused(R"({"topics": [{"name": "a", "count": 200000, "assignment": [[1], [2]]}]})", limit));
  CHECK(refused(
      R"({"cluster": {"config": {"num.partitions": 2147483647}}, "topics": [{"name": "a"}]})",
      limit));
}

TEST_CASE("no time is longer than 30 days") {
  constexpr std::string_view limit = "limit of 30 simulated days";
  CHECK(accepted(R"({"duration": "30d"})").duration == 720h);
  CHECK(refused(R"({"duration": "30d1us"})", limit));
  CHECK(refused(R"({"duration": "99999999999999999999999h"})", limit));
  CHECK(refused(with_steps(R"({"do": "pause", "nodes": 1, "for": "31d"})"), limit));
  CHECK(refused(R"({"cluster": {"network": {"latency": "31d"}}})", limit));
}

TEST_CASE("producers may offer a billion records in all") {
  constexpr std::string_view limit = "limit of a billion records";
  CHECK(accepted(with_producer(R"("rate": 1e8, "until": "10s")")).producers.size() == 1);
  CHECK(accepted(with_producer(R"("rate": 1e9, "records": 5)")).producers.size() == 1);
  CHECK(refused(with_producer(R"("rate": 1e8, "until": "10s1us")"), limit));
  CHECK(refused(with_producer(R"("rate": 1e30)"), limit));
  CHECK(refused(with_producer(R"("rate": 1e7, "count": 2)"), limit));
  CHECK(refused(with_producer(R"("records": 1000000001)"), limit));
  CHECK(refused(with_steps(R"({"do": "produce", "producer": "checkout", "count": 1e9})"), limit));
}

TEST_CASE("what multiplies is limited too") {
  CHECK(refused(with_producer(R"("count": 10001)"), "limit of 10,000 clients"));
  CHECK(refused(
      R"({"cluster": {"brokers": 20}, "topics": [{"name": "a", "partitions": 200000, "replication_factor": 11}]})",
      "limit of 2,000,000 replicas"));
  CHECK(refused(
      R"({"topics": [{"name": "a", "partitions": 200000}], "consumers": [{"name": "c", "count": 26, "topic": "a"}]})",
      "pairs of a client and a partition"));
  CHECK(refused(
      R"({"topics": [{"name": "a", "count": 1000}], "consumers": [{"name": "c", "count": 10000, "topic": "*"}]})",
      "once counts and globs are expanded"));
  const std::string long_topics =
      R"({"topics": [{"count": 2000, "name": ")" + std::string(240, 'a') + R"("}],)";
  const std::string step =
      R"({{"expect": {{"leader": 1, "partition": ")" + std::string(5000, '*') + R"(-999-0"}}}})";
  CHECK(refused(long_topics + R"("timeline": [)" + repeated(step, 1) + "]}",
                "comparisons for globs"));
}

TEST_CASE("lists, names and texts are limited") {
  CHECK(refused(R"({"timeline": [)" + repeated("0", 100'001) + "]}", "limit of 100,000 steps"));
  CHECK(refused(R"({"with": [)" + repeated("0", 200'001) + "]}", "limit of 200,000 items"));
  CHECK(refused(with_producer(R"("config": {)" + repeated(R"("k{}": 1)", 1001) + "}"),
                "limit of 1,000 keys"));
  CHECK(refused(with_producer(R"("rack": ")" + std::string(256, 'r') + '"'), "limit of 255 bytes"));
  CHECK(refused(R"({"name": ")" + std::string(100'001, 'n') + "\"}", "limit of 100,000 bytes"));
  CHECK(refused(with_producer(R"("record_size": "2GB")"), "limit of 1GB"));
}

TEST_CASE("a file of tiny values cannot fill the memory") {
  const std::string hundred_thousand = "[" + repeated("0", 99'999) + "]";
  const std::string text = "{\"a\": 1,\n\"b\\u002fc\": [" + repeated(hundred_thousand, 41) + "]}";
  CHECK(refused(text, "test.json:2: error: /b~1c/39: exceeds the limit of 4,000,000 JSON values"));
}

TEST_CASE("a list or a text far beyond its limit is refused while it is parsed") {
  const auto excess = [](const std::string& text) { return parse_json(text).problems.at(0); };
  const JsonProblem list = excess(R"({"topics": [)" + repeated("0", 500'000) + "]}");
  CHECK(list.pointer == "/topics/400000");
  CHECK(list.cause == limits::list_items.exceeded());
  const JsonProblem text = excess(R"({"name": ")" + std::string(900'000, 'x') + R"("})");
  CHECK(text.pointer == "/name");
  CHECK(text.cause == limits::text_bytes.exceeded());
}

TEST_CASE("a key given twice is found in an object of any size") {
  for (const std::int64_t count : {1, 15, 16, 17, 500}) {
    const ParsedJson parsed = parse_json("{" + repeated(R"("k{}": 1)", count) + R"(, "K0": [2]})");
    REQUIRE(parsed.problems.size() == 1);
    CHECK(parsed.problems[0].pointer == "/K0");
    CHECK(std::ssize(parsed.json.value().items) == count);
  }
}

TEST_CASE("the list of errors ends somewhere") {
  const Reading reading = read("{" + repeated(R"("unknown{}": 1)", 5000) + "}", "test.json");
  REQUIRE(reading.diagnostics.size() == 201);
  CHECK(reading.diagnostics.back().cause == "too many errors; the rest are not listed");
}

TEST_CASE("the limits hold for a scenario built in C++") {
  Scenario scenario;
  CHECK(validate(scenario).empty());
  scenario.cluster.brokers = numbered_servers(1001);
  scenario.duration = forever;
  scenario.topics = {{.name = "a", .layout = Spread{150'000, 1}},
                     {.name = "b", .layout = Spread{150'000, 1}}};
  CHECK(lines_of(validate(scenario)) ==
        "error: /duration: exceeds the limit of 30 simulated days\n"
        "error: /cluster/brokers: exceeds the limit of 1,000 brokers\n"
        "error: /topics/1/partitions: exceeds the limit of 200,000 partitions\n");
}

}  // namespace
}  // namespace highwater::scenario
