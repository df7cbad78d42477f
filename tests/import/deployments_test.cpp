#include "tests/import/importing.hpp"

namespace highwater::test {
namespace {

// As Windows saves it: UTF-16, with its own line ends.
std::string as_on_windows(const std::string& text) {
  std::string wide = "\xff\xfe";
  for (const char letter : text) {
    if (letter == '\n') wide.append({'\r', '\0'});
    wide.append({letter, '\0'});
  }
  return wide;
}

Import kept(const std::string& name) {
  Import plain = import_of(kept_input(name));
  CHECK(import_of(as_on_windows(kept_input(name))).json == plain.json);
  return plain;
}

std::string one_broker(const std::string& image, const std::string& more) {
  return "services:\n  kafka:\n    image: " + image +
         "\n    environment:\n      KAFKA_BROKER_ID: 1\n" + more;
}

TEST_CASE("Strimzi's pools, cluster and topics") {
  const Import result = kept("strimzi.yaml");
  CHECK(result.shape() == "3.9.0 kraft, 4+3");
  CHECK(Import::entries(result.made().cluster.config) ==
        " default.replication.factor=3 min.insync.replicas=2");
  CHECK(result.outline("parcel_scans") == "8x2 min.insync.replicas=1 retention.ms=86400000");

  const std::string old_style = R"(apiVersion: v1
kind: List
items:
- {apiVersion: kafka.strimzi.io/v1beta2, kind: Kafka, metadata: {name: a},
   spec: {kafka: {version: 3.4.0, replicas: 4}, zookeeper: {replicas: 5}}}
- {apiVersion: kafka.strimzi.io/v1beta2, kind: KafkaTopic, spec: {partitions: 2, replicas: 3},
   metadata: {name: theirs, labels: {strimzi.io/cluster: b}}}
)";
  const Import listed = import_of("$ kubectl get kafka,kt -o yaml\n" + old_style);
  CHECK(listed.shape() == "3.4.0 zookeeper, 4+5");
  listed.says("file1:7: warning: this is labelled for another cluster");
  Import{{old_style, old_style}}.is_refused("a second cluster");
  const std::string whole = kept_input("strimzi.yaml");
  import_of(whole.substr(whole.find("---", whole.find("500Gi")))).is_refused("KafkaNodePools");
}

TEST_CASE("Bitnami's chart, of today and of before version 24") {
  const Import result = kept("bitnami-values.yaml");
  CHECK(result.shape() == "3.7.1 kraft, 5+3");
  CHECK(result.brokers_have("min.insync.replicas") == "2");
  CHECK(result.outline("invoices") == "10x3 min.insync.replicas=3");

  const Import old = import_of(
      "kafka:\n  replicaCount: 4\n  defaultReplicationFactor: 2\n  zookeeper:\n    enabled: true\n "
      "   replicaCount: 3\n");
  CHECK(old.shape() == "3.5 zookeeper, 4+3");
  CHECK(old.brokers_have("default.replication.factor") == "2");
  CHECK(old.brokers_have("offsets.topic.replication.factor") == "1");
  import_of("kraft:\n  enabled: true\nexistingConfigmap: mine\n").is_refused("existingConfigmap");
}

TEST_CASE("Values of both of Bitnami's charts are for the new one") {
  const Import mixed = import_of(
      "replicaCount: 1\ndefaultReplicationFactor: 2\nlisteners:\n  client: {protocol: "
      "PLAINTEXT}\n");
  CHECK(mixed.shape() == "4.0 kraft, 3+0");
  CHECK(mixed.brokers_have("default.replication.factor") == "nothing");
  mixed.says("file1:1: warning: the chart ignores replicaCount");
  mixed.says("file1:2: warning: the chart ignores defaultReplicationFactor");
  const Import old = import_of("autoCreateTopicsEnable: false\nzookeeper:\n  enabled: true\n");
  CHECK(old.brokers_have("auto.create.topics.enable") == "false");
  old.says("assumed: the chart is older than version 24");
}

TEST_CASE("Bitnami's two pools of brokers must have the same settings") {
  const std::string pool =
      ":\n  replicaCount: 3\n  overrideConfiguration: {min.insync.replicas: 2}\n";
  CHECK(import_of("controller" + pool + "broker" + pool).brokers_have("min.insync.replicas") ==
        "2");
  import_of("broker" + pool).is_refused("two pools");
  import_of("controller" + pool + "broker: {replicaCount: 1}\n").is_refused("two pools");
}

TEST_CASE("What Bitnami's chart would pass over is named") {
  const Import result = import_of(R"(zookeeper:
  replicaCount: 5
kafka:
  provisioning: {enabled: false, numPartitions: 2}
  overrides: {min.insync.replicas: 2}
  topics: [{name: t}]
  controller: {uncleanLeaderElectionEnable: true}
)");
  result.says("file1:1: warning: zookeeper is left out");
  result.says("file1:5: warning: overrides is left out");
  result.says("file1:6: warning: topics is left out");
  result.says("file1:7: warning: uncleanLeaderElectionEnable is left out");
  result.never_shows("provisioning is left out");
  kept("bitnami-values.yaml").never_shows("no such value");
}

TEST_CASE("Storage that does not outlive its pod is named") {
  import_of("kraft:\n  enabled: true\ncontroller:\n  persistence: {enabled: false}\n")
      .says("file1:4: warning: this storage is ephemeral");
  import_of(R"(apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
spec:
  kafka: {replicas: 3, storage: {type: jbod, volumes: [{type: ephemeral}]}}
  zookeeper: {replicas: 1}
)")
      .says("file1:4: warning: this storage is ephemeral");
  kept("strimzi.yaml").never_shows("ephemeral");
  const std::string pod =
      "apiVersion: apps/v1\nkind: StatefulSet\nspec:\n  template: {spec: {containers: [{image: "
      "apache/kafka, volumeMounts: [{name: a}]}]}}\n";
  import_of(pod).says("this storage is ephemeral");
  import_of(pod + "  volumeClaimTemplates: [{metadata: {name: a}}]\n").never_shows("ephemeral");
}

TEST_CASE("An image that is no longer built bounds the release") {
  CHECK(import_of(one_broker("wurstmeister/kafka", "")).shape() == "2.8 zookeeper, 1+3");
}

TEST_CASE("An application's own keys are not taken for Spring's") {
  import_of("spring.kafka.bootstrap-servers=a:1\nshop.kafka.acks=1\n")
      .says("file1:2: warning: shop.kafka.acks is left out");
  import_of("spring.kafka.producer.acks=${shop.acks}\nshop.acks=1\n").never_shows("is left out");
  Import{{"shop:\n  kafka:\n    servers: a\n"}, {}, {"application.yml"}}.is_refused(
      "none under spring.kafka");
}

TEST_CASE("Strimzi's old API bounds the release") {
  CHECK(import_of("apiVersion: kafka.strimzi.io/v1beta1\nkind: Kafka\nspec:\n  kafka: {replicas: "
                  "3}\n  zookeeper: {replicas: 1}\n")
            .shape() == "2.7 zookeeper, 3+1");
}

TEST_CASE("A compose file's servers, and not its other services") {
  const Import result = kept("docker-compose.yml");
  CHECK(result.shape() == "3.8.0 kraft, 3+0");
  CHECK(Import::servers(result.made().cluster.brokers) == "1=a 2=b 3=b");
  CHECK(result.brokers_have("min.insync.replicas") == "2");

  const Import with_others =
      import_of(one_broker("confluentinc/cp-kafka:7.3.2", R"(      KAFKA_ZOOKEEPER_CONNECT: zk:2181
  zk: {image: confluentinc/cp-zookeeper:7.3.2}
  connect: {image: confluentinc/cp-kafka-connect:7.3.2, command: /etc/confluent/docker/run}
  setup:
    image: confluentinc/cp-kafka:7.3.2
    environment: {KAFKA_BROKER_ID: ignored, SIZE: 4}
    command: |
      kafka-topics --bootstrap-server kafka:9092 --create --topic orders --partitions $$SIZE
)"));
  CHECK(with_others.shape() == "3.3 zookeeper, 1+1");
  CHECK(with_others.outline("orders") == "4x1");
}

TEST_CASE("Two clusters in one file are refused, by what tells them apart") {
  const auto pair = [](const std::string& one, const std::string& other) {
    const std::string image = ": {image: 'apache/kafka:3.9.1', environment: {";
    return import_of("services:\n  a" + image + one + "}}\n  b" + image + other + "}}\n");
  };
  const std::string first = "KAFKA_BROKER_ID: 1, KAFKA_ZOOKEEPER_CONNECT: ";
  const std::string second = "KAFKA_BROKER_ID: 2, KAFKA_ZOOKEEPER_CONNECT: ";
  CHECK(pair(first + "zk/a", second + "'zk:2181/a'").made().cluster.brokers.size() == 2);
  pair(first + "zk/a", second + "zk/b")
      .is_refused("file1:3: error: this server is of a second cluster: it has another path");
  pair(first + "'zk:2181'", second + "'zk:2182'").is_refused("other controllers or ZooKeeper");
  pair("KAFKA_NODE_ID: 1, CLUSTER_ID: x", "KAFKA_NODE_ID: 2, CLUSTER_ID: y")
      .is_refused("another cluster id");
  pair("KAFKA_NODE_ID: 1, KAFKA_CONTROLLER_QUORUM_BOOTSTRAP_SERVERS: 'a:9093'",
       "KAFKA_NODE_ID: 2, KAFKA_CONTROLLER_QUORUM_BOOTSTRAP_SERVERS: 'b:9093'")
      .is_refused("other controllers");
  pair("", "").is_refused("an earlier server has its id");
  const std::string voter =
      "KAFKA_PROCESS_ROLES: 'broker,controller', KAFKA_CONTROLLER_QUORUM_VOTERS: ";
  pair(voter + "'0@a:9093'", voter + "'0@b:9093'").is_refused("more controllers than");
  CHECK(pair(voter + "'1@localhost:9093', KAFKA_NODE_ID: 1",
             "KAFKA_NODE_ID: 2, KAFKA_PROCESS_ROLES: broker, KAFKA_CONTROLLER_QUORUM_VOTERS: "
             "'1@a:9093'")
            .made()
            .cluster.brokers.size() == 2);
}

TEST_CASE("An init container creates topics, and is no server") {
  const Import result = import_of(R"(apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      initContainers:
      - image: apache/kafka:3.9.1
        command: [sh, -c, kafka-topics.sh --create --topic t --partitions 2 --replication-factor 3]
)");
  CHECK(result.outline("t") == "2x3");
}

TEST_CASE("Each image takes only its own variables") {
  const std::string both =
      "      KAFKA_MIN_INSYNC_REPLICAS: 2\n      KAFKA_CFG_NUM_PARTITIONS: 5\n";
  const Import bitnami = import_of(one_broker("bitnami/kafka:3.6", both));
  CHECK(Import::entries(bitnami.made().cluster.config) ==
        " offsets.topic.replication.factor=1 num.partitions=5");
  bitnami.says("file1:6: warning: Bitnami's image ignores min.insync.replicas");
  const Import apache = import_of(one_broker("apache/kafka:3.9.1", both));
  CHECK(Import::entries(apache.made().cluster.config) == " min.insync.replicas=2");
  apache.says("file1:7: warning: this image ignores num.partitions");
}

TEST_CASE("A server whose settings are elsewhere is refused") {
  import_of(one_broker("apache/kafka", "    env_file: kafka.env\n")).is_refused("env_file");
  import_of(one_broker("apache/kafka", "    volumes: ['./a:/mnt/shared/config:ro']\n"))
      .is_refused("mounted file");
}

TEST_CASE("A server whose command makes or chooses its file is refused") {
  const auto run = [](const std::string& command) {
    return import_of(one_broker("apache/kafka:3.9.1", "    command: " + command + "\n"));
  };
  run("echo a=b >>/tmp/server.properties; /etc/kafka/docker/run").is_refused("command writes");
  run("sed -i s/1/2/ config/server.properties; /etc/kafka/docker/run").is_refused("command writes");
  run("kafka-server-start.sh /mine").is_refused("starts it from a properties file");
  CHECK(run("kafka-storage.sh format -c server.properties >log; /etc/kafka/docker/run")
            .made()
            .cluster.brokers.size() == 1);
}

TEST_CASE("ZooKeeper servers that do not know of each other are no ensemble") {
  const auto with = [](const std::string& environment) {
    std::string text =
        one_broker("confluentinc/cp-kafka:7.3.2", "      KAFKA_ZOOKEEPER_CONNECT: a:2181\n");
    for (const char* name : {"a", "b", "c"})
      text.append("  ")
          .append(name)
          .append(": {image: zookeeper, environment: {")
          .append(environment)
          .append("}}\n");
    return import_of(text).shape();
  };
  CHECK(with("") == "3.3 zookeeper, 1+1");
  CHECK(with("ZOO_SERVERS: a b c") == "3.3 zookeeper, 1+3");
  import_of(
      one_broker(
          "apache/kafka:3.9.1",
          "      KAFKA_ZOOKEEPER_CONNECT: a,b\n  a: {image: zookeeper}\n  b: {image: zookeeper}\n"))
      .says("though nothing here joins them");
}

TEST_CASE("A script's old and shortened options, and the comments in its arrays") {
  const Import result = import_of(R"(#!/bin/bash
NAMES=(
  # the first of them
  a b # and no more
)
for name in "${NAMES[@]}"; do
  kafka-topics.sh --zookeeper zk --create --topic $name --partition 4 --replication 2
done
)");
  CHECK(result.shape() == "2.8 zookeeper, 3+3");
  CHECK(result.made().topics.size() == 2);
  CHECK(result.outline("b") == "4x2");
}

TEST_CASE("What is there but cannot be followed is not said to be missing") {
  import_of(
      "#!/bin/sh\nRUN=\"kafka-topics --create --topic $NAME\"\neval $RUN\nkafka-topics --create "
      "--topic t\n")
      .is_refused("file1:2: error: this builds a --create");
  import_of("#!/bin/sh\necho 'kafka-topics --create --topic t' | sh\n")
      .is_refused("no command that import can follow");
  import_of("apiVersion: v1\nkind: Template\nmetadata:\n  name: kafka\n")
      .is_refused("this Template is left out");
  import_of(one_broker("apache/kafka", "    command: /up.sh\n    volumes: ['./a.sh:/up.sh:ro']\n"))
      .says("through a mounted script");
  CHECK(import_of("auth:\n  clientProtocol: tls\n").shape() == "3.5 zookeeper, 1+1");
}

TEST_CASE("Too few servers are named") {
  import_of(one_broker("apache/kafka", "    scale: 0\n")).is_refused("it has no replicas");
  import_of(one_broker("apache/kafka", "      KAFKA_DEFAULT_REPLICATION_FACTOR: 3\n"))
      .says("Kafka would refuse to create it with the default.replication.factor of 3");
}

TEST_CASE("Debezium's worker has its own names and defaults for the storage topics") {
  const Import result = import_of(R"(services:
  connect:
    image: debezium/connect
    environment:
      OFFSET_STORAGE_TOPIC: o
      CONFIG_STORAGE_TOPIC: c
      CONNECT_CONFIG_STORAGE_REPLICATION_FACTOR: 3
)");
  CHECK(result.outline("o") == "25x1");
  CHECK(result.outline("c") == "1x3");
  CHECK(result.outline("connect-status") == "5x1");
}

TEST_CASE("Bitnami's chart has no ZooKeeper for a release that has none") {
  const std::string values = "broker:\n  replicaCount: 0\nzookeeper: {enabled: true}\n";
  CHECK(import_of(values + "image: {tag: 4.0.0}\n").shape() == "4.0.0 kraft, 3+0");
  import_of(values).is_refused("ask for ZooKeeper");
}

TEST_CASE("A server whose image has ways of its own is refused") {
  import_of(one_broker("debezium/kafka", "      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@a:1\n"))
      .is_refused("image sets its roles");
  import_of("services:\n  k:\n    image: mine/kafka-kraft\n    ports: ['9092:9092']\n")
      .is_refused("image sets its roles");
  import_of("module \"m\" {\n  source = \"../..\"\n  kafka_version = \"3.9.x\"\n}\n")
      .is_refused("module's resources");
}

TEST_CASE("A template within a text matters only if the text is Kafka's settings") {
  const std::string values = "controller:\n  replicaCount: 3\nlisteners: {}\n";
  const std::string text = ": |-\n  {{- if .Values.x }}\n  min.insync.replicas=2\n\n  {{- end }}\n";
  CHECK(
      import_of(values + "jmx" + text + "kraft: {enabled: true}\n").made().cluster.brokers.size() ==
      3);
  import_of(values + "extraConfig" + text).is_refused("are a template");
}

TEST_CASE("A StatefulSet, with its ConfigMap if that is there") {
  const Import result = kept("statefulset.yaml");
  CHECK(result.shape() == "3.4.1 zookeeper, 5+3");
  CHECK(result.brokers_have("unclean.leader.election.enable") == "true");
  result.says("file1:21: warning: num.partitions is left at its default");
  const Import with_map{
      {kept_input("statefulset.yaml"),
       "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: bus\ndata:\n  partitions: '7'\n"}};
  CHECK(with_map.brokers_have("num.partitions") == "7");
}

TEST_CASE("MSK, over Amazon's defaults") {
  const Import result = kept("msk.tf");
  CHECK(result.shape() == "3.5.1 zookeeper, 6+3");
  CHECK(Import::servers(result.made().cluster.brokers) ==
        "1=zone-1 2=zone-2 3=zone-3 4=zone-1 5=zone-2 6=zone-3");
  CHECK(result.brokers_have("unclean.leader.election.enable") == "false");

  const Import state = import_of(
      R"({"format_version": "1.0", "values": {"root_module": {"child_modules": [{"resources": [
    {"type": "aws_msk_cluster", "name": "a", "values": {"kafka_version": "3.7.x.kraft", "number_of_broker_nodes": 4,
     "configuration_info": [], "broker_node_group_info": [{"client_subnets": ["s1", "s2"]}]}},
    {"type": "kafka_topic", "name": "t", "values": {"name": "t", "partitions": 3, "replication_factor": 2, "config": null}}]}]}}})");
  CHECK(state.shape() == "3.7 kraft, 4+3");
  CHECK(state.brokers_have("unclean.leader.election.enable") == "true");
  CHECK(state.brokers_have("min.insync.replicas") == "1");
  CHECK(state.outline("t") == "3x2");
}

