#include "tests/import/importing.hpp"

namespace highwater::test {
namespace {

const std::string one_flow = "clusters=A,B\nA->B.enabled=true\n";

std::string mirror_has(const Import& result, const std::string& key) {
  return std::string{
      scenario::value_in(result.made().mirrors.at(0).config, key).value_or("nothing")};
}

std::string flows_in(const Import& result) {
  std::string text;
  for (const scenario::Mirror& each : result.made().mirrors)
    text += each.from + ">" + each.to + " ";
  return text;
}

std::string written_in(const Import& result) {
  std::string text;
  for (const scenario::Producer& producer : result.made().producers) {
    for (const std::string& topic : producer.topics) text += topic + " ";
  }
  return text;
}

std::string listing_of(const std::string& topic) {
  return "Topic: " + topic +
         "\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: \n\tTopic: " + topic +
         "\tPartition: 0\tLeader: 7\tReplicas: 7,8,9\tIsr: 7,8,9\n";
}

// In the shape of Strimzi's v1.
std::string mirror_maker_with(const std::string& connectors) {
  return R"(apiVersion: kafka.strimzi.io/v1
kind: KafkaMirrorMaker2
spec:
  target: {alias: B, bootstrapServers: "b-kafka-bootstrap:9092"}
  mirrors:
    - source: {alias: A, bootstrapServers: "a-kafka-bootstrap:9092"}
      )" +
         connectors + "\n";
}

TEST_CASE("mm2.properties alone gives its clusters and flows, and no secret or address") {
  const Import result = import_of(kept_input("mm2.properties"));
  CHECK(flows_in(result) == "east>west ");
  CHECK(Import::entries(result.made().mirrors.at(0).config) ==
        " replication.factor=3 sync.group.offsets.enabled=true emit.checkpoints.interval.seconds=5"
        " topics=orders, audit-.* sync.group.offsets.interval.seconds=5"
        " offset.flush.interval.ms=10000 producer.override.linger.ms=20");
  CHECK(written_in(result) == "east/audit-example east/orders ");
  CHECK(result.made().links.at(0).latency == 20ms);
  result.says("assumed: no file describes west");
  result.says("assumed: the clusters are 20ms apart");
  result.never_shows("hunter2");
  result.never_shows(".example");
}

TEST_CASE("A key of mm2.properties counts only where MirrorMaker reads it") {
  const auto [lines, key, value] = GENERATE(table<std::string, std::string, std::string>({
      {"A->B.tasks.max=2\ntasks.max=3", "tasks.max", "2"},
      {"B->A.tasks.max=2", "tasks.max", "nothing"},
      {"B.offset.storage.replication.factor=1\noffset.storage.replication.factor=2",
       "offset.storage.replication.factor", "2"},
      {"A.offset.flush.interval.ms=5", "offset.flush.interval.ms", "nothing"},
      {"A.consumer.max.poll.records=5\nA->B.consumer.max.poll.records=6",
       "consumer.max.poll.records", "5"},
      {"A->B.producer.override.acks=1\nB.producer.acks=0", "producer.override.acks", "1"},
      {"A.producer.acks=0", "producer.override.acks", "nothing"},
      {"emit.checkpoints.interval.seconds=-1\nemit.checkpoints.enabled=true",
       "emit.checkpoints.enabled", "false"},
      {"source.cluster.alias=\nreplication.policy.separator=", "replication.policy.class",
       "IdentityReplicationPolicy"},
  }));
  INFO(lines);
  CHECK(mirror_has(import_of(one_flow + lines), key) == value);
}

TEST_CASE("A line that MirrorMaker would ignore is named, and changes nothing") {
  const std::string line =
      GENERATE("offset.flush.interval.ms=5", "producer.acks=1", "A->B.producer.acks=1",
               "A.topics=x", "A->C.topics=x", "A -> B.topics=x", "topics.blacklist=x");
  const Import result = import_of(one_flow + line);
  CHECK(result.made().mirrors.at(0).config.empty());
  result.says("file1:3: warning: ");
}

TEST_CASE("Flows are those that MirrorMaker enables") {
  CHECK(flows_in(import_of("clusters=A,B,C\nA->B.enabled=TRUE\nC->B.enabled=true")) == "A>B C>B ");
  CHECK(flows_in(import_of("clusters=A,B\nenabled=true\nB->A.enabled=false")) == "A>B ");
  CHECK(flows_in(Import{{one_flow, one_flow}}) == "A>B ");
  Import{{one_flow, one_flow + "topics=x"}}.is_refused("a second mirror from A to B");
  CHECK(mirror_has(import_of(one_flow + "topics.blacklist=x", {.kafka = "3.9"}),
                   "topics.exclude") == "x");
}

TEST_CASE("What cannot be simulated of a mirror is refused by its cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"A->B.enabled=true", "need clusters"},
      {"clusters=A,B\nA.bootstrap.servers=a:1", "no flow is enabled"},
      {"clusters=A,B\nA->B.enabled=true # on", "a # after a value"},
      {"clusters=a.1,B\na.1->B.enabled=true", "file1:1: error: clusters must name"},
      {one_flow + "A.bootstrap.servers=a:1\nB.bootstrap.servers=a:1", "the same bootstrap servers"},
      {one_flow + "topics=(", "file1:3: error: topics must be a list of regular"},
      {one_flow + "topics=${TOPICS}", "--set TOPICS=VALUE"},
      {one_flow + "tasks.max=1e3", "tasks.max must be a whole number"},
      {one_flow + "A->B.transaction.boundary=interval", "is not simulated"},
      {one_flow + "A->B.transforms=rename", "transforms is not simulated"},
      {one_flow + "replication.policy.class=acme.Own", "a class of its own"},
  }));
  import_of(text).is_refused(cause);
}

