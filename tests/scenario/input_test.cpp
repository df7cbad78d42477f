// Files as people save them, and the errors that they get.
#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

constexpr std::string_view clean_file = R"({
  "description": "a // b, ]",
  "duration": "90s",
  "cluster": {"brokers": 3},
  "topics": [{"name": "orders", "partitions": 3, "config": {"unclean.leader.election.enable": true}}],
  "timeline": [{"at": "1500ms", "do": "cut", "from": "broker-1", "one_way": true}],
  "expect": {"verdict": "no-loss"}
})";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (std::size_t at = result.find(from); at != std::string::npos;
       at = result.find(from, at + to.size())) {
    result.replace(at, from.size(), to);
  }
  REQUIRE(result != text);
  return result;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8U);
    const auto low = static_cast<char>(unit & 0xffU);
    bytes += {big_endian ? high : low, big_endian ? low : high};
  }
  return bytes;
}

TEST_CASE("a byte-order mark and other line ends change nothing") {
  const Scenario clean = accepted(clean_file);
  CHECK(accepted("\xef\xbb\xbf" + std::string(clean_file)) == clean);
  CHECK(accepted(replaced(clean_file, "\n", "\r\n")) == clean);
  CHECK(accepted(replaced(clean_file, "\n", " // note\r")) == clean);
  CHECK(accepted(replaced(clean_file, "\n ", "\n\xc2\xa0")) == clean);
}

TEST_CASE("UTF-16 is read in both byte orders, with or without a mark") {
  const std::u16string text = u"{\"description\": \"caf\u00e9 \U0001F30A\"}";
  for (const bool big_endian : {false, true}) {
    CHECK(accepted(utf16(text, big_endian)).description == "caf\u00e9 \U0001F30A");
    CHECK(accepted(utf16(u"\ufeff" + text, big_endian)).description == "caf\u00e9 \U0001F30A");
  }
}

TEST_CASE("text that is not UTF-8 is taken for Windows-1252") {
  CHECK(accepted("{\"description\": \"caf\xe9 \x80\"}").description == "caf\u00e9 \u20ac");
}

TEST_CASE("comments and trailing commas change nothing, and strings keep theirs") {
  const Scenario clean = accepted(clean_file);
  CHECK(clean.description == "a // b, ]");
  CHECK(accepted(replaced(clean_file, "\n", " // it's \"a\" note\n")) == clean);
  CHECK(accepted(replaced(clean_file, "\n", " /* two\nlines */ # more\n")) == clean);
  CHECK(accepted(replaced(clean_file, "}", ", /* last */ }")) == clean);
  CHECK(accepted(replaced(clean_file, "}]", "},]")) == clean);
  CHECK(accepted("```json\n" + std::string(clean_file) + "\n```\n") == clean);
  CHECK(refused(R"({"topics": [,]})", "not valid JSON"));
}

TEST_CASE("keywords, fields and config keys may be in any letter case") {
  CHECK(
      accepted(
          R"({"Description": "a // b, ]", "DURATION": "90S", "Cluster": {"Brokers": 3, "Mode": "KRaft"},
    "Topics": [{"Name": "orders", "Partitions": 3, "Config": {"Unclean.Leader.Election.Enable": "TRUE"}}],
    "Timeline": [{"At": "1500MS", "Do": "CUT", "From": "Broker-1", "One_Way": "True"}],
    "Expect": {"Verdict": "No-Loss"}})") == accepted(clean_file));
  CHECK(
      refused(with_steps(R"({"do": "crash", "nodes": "Checkout"})"), R"(did you mean "checkout")"));
}

TEST_CASE("numbers and durations may be spelled in other ways") {
  const Scenario clean = accepted(clean_file);
  CHECK(accepted(replaced(clean_file, ": 3", R"(: "3")")) == clean);
  CHECK(accepted(replaced(clean_file, ": 3", ": 3.0")) == clean);
  CHECK(accepted(replaced(clean_file, "90s", "1m30s")) == clean);
  CHECK(accepted(replaced(clean_file, "1500ms", "1.5 s")) == clean);
  CHECK(accepted(R"({"kafka": 4.4})").kafka == Release{});
}

TEST_CASE("a duration without a unit is refused") {
  CHECK(refused(R"({"duration": 60})", R"(/duration: "60" lacks a unit)"));
  CHECK(refused(R"({"duration": "60"})", "lacks a unit"));
}

TEST_CASE("a key given twice is refused, in whatever letter case") {
  CHECK(refused("{\"seed\": 1,\n\"seed\": 1}",
                R"(test.json:2: error: /seed: "seed" is given twice)"));
  CHECK(refused(R"({"cluster": {"brokers": 3, "Brokers": [1]}})", "/cluster/Brokers"));
  CHECK(refused(with_producer(R"("config": {"acks": 1, "acks ": 0})"), "given twice"));
}

TEST_CASE("an error names the file, the line, the field, the cause and the nearest word") {
  const Reading reading = read(replaced(clean_file, R"("cut")", R"("cutt")"), "dir/orders.json");
  CHECK(
      lines_of(reading.diagnostics) ==
      "dir/orders.json:6: error: /timeline/0/do: unknown action \"cutt\"; did you mean \"cut\"?\n");
}

TEST_CASE("lines are counted through comments, CRLF and the end of a number") {
  CHECK(
      refused("/* one\r\ntwo */ {\"cluster\": {\"brokers\": [\r\n1,\r\n-2\r\n]}}", "test.json:4:"));
  CHECK(refused(utf16(u"{\n\n\"seed\": \"x\"}", false), "test.json:3:"));
}