TEST_CASE("Terraform's topics, as far as they are literal") {
  const Import result = kept("topics.tf");
  CHECK(result.outline("payments") == "12x3 min.insync.replicas=2");
  CHECK(result.outline("web.clicks") ==
        "4x2 unclean.leader.election.enable=true retention.ms=3600000");

  const auto topic = [](const std::string& more) {
    return "resource \"kafka_topic\" \"t\" {\n  name = \"${local.team}.t\" # why\n  partitions = "
           "1\n  " +
           more + "\n}\nlocals {\n  team = \"pay\"\n}\n";
  };
  const std::string by_variable = topic("replication_factor = var.rf");
  import_of(by_variable)
      .is_refused(
          "file1:4: error: replication_factor is a placeholder, and decides the verdict: give it "
          "with --set var.rf=VALUE");
  CHECK(import_of(by_variable, {.set = {"var.rf=2"}}).outline("pay.t") == "1x2");
  const std::string with_default =
      by_variable + "variable \"rf\" {\n  type = number\n  default = 3\n}\n";
  CHECK(import_of(with_default).outline("pay.t") == "1x3");
  import_of(with_default).says("has the default of var.rf");
  CHECK(Import{{with_default, "rf = 1\n"}, {}, {"a.tf", "a.tfvars"}}.outline("pay.t") == "1x1");
  import_of(topic("replication_factor = var.big ? 3 : 1"))
      .is_refused("--set replication_factor=VALUE");
  import_of(topic("config = merge(local.a, { \"x\" = 1 })")).is_refused("terraform show -json");
  import_of(topic("for_each = var.topics")).is_refused("for_each");
}