TEST_CASE("A MirrorMaker that copies nothing leaves the other files to be one cluster") {
  const Import result{{"clusters=A,B", orders_listing()}};
  CHECK(result.replicas("orders") == "3,1,2 1,2,4");
  result.says("file1: warning: no flow is enabled");
}

TEST_CASE("A cluster's planned moves and its lack of eligible leader replicas are kept") {
  const Import result{
      {one_flow,
       listing_of("t") + "Topic: u\tPartition: 0\tLeader: 7\tReplicas: 7\tIsr: 7\tElr: N/A\n",
       R"({"version":1,"partitions":[{"topic":"t","partition":0,"replicas":[9,8]}]})"},
      {},
      {"mm2.properties", "B-topics.txt", "B-plan.json"}};
  CHECK(std::get<scenario::Reassign>(result.made().timeline.at(0).action).moves().at(0).topic ==
        "B/t");
  CHECK_FALSE(rules_of(result.made(), SiteId{1}).eligible_leader_replicas);
  result.says("warning: A is simulated without its eligible leader replicas");
}

TEST_CASE("--set fills in a mirror's placeholders, and changes its link") {
  const Import result =
      import_of(one_flow + "topics=${TOPICS}", {.set = {"TOPICS=orders", "/links/0/latency=70ms"}});
  CHECK(mirror_has(result, "topics") == "orders");
  CHECK(result.made().links.at(0).latency == 70ms);
}

TEST_CASE("Each cluster has the files that bear its alias or its address") {
  const Import result{
      {kept_input("mm2.properties"), orders_listing() + listing_of("heartbeats"),
       "$ kafka-topics.sh --bootstrap-server west-1.example:9092 --describe\n" +
           listing_of("east.orders") + listing_of("orders") + listing_of("local"),
       "group.id=billing"},
      {},
      {"west/mm2.properties", "west/east/topics.txt", "west/pasted.txt", "west/app.properties"}};
  CHECK(result.replicas("east/orders") == "3,1,2 1,2,4");
  CHECK(result.replicas("west/east.orders") == "7,8,9");
  CHECK(written_in(result) == "east/orders west/local ");
  CHECK(result.made().consumers.at(0).topics == std::vector<std::string>{"east/orders"});
  result.says("east is described by west/east/topics.txt, west/app.properties");
  result.says("MirrorMaker's own topics: heartbeats");
  Import{{one_flow, orders_listing()}}.is_refused("file2: error: cannot tell which");
}

TEST_CASE("Strimzi's clusters are matched to a KafkaMirrorMaker2 by service and namespace") {
  const Import result = import_of(kept_input("strimzi-mirror.yaml"));
  const scenario::Scenario& made = result.made();
  CHECK(made.cluster.name == "east");
  CHECK(result.shape() == "3.9.0 kraft, 3+0");
  CHECK(result.outline("east/orders") == "6x3");
  CHECK(made.more_clusters.at(0).brokers.size() == 4);
  CHECK(made.more_clusters.at(0).uses_zookeeper());
  CHECK(name_of(made.release_of(SiteId{1})) == "3.8.0");
  CHECK(name_of(made.mirrors.at(0).kafka.value()) == "3.9.0");
  CHECK(Import::entries(made.mirrors.at(0).config) ==
        " offset.flush.interval.ms=10000 replication.factor=3 tasks.max=2"
        " sync.group.offsets.enabled=true emit.heartbeats.enabled=false topics=orders|audit-.*");
  result.never_shows("hunter2");
}

TEST_CASE("Two Kafka resources of one name are told apart by their folders") {
  const auto kafka = [](const std::string& brokers) {
    return "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nmetadata: {name: b}\nspec: {kafka: "
           "{replicas: " +
           brokers + "}, zookeeper: {replicas: 3}}";
  };
  const std::vector texts{mirror_maker_with("sourceConnector: {}"), kafka("4"), kafka("5")};
  const Import result{texts, {}, {"mirror.yaml", "B/kafka.yaml", "A/kafka.yaml"}};
  CHECK(result.made().cluster.brokers.size() == 5);
  CHECK(result.made().more_clusters.at(0).brokers.size() == 4);
  Import{texts}.is_refused("cannot tell which");
}

TEST_CASE("With Strimzi, only a checkpointConnector that runs and agrees syncs offsets") {
  const std::string sync = "config: {sync.group.offsets.enabled: true}";
  const auto syncs = [](const std::string& connectors) {
    const Import result = import_of(mirror_maker_with(connectors));
    return mirror_has(result, "sync.group.offsets.enabled") == "true" &&
           mirror_has(result, "emit.checkpoints.enabled") != "false";
  };
  const std::string next = "\n      checkpointConnector: {";
  CHECK(syncs("sourceConnector: {}" + next + sync + "}"));
  CHECK_FALSE(syncs("sourceConnector: {" + sync + "}" + next + "}"));
  CHECK_FALSE(syncs("sourceConnector: {}" + next + sync + ", state: paused}"));
  CHECK_FALSE(syncs("sourceConnector: {config: {offset-syncs.topic.location: target}}" + next +
                    sync + "}"));
  import_of(mirror_maker_with("checkpointConnector: {}")).is_refused("no flow is enabled");
}

}  // namespace
}  // namespace highwater::test