TEST_CASE("broken JSON is located and explained") {
  CHECK(refused("{\"seed\": 1\n\"name\": \"x\"}", "test.json:2: error: not valid JSON"));
  CHECK(refused("{\"seed\": 1\n\"name\": \"x\"}", "is a comma missing"));
  CHECK(refused("{\"name\": \"x\n}",
                "test.json:1: error: /name: not valid JSON: a string is not closed"));
  CHECK(refused("{'seed': 1}", "double quotes"));
  CHECK(refused(R"({"seed": 1e999})", "too large"));
  CHECK(refused("{} {}", "not valid JSON"));
  CHECK(refused("{ /* open", "not valid JSON"));
  CHECK(refused(std::string_view("{} \0x", 5), "zero byte"));
  CHECK(refused(" // nothing\n", "no JSON"));
  CHECK(refused("[]", "expected an object, found a list"));
}

TEST_CASE("all of a file's errors are reported together, by line") {
  const Reading reading = read(R"({"seed": 1, "seed": 2,
    "duratoin": "10s",
    "topics": [{"name": "orders", "replication_factor": 4,
                "config": {"retention.sm": 1}}],
    "producers": [{"name": "checkout", "topic": "order",
                   "rate": "fast"}],
    "timeline": [{"do": "crash", "nodes": 9}]})",
                               "test.json");
  std::vector<std::string> places;
  places.reserve(reading.diagnostics.size());
  for (const Diagnostic& error : reading.diagnostics)
    places.push_back(std::to_string(error.line) + error.field);
  CHECK(places == std::vector<std::string>{"1/seed", "2/duratoin", "3/topics/0/replication_factor",
                                           "4/topics/0/config/retention.sm", "5/producers/0/topic",
                                           "6/producers/0/rate", "7/timeline/0/nodes"});
}

TEST_CASE("one mistake gives one error") {
  CHECK(refused(replaced(with_steps(""), R"("topics")", R"("topcs")"), R"(did you mean "topics")"));
  CHECK(refused(with_steps(R"({"do": "crash", "node": 1})"), R"(did you mean "nodes")"));
  CHECK(
      refused(R"({"cluster": {"brokers": "five"}, "topics": [{"name": "a", "assignment": [[5]]}]})",
              "/cluster/brokers"));
  CHECK(
      refused(R"({"duration": 100, "timeline": [{"at": "90s", "do": "describe"}]})", "/duration"));
  CHECK(refused(R"({"topics": [{"name": "a", "count": 500, "replication_factor": 4}]})",
                "/topics/0/"));
}

TEST_CASE("an error after a counted entry points into the file, not into the expansion") {
  CHECK(refused("{\"topics\": [{\"name\": \"a\", \"count\": 5},\n{\"name\": \"a-3\"}]}",
                "test.json:2: error: /topics/1/name"));
}

TEST_CASE("a real key that is not modelled gets one warning, however often it is used") {
  const Reading reading =
      read(R"({"topics": [{"name": "a", "count": 3, "config": {"preallocate": true}},
                                              {"name": "b", "config": {"preallocate": true}}]})",
           "test.json");
  CHECK(reading.scenario.has_value());
  CHECK(lines_of(reading.diagnostics) ==
        "test.json:1: warning: /topics/0/config/preallocate: preallocate is not modelled, so it is "
        "ignored\n");
}

TEST_CASE("a warning that could change the verdict is a caveat") {
  const Reading reading = read(
      with_producer(
          R"("config": {"transaction.two.phase.commit.enable": true, "client.dns.lookup": "use_all_dns_ips"})"),
      "test.json");
  CHECK(reading.scenario.has_value());
  REQUIRE(reading.diagnostics.size() == 2);
  CHECK(reading.diagnostics[0].severity == Severity::caveat);
  CHECK(reading.diagnostics[1].severity == Severity::warning);
}

TEST_CASE("a key that Kafka does not have is an error") {
  CHECK(refused(with_producer(R"("config": {"ack": 1})"), R"(did you mean "acks")"));
  CHECK(refused(with_producer(R"("linger.ms": 1)"), R"(go inside "config")"));
}

TEST_CASE("what a release or its mode never had is refused as such") {
  CHECK(refused(R"({"cluster": {"mode": "zookeeper"}})", "Kafka 4.4 has no ZooKeeper mode"));
  CHECK(refused(R"({"kafka": "2.7", "cluster": {"mode": "kraft"}})", "came with 2.8"));

  CHECK(refused(R"({"kafka": "2.0", "with": "KIP-966"})", "only in KRaft mode"));
  CHECK(refused(R"({"without": "KIP-380"})", "only in ZooKeeper mode"));
  CHECK(refused(R"({"kafka": "0.10.2", "with": "KIP-279"})", "builds on KIP-101"));
  CHECK(refused(R"({"kafka": "0.8.2", "topics": [{"name": "t"}],
                  "consumers": [{"name": "c", "topic": "t", "config": {"group.id": "g"}}]})",
                "needs Kafka 0.9.0 or later"));
  for (const std::string selector : {"zookeeper-1", "zookeepers"}) {
    CHECK(refused(with_steps(R"({"do": "crash", "nodes": ")" + selector + "\"}"),
                  "needs ZooKeeper mode"));
  }
  CHECK(refused(R"({"kafka": "9.9"})", "not a Kafka release"));
  CHECK(refused(R"({"without": ["KIP-996"]})", R"(did you mean "KIP-966")"));
  CHECK(refused(R"({"format": 2})", "must be 1"));
}

}  // namespace
}  // namespace highwater::scenario