TEST_CASE("Spring Boot's producer and consumer keep their own settings") {
  const Import yaml = kept("application.yml");
  CHECK(Import::entries(yaml.made().producers.at(0).config) ==
        " acks=1 retries=2 linger.ms=20 request.timeout.ms=5000");
  CHECK(yaml.made().producers.at(0).topics == std::vector<std::string>{"bookings"});
  CHECK(Import::entries(yaml.made().consumers.at(0).config) ==
        " group.id=ledger auto.offset.reset=earliest enable.auto.commit=false max.poll.records=50 "
        "request.timeout.ms=40000 max.poll.interval.ms=60000");
  const Import properties = kept("application.properties");
  CHECK(Import::entries(properties.made().producers.at(0).config) ==
        " acks=1 batch.size=32768 delivery.timeout.ms=45000");
  CHECK(Import::entries(properties.made().consumers.at(0).config) ==
        " group.id=ledger auto.commit.interval.ms=2000 session.timeout.ms=20000");
}

TEST_CASE("A group that Spring's file does not name is an assumption") {
  const std::string reader = "spring.kafka.consumer.max-poll-records=5\n";
  import_of(reader).says("assumed: file1 has no group-id");
  import_of(reader + "spring.kafka.consumer.group-id=g\n").never_shows("no group-id");
}

