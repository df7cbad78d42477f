#include "sim/random.hpp"
#include "tests/import/importing.hpp"

namespace highwater::test {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

TEST_CASE("A listing gives brokers, replicas in their order, and settings") {
  const Import result = import_of(orders_listing());
  CHECK(Import::servers(result.made().cluster.brokers) == "1 2 3 4");
  CHECK(result.replicas("orders") == "3,1,2 1,2,4");
  CHECK(result.topic("orders").config == Config{{"min.insync.replicas", "2"}});
  result.never_shows("warning");
  CHECK(result.json.find(R"("brokers": [)") != std::string::npos);
}

TEST_CASE("A listing means the same however it was pasted") {
  const std::string clean = orders_listing();
  std::string utf16 = "\xff\xfe";
  for (const char letter : clean) utf16 += std::string{letter, '\0'};
  const std::string pasted = GENERATE_COPY(
      replaced(clean, "\t", " "), replaced(clean, "\t", "        "),
      replaced(clean, "\t", "\u00a0\u00a0"), replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", " "), replaced(clean, "\n", "\n\n"), "\xef\xbb\xbf" + clean, utf16,
      clean + clean, "```\n" + clean + "```\n",
      "tools-1  | " + replaced(clean, "\n\t", "\ntools-1  | \t"),
      "$ bin/kafka-topics.sh --describe \\\n    --bootstrap-server host:9092\n" + clean + "$ \n",
      "[kafka@host ~]$ describe-all\n" + clean + "[kafka@host ~]$",
      "root@host:/opt# describe-all\n" + clean, "bash-5.1$ describe-all\n" + clean,
      "PS C:\\kafka> describe-all\n" + clean, "~ \u276f kafka-topics --describe\n" + clean);
  INFO(pasted);
  const Import result = import_of(pasted);
  CHECK(result.json == import_of(clean).json);
  result.never_shows("warning");
}

TEST_CASE("The old layout shows an old release, and its state is not carried over") {
  const Import result = import_of(
      "Topic:logs  PartitionCount:2  ReplicationFactor:2  Configs:\n"
      "  Topic: logs  Partition: 0  Leader: -1  Replicas: 0,1  Isr:\n"
      "  Topic: logs  Partition: 1  Leader: 1  Replicas: 1,0  Isr: 1,0\n");
  CHECK(name_of(result.made().kafka) == "2.3");
  CHECK(result.made().cluster.uses_zookeeper());
  CHECK(result.replicas("logs") == "0,1 1,0");
  CHECK(result.topic("logs").config.empty());
  result.says("starts healthy, though 1 partition(s)");
  result.says("producer has acks=1, its release's default");
}

TEST_CASE("Values with commas stay whole, and a vendor's additions are named") {
  const Import result = import_of(
      R"(Topic: t PartitionCount: 1 ReplicationFactor: 2 Configs: cleanup.policy=compact,delete,acme.placement={"a":1,"b":[{"c":2},{"c":3}]},retention.ms=5)"
      "\nTopic: t Partition: 0 Leader: 1 Replicas: 1,2 Isr: 1 Offline: Observers: 2\n");
  CHECK(result.topic("t").config ==
        Config{{"cleanup.policy", "compact,delete"}, {"retention.ms", "5"}});
  result.says("does not have: acme.placement");
  result.says("does not print: Observers, Offline");
  result.says("observers are not simulated");
}

TEST_CASE("The later of two listings counts, and a move under way becomes a step") {
  const Import result = import_of(orders_listing() +
                                  "Topic: orders Partition: 0 Leader: 3 Replicas: 5,1,2,3 Isr: "
                                  "3,1,2 Adding Replicas: 5 Removing Replicas: 3\n");
  CHECK(result.replicas("orders") == "1,2,3 1,2,4");
  const auto moves = std::get<scenario::Reassign>(result.made().timeline.at(0).action).moves();
  REQUIRE(moves.size() == 1);
  CHECK(Import::ids(moves[0].replicas) == "5,1,2");
}

TEST_CASE("Partitions that a filter hides are made up, aloud") {
  const Import result = import_of("Topic: t Partition: 2 Leader: 7 Replicas: 7,9 Isr: 7\n");
  CHECK(result.replicas("t") == "7,9 9,7 7,9");
  result.says("file1:1: warning: 2 of the 3 partitions of t are not listed");
}

TEST_CASE("Internal topics get no workload, and one that is being deleted is left out") {
  const Import result = import_of(
      orders_listing() +
      "Topic: _schemas PartitionCount: 1 ReplicationFactor: 3 Configs:\n"
      "Topic: old PartitionCount: 1 ReplicationFactor: 1 Configs: MarkedForDeletion: true\n");
  CHECK(result.made().topics.size() == 2);
  CHECK(result.made().producers.at(0).topics == std::vector<std::string>{"orders"});
  result.says("file1:5: ignored: old, which is marked for deletion");
}

TEST_CASE("No client writes to Kafka's own topics, even if there are no others") {
  const std::string internal =
      "Topic: __consumer_offsets PartitionCount: 2 ReplicationFactor: 3 Configs:\n"
      "Topic: __transaction_state PartitionCount: 2 ReplicationFactor: 3 Configs:\n";
  CHECK(import_of(internal).made().producers.empty());
  CHECK(import_of(internal + "Topic: _schemas PartitionCount: 1 ReplicationFactor: 3 Configs:")
            .made()
            .producers.at(0)
            .topics == std::vector<std::string>{"_schemas"});
}

TEST_CASE("A damaged line of a listing is an error that names it") {
  const auto [line, cause] = GENERATE(table<std::string, std::string>({
      {"Topic: orders Partition: 1 Leader: 1 Replicas: 1,2", R"(this line has no "Isr:")"},
      {"Topic: orders Partition: 1 Leader: 1 Replicas: 1,2, Isr: 1", R"("Replicas:" is not)"},
      {"Topic: orders Partition: 1 Leader: 1 Replicas: 1 2 Isr: 1", R"("Replicas:" is not)"},
      {"Topic: orders Partition: 1 Leader: 1 Replicas: 1,1 Isr: 1", R"("Replicas:" is not)"},
      {"Topic: orders Partition: 1 Leader: 1 Replicas: Isr:", R"("Replicas:" is not)"},
      {"Topic: orders Partition: x Leader: 1 Replicas: 1 Isr: 1", R"("Partition:" is not)"},
      {"Topic: a/b Partition: 0 Leader: 1 Replicas: 1 Isr: 1", R"("Topic:" is not)"},
      {"Topic: t PartitionCount: 999999999 ReplicationFactor: 1 Configs:",
       R"("PartitionCount:" is not)"},
      {"Topic: t PartitionCount: 1 ReplicationFactor: 1", R"(this line has no "Configs:")"},
  }));
  import_of(orders_listing() + line).is_refused("file1:4: error: " + cause);
}

TEST_CASE("Other lines are named, and never quoted") {
  const Import result =
      import_of("[2026-01-01] WARN hunter2\nmore hunter2\n" + orders_listing() + "hunter2\n");
  CHECK(result.replicas("orders") == "3,1,2 1,2,4");
  result.says("file1:1: warning: cannot read lines 1 to 2");
  result.says("file1:6: warning: cannot read this line");
  result.never_shows("hunter2");
  import_of("hello\n").is_refused("file1: error: holds no output");
  import_of("").is_refused("file1: error: holds no output");
}

TEST_CASE("A plan moves listed partitions, and gives the replicas of others") {
  const std::string plan = R"({"version": 1, "partitions": [
      {"topic": "orders", "partition": 1, "replicas": [5, 2, 4], "log_dirs": ["any", "any", "any"]},
      {"topic": "audit", "partition": 0, "replicas": [2, 1]}]})";
  const Import result{{plan, orders_listing()}};
  CHECK(result.replicas("orders") == "3,1,2 1,2,4");
  CHECK(result.replicas("audit") == "2,1");
  CHECK(Import::servers(result.made().cluster.brokers) == "1 2 3 4 5");
  CHECK(std::get<scenario::Reassign>(result.made().timeline.at(0).action).moves().size() == 1);
}