TEST_CASE("Spring's common properties show a producer") {
  const Import result =
      import_of("spring.kafka.consumer.group-id=g\nspring.kafka.properties.acks=1\n");
  CHECK(Import::entries(result.made().producers.at(0).config) == " acks=1");
}

TEST_CASE("Spring's profiles and placeholders") {
  const auto acks_in = [](const Import& result) {
    return Import::entries(result.made().producers.at(0).config);
  };
  const std::vector<std::string> files{"spring.kafka.producer.acks=${ACKS:all}\n",
                                       "spring:\n  kafka:\n    producer:\n      acks: 1\n"};
  const std::vector<std::string> names{"a/application.properties", "a/application-fast.yml"};
  Import{files, {}, names}.is_refused("--set spring.profiles.active=NAME");
  CHECK(acks_in(Import{files, {.set = {"spring.profiles.active=fast"}}, names}) == " acks=1");
  CHECK(acks_in(Import{files, {.set = {"spring.profiles.active=safe"}}, names}) == " acks=all");
  CHECK(acks_in(import_of(files[0], {.set = {"ACKS=0"}})) == " acks=0");
  import_of("spring.kafka.producer.enable-idempotence=false\n")
      .says("Spring Boot ignores enable.idempotence");
}

TEST_CASE("YAML's aliases and depth have limits") {
  std::string bomb = "apiVersion: v1\na0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    const std::string alias = "*a" + std::to_string(level - 1) + ", ";
    bomb += "a" + std::to_string(level) + ": &a" + std::to_string(level) + " [";
    for (int copy = 0; copy < 9; ++copy) bomb += alias;
    bomb += "]\n";
  }
  import_of(bomb).is_refused("what its aliases stand for");
  import_of("apiVersion: " + std::string(5000, '[')).is_refused("64 levels of nesting");
  import_of("apiVersion: v1\nkind: [a\n").is_refused("this YAML is malformed");
  import_of("apiVersion: v1\n{{- if .Values.a }}\nkind: a\n")
      .is_refused("file1:2: error: this YAML is a template");
}

TEST_CASE("The logs of a server and of an application") {
  const Import server = kept("server.log");
  CHECK(server.shape() == "3.6.1 kraft, 3+3");
  CHECK(Import::servers(server.made().cluster.brokers) == "4=east 5 6");
  CHECK(Import::servers(server.made().cluster.controllers) == "11 12 13");
  CHECK(Import::entries(server.made().cluster.config) ==
        " auto.create.topics.enable=false default.replication.factor=3 min.insync.replicas=2 "
        "replica.lag.time.max.ms=15000");

  const Import application = kept("application.log");
  CHECK(Import::entries(application.made().producers.at(0).config) ==
        " acks=1 enable.idempotence=false request.timeout.ms=10000 retries=3");
  CHECK(
      settings_of(application.made(), application.made().consumers.at(0)).group.assignors.size() ==
      2);
  // An old client keeps its defaults on a new cluster.
  const Import old = import_of(
      "app-1 | INFO ProducerConfig values: \napp-1 | \tacks = 1\nzk-1 | x = y\napp-1 | \tlinger.ms "
      "= 7\napp-1 | INFO Kafka version : 2.0.1\n",
      {.kafka = "4.4"});
  CHECK(old.made().producers.at(0).version == "2.0.1");
  CHECK(settings_of(old.made(), old.made().producers.at(0)).acks == Acks::leader);
  CHECK(Import::entries(old.made().producers.at(0).config) == " linger.ms=7");
}