TEST_CASE("The tool's current assignment is where a plan starts, wherever it stands") {
  const Import result =
      import_of(R"({"partitions": [{"topic": "t", "partition": 0, "replicas": [2, 3]}]}
Current partition replica assignment

{"version":1,"partitions":[{"topic":"t","partition":0,"replicas":[1,2]}]}

Save this to use as the --reassignment-json-file option during rollback
)");
  CHECK(result.replicas("t") == "1,2");
  CHECK(Import::ids(std::get<scenario::Reassign>(result.made().timeline.at(0).action)
                        .moves()
                        .at(0)
                        .replicas) == "2,3");
}

TEST_CASE("A plan that Kafka's tool would refuse is refused") {
  const std::string move = R"({"topic": "t", "partition": 0, "replicas": [1]})";
  import_of("{\"partitions\": [\n" + move + ",\n" + move + "]}")
      .is_refused("file1:3: error: t-0 is given twice");
  import_of(R"({"partitions": []})").is_refused("it lists no");
  import_of(R"({"version": 2, "partitions": [)" + move + "]}").is_refused("must be 1");
  import_of(R"({"partitions": [{"topic": "t", "partition": 0, "replicas": [1, 1]}]})")
      .is_refused("different broker ids");
  import_of("{\"partitions\": [\n" + move).is_refused("malformed or cut off");
}

TEST_CASE("Whatever is cut from a paste, the import is a valid scenario or an error") {
  const std::string whole =
      orders_listing() +
      "$ cat server.properties\nnode.id=1\nbroker.rack=\\u0061\nlog.dirs=a\\\n b\n"
      "$ x\nAll configs for broker 2 are:\n  num.io.threads=2 sensitive=false synonyms={}\nConfigs "
      "for topic 'orders' are flush.ms=1\n"
      R"({"partitions": [{"topic": "orders", "partition": 0, "replicas": [1, 5]}]})";
  sim::Random random{7};
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = whole;
    const auto from =
        static_cast<std::size_t>(random.between(std::int64_t{0}, std::int64_t{std::ssize(text)}));
    text.erase(from, static_cast<std::size_t>(random.between(std::int64_t{1}, std::int64_t{60})));
    INFO(text);
    const Import result = import_of(text);
    CHECK(result.read.has_value() == (result.said.find("error: ") == std::string::npos));
  }
}

}  // namespace
}  // namespace highwater::test