TEST_CASE("What kcat and Kafka's other tools print") {
  const Import kcat = kept("kcat.txt");
  CHECK(Import::servers(kcat.made().cluster.brokers) == "1 2 3 5 7");
  CHECK(kcat.replicas("refunds") == "2,3,1 3,1,2");
  CHECK(kcat.replicas("audit") == "5");
  kcat.never_shows("the listing lacks");
  import_of(
      "Metadata for all topics (from broker 1: k/1):\n 3 topics:\n  topic \"t\" with 1 "
      "partitions:\n"
      "    partition 0, leader 1, replicas: 1, isrs: 1\n")
      .says("file1:2: warning: the listing lacks 2 of these");
  CHECK(
      import_of(
          R"({"originating_broker":{"id":1},"brokers":[{"id":1},{"id":9}],"topics":[{"topic":"t","partitions":[
    {"partition":0,"leader":9,"replicas":[{"id":9},{"id":1}],"isrs":[{"id":9}]}]}]})")
          .replicas("t") == "9,1");

  const Import groups = kept("consumer-groups.txt");
  CHECK(groups.topic("bookings").partition_count() == 3);
  CHECK(std::ranges::count(groups.made().consumers, "ledger", scenario::group_of) == 2);

  const Import quorum = kept("metadata-quorum.txt");
  CHECK(Import::servers(quorum.made().cluster.controllers) == "101 102 103 104 105");
  CHECK(Import::servers(quorum.made().cluster.brokers) == "1 2 3 4");
  CHECK(import_of("CurrentVoters: [{\"id\": 1}, {\"id\": 2}, {\"id\": 3}]\nCurrentObservers: []\n")
            .shape() == "4.4 kraft, 3+0");

  const Import features = import_of(
      "Feature: eligible.leader.replicas.version\tSupportedMinVersion: 0\tSupportedMaxVersion: "
      "1\tFinalizedVersionLevel: 0\tEpoch: 3\n"
      "Feature: metadata.version\tSupportedMinVersion: 3.3-IV3\tSupportedMaxVersion: "
      "4.2-IV1\tFinalizedVersionLevel: 3.9-IV0\tEpoch: 3\n");
  CHECK(features.shape() == "4.2 kraft, 3+3");
  CHECK_FALSE(rules_of(features.made()).eligible_leader_replicas);
}

TEST_CASE("A script's topics, through its variables and loops") {
  const Import plain = kept("create-topics");
  CHECK(plain.outline("payments") == "6x3 min.insync.replicas=2");
  CHECK(plain.outline("clicks") == "2x1");

  const std::string loop = R"(#!/bin/bash
TOOL="kafka-topics.sh --bootstrap-server $HOST"
NAMES=("a" "b")
for name in "${NAMES[@]}"; do
  echo "kafka-topics.sh --create --topic never"
  $TOOL --create --topic "app.$name" --partitions ${SIZE:-2} --replication-factor=$RF
done
)";
  import_of(loop).is_refused(
      "file1:6: error: replication-factor is a placeholder, and decides the verdict: give it with "
      "--set RF=VALUE");
  const Import filled = import_of(loop, {.set = {"RF=2"}});
  CHECK(filled.made().topics.size() == 2);
  CHECK(filled.outline("app.b") == "2x2");
  import_of(
      "#!/bin/sh\nRF=3\nif [ -n \"$DEV\" ]; then RF=1; fi\nkafka-topics --create --topic t "
      "--replication-factor $RF\n")
      .is_refused("--set RF=VALUE");
  import_of("#!/bin/sh\nkafka-topics --create --topic t $MORE\n").is_refused("--set MORE=VALUE");
}

TEST_CASE("What only running it would tell is refused, and not left to --set") {
  const std::string create = "kafka-topics.sh --create --topic $name --replication-factor 3\n";
  import_of("#!/bin/sh\nadd() {\nlocal name=$1\n" + create + "}\nadd a\nadd b\n")
      .is_refused("works its topics out");
  import_of("#!/bin/sh\nkafka-topics --create --topic ${names[$i]}\n").is_refused("array's index");
  import_of("#!/bin/sh\nwhile read name; do\n" + create + "done < list\n")
      .is_refused("works its topics out");
  import_of(
      "controller:\n  replicaCount: 3\n  extraEnvVars: [{name: KAFKA_CFG_MIN_INSYNC_REPLICAS, "
      "value: 2}]\nlisteners: {}\n")
      .is_refused("may ignore min.insync.replicas");
}

TEST_CASE("Connect's storage topics are not written by its connectors") {
  const Import result = kept("connect-distributed.properties");
  CHECK(result.outline("connect-offsets") == "25x1");
  result.says("only one replica (connect-offsets)");
  for (const scenario::Producer& producer : result.made().producers) {
    const bool is_workers = contains(producer.topics, "connect-offsets");
    CHECK(settings_of(result.made(), producer).acks == (is_workers ? Acks::all : Acks::leader));
  }
  CHECK(scenario::value_in(result.made().consumers.at(0).config, "max.poll.records") == "100");
}

TEST_CASE("A client's keys tell its library") {
  const Import rdkafka = kept("librdkafka.conf");
  const scenario::Producer& producer = rdkafka.made().producers.at(0);
  CHECK(producer.library == Library::librdkafka);
  CHECK(Import::entries(producer.config) ==
        " acks=1 retries=2 delivery.timeout.ms=20000 linger.ms=50 compression.type=lz4 "
        "batch.size=65536");

  const auto library_of = [](const std::string& text, const importer::Options& options = {}) {
    return import_of(text, options).made().producers.at(0).library;
  };
  CHECK(library_of("Producer.Retry.Max=5\n") == Library::sarama);
  CHECK(library_of("acks=1\nlinger_ms=5\n") == Library::kafka_python);
  CHECK(library_of(R"({"acks": 1, "retry": {"retries": 2}})") == Library::kafkajs);
  CHECK(library_of("acks=1\ntopic=orders\ntimeout=5\n") == Library::java);
  CHECK(library_of("acks=1\n", {.library = "librdkafka:1.4"}) == Library::librdkafka);
  import_of("RequiredAcks=1\n").is_refused("--library");
}

TEST_CASE("A placeholder that decides the verdict is an error, and --set fills in that alone") {
  const std::vector<std::string> files{
      "node.id=1\nmin.insync.replicas=${MIN}\nssl.key.password=${hunter2}\n",
      orders_listing("min.insync.replicas=1")};
  const Import unknown{files};
  unknown.is_refused(
      "file1:2: error: min.insync.replicas is a placeholder, and decides the verdict: give it with "
      "--set MIN=VALUE");
  unknown.never_shows("hunter2");
  for (const char* entry : {"MIN=2", "min.insync.replicas=2"}) {
    const Import filled{files, {.set = {entry}}};
    CHECK(filled.brokers_have("min.insync.replicas") == "2");
    CHECK(filled.outline("orders") == "2x3 min.insync.replicas=1");
  }
  import_of(orders_listing(), {.set = {"MIN=2"}}).is_refused("--set MIN=2");
}

TEST_CASE("No secret of a manifest is copied or quoted") {
  const Import result =
      import_of(one_broker("apache/kafka:3.9.1", R"(      KAFKA_SSL_KEY_PASSWORD: hunter2
      KAFKA_LISTENER_NAME_A_PLAIN_SASL_JAAS_CONFIG: a required password="hunter2";
    command: kafka-server-start.sh a --override ssl.keystore.password=hunter2
)"));
  CHECK(result.shape() == "3.9.1 kraft, 1+3");
  result.never_shows("hunter2");
}

TEST_CASE("A folder's other files are left out, unless the verdict could turn on them") {
  const importer::Options found{.unchosen = {"file2"}};
  const Import with_other{{orders_listing(), "name: ci\njobs:\n  build: [make]\n"}, found};
  CHECK(with_other.outline("orders") == "2x3 min.insync.replicas=2");
  with_other.says("file2: ignored: a file that has no reader");
  Import{{orders_listing(), "kafka-clients {\n  acks = 1\n}\n"}, found}.is_refused(
      "file2:1: error");
}

}  // namespace
}  // namespace highwater::test
