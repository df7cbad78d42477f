#include "tests/import/importing.hpp"

namespace highwater::test {
namespace {

TEST_CASE("Properties are read as Java reads them") {
  const Import result = import_of(
      "# num.io.threads=1 \\\nbroker.id : 7\n! note\n  num.io.threads 16  \nnum.network.threads=1\n"
      "min.insync.\\\n    "
      "replicas=\\u0032\nnum.network.threads=5\nunclean.leader.election.enable=FALSE\r"
      "default.replication.factor=3\nbroker.rack=eu\\ west");
  CHECK(result.made().cluster.config == Config{{"num.io.threads", "16"},
                                               {"num.network.threads", "5"},
                                               {"min.insync.replicas", "2"},
                                               {"unclean.leader.election.enable", "false"},
                                               {"default.replication.factor", "3"}});
  CHECK(Import::servers(result.made().cluster.brokers) == "7=eu west 8 9");
  result.says("brokers 8, 9, since the files name too few");
}

TEST_CASE("What Kafka would refuse or ignore in a file is named by its line") {
  import_of("node.id=1\nmin.insync.replicas=2 # safe\n")
      .is_refused("file1:2: error: min.insync.replicas must be a whole number");
  import_of("node.id=1\nnode.id=2\n").is_refused("file1:2: error: node.id differs from line 1");
  import_of("acks=1\nenable.idempotence=true\n").is_refused("acks");
  const Import result =
      import_of("node.id=1\nlog.dirs=/x\nacks=all\nNum.IO.Threads=2\nnum.partitions=${COUNT}\n");
  CHECK(result.made().cluster.config.empty());
  result.says("file1:3: warning: acks is no broker setting");
  result.says("file1:4: warning: Kafka ignores Num.IO.Threads");
  result.says("file1:5: warning: num.partitions is left at its default");
}

TEST_CASE("A value that Kafka's validators refuse is refused") {
  const std::string line = GENERATE(
      "acks=ALL", "compression.type=LZ4", "auto.offset.reset=Earliest", "log.cleanup.policy=Delete",
      "isolation.level=READ_COMMITTED", "linger.ms=1e3", "batch.size=16,384",
      "partition.assignment.strategy=range", "replica.selector.class=RackAwareReplicaSelector",
      "node.id=1 # first", "process.roles=Broker", "controller.quorum.voters=a:1,b:1");
  import_of(line).is_refused("file1:1: error: ");
  import_of(line).says(line.substr(0, line.find('=')));
}

TEST_CASE("A value is refused in the releases before its own") {
  import_of("compression.type=zstd", {.kafka = "2.0"}).is_refused("only from 2.1 on");
  CHECK(import_of("compression.type=zstd", {.kafka = "2.1"}).read.has_value());
}

TEST_CASE("What Kafka accepts is accepted, with a warning if it is not simulated") {
  const auto [lines, warning] = GENERATE(table<std::string, std::string>({
      {"group.protocol=CONSUMER\ngroup.remote.assignor=acme", "uniform stands in"},
      {"partition.assignment.strategy=com.acme.Fair", "a custom assignor is not simulated"},
      {"auto.offset.reset=by_duration:PT1H", "latest stands in"},
  }));
  const Import result =
      import_of("group.id=g\nenable.auto.commit=TRUE\nmetadata.recovery.strategy=NONE\n" + lines);
  CHECK_FALSE(settings_of(result.made(), result.made().consumers.at(0)).group.assignors.empty());
  result.says(warning);
}

TEST_CASE("No secret is copied or echoed") {
  const std::string secrets =
      "ssl.keystore.password=hunter2\nacme.api.token=hunter2\nsasl.jaas.config=Module required "
      "\\\n  password=\"hunter2\";\n"
      "ssl.keystore.key=-----BEGIN PRIVATE KEY-----\nMIIhunter2.A/b+\nhunter2\n";
  const Import result{
      {"node.id=1\nlisteners=SSL://hunter2:9092\nzookeeper.connect=hunter2:2181\n" + secrets,
       "acks=all\n" + secrets,
       "Configs for user-principal 'a' are SCRAM-SHA-256=salt=hunter2\n"
       "Dynamic configs for broker 1 are:\n  ssl.key.password=hunter2 sensitive=true "
       "synonyms={}\n"}};
  CHECK(result.made().producers.at(0).config == Config{{"acks", "all"}});
  result.says("ssl.keystore.password");
  result.never_shows("hunter2");
  import_of("acks=all password=hunter2\n").never_shows("hunter2");
}

TEST_CASE("A file's keys tell whose it is") {
  const Import result{{"bootstrap.servers=a:1\nacks=1\ngroup.id=billing\n",
                       "max.poll.records=5\nisolation.level=read_committed\n", orders_listing()}};
  CHECK(result.made().producers.at(0).config == Config{{"acks", "1"}});
  CHECK(result.made().consumers.at(0).config == Config{{"group.id", "billing"}});
  CHECK(result.made().consumers.at(1).name == "consumer-2");
  CHECK(contains(result.made().consumers.at(1).config,
                 ConfigEntry{"isolation.level", "read_committed"}));
}

TEST_CASE("Brokers share what their files agree on, and a controller keeps its own defaults") {
  const std::string common =
      "process.roles=broker\ncontroller.quorum.voters=90@a:1,91@b:1,92@c:1\nunclean.leader."
      "election.enable=true\n";
  const Import result{{common + "node.id=1\nbroker.rack=a\nnum.io.threads=4",
                       common + "node.id=2\nbroker.rack=b",
                       "process.roles=controller\nnode.id=91\nbroker.rack=a", orders_listing()}};
  const scenario::Cluster& cluster = result.made().cluster;
  CHECK(cluster.config == Config{{"unclean.leader.election.enable", "true"}});
  CHECK(cluster.brokers.at(0).config == Config{{"num.io.threads", "4"}});
  CHECK(cluster.brokers.at(1).config.empty());
  CHECK(Import::servers(cluster.controllers) == "90 91=a 92");
  CHECK(cluster.controllers.at(0).config == Config{{"unclean.leader.election.enable", "false"}});
  result.says("brokers 3, 4 are in no rack");
  result.never_shows("unclean leader election is on");
}

TEST_CASE("Combined voters are brokers too") {
  const std::string file =
      "node.id=11\nprocess.roles=broker,controller\ncontroller.quorum.voters=11@a:1,12@b:1,13@c:"
      "1\n";
  const Import alone = import_of(file);
  CHECK(alone.made().cluster.combined());
  CHECK(Import::servers(alone.made().cluster.brokers) == "11 12 13");
  const Import among_others{{file, orders_listing()}};
  CHECK(Import::servers(among_others.made().cluster.controllers) == "11 12 13");
  among_others.says("each controller has a machine of its own");
}

TEST_CASE("The release and mode follow the files, unless flags give them") {
  const std::string file = "broker.id=1\nzookeeper.connect=a:1,b:1,c:1,d:1,e:1/kafka\n";
  const Import plain = import_of(file);
  CHECK(name_of(plain.made().kafka) == "3.9");
  CHECK(plain.made().cluster.dedicated().size() == 5);
  CHECK(name_of(import_of(file + "inter.broker.protocol.version=2.7-IV2").made().kafka) == "2.7");
  CHECK(import_of(file, {.kafka = "3.5"}).made().cluster.uses_zookeeper());
  CHECK_FALSE(import_of(file, {.kafka = "4.0", .mode = "kraft"}).made().cluster.uses_zookeeper());
  import_of(file, {.kafka = "4.0"}).is_refused("Kafka 4.0 has no ZooKeeper mode");
  import_of(file, {.kafka = "9"}).is_refused("unknown release");
}

TEST_CASE("Dynamic settings beat files and listings, and mere defaults are left out") {
  const Import result{{orders_listing(), "node.id=1\nnum.io.threads=4\n", R"(
All configs for topic orders are:
  min.insync.replicas=3 sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:min.insync.replicas=3, DEFAULT_CONFIG:min.insync.replicas=1}
  segment.bytes=1073741824 sensitive=false synonyms={DEFAULT_CONFIG:log.segment.bytes=1073741824}
  retention.ms=3600000 sensitive=false synonyms={}
Default configs for brokers in the cluster are:
  num.io.threads=6 sensitive=false synonyms={DYNAMIC_DEFAULT_BROKER_CONFIG:num.io.threads=6}
Configs for brokers '2' are num.io.threads=9
All configs for broker 3 are:
  broker.rack=c sensitive=false synonyms={STATIC_BROKER_CONFIG:broker.rack=c}
  zookeeper.connect=null sensitive=false synonyms={}
)"}};
  CHECK(result.topic("orders").config ==
        Config{{"min.insync.replicas", "3"}, {"retention.ms", "3600000"}});
  const auto& brokers = result.made().cluster.brokers;
  CHECK(brokers.at(0).config == Config{{"num.io.threads", "6"}});
  CHECK(brokers.at(1).config == Config{{"num.io.threads", "9"}});
  CHECK(Import::servers(brokers) == "1 2 3=c 4");
  import_of("  flush.ms=1 sensitive=false synonyms={}").is_refused("file1:1: error: no heading");
}

TEST_CASE("What a topic inherits from brokers does not reach the controllers") {
  const std::string unclean = "unclean.leader.election.enable=true";
  std::vector<std::string> files{orders_listing(unclean), "node.id=1\n" + unclean,
                                 "node.id=9\nprocess.roles=controller"};
  CHECK(Import{files}.topic("orders").config.empty());
  files.push_back("Dynamic configs for topic orders are:\n  " + unclean +
                  " sensitive=false synonyms={DYNAMIC_TOPIC_CONFIG:" + unclean + "}");
  CHECK(Import{files}.topic("orders").config.size() == 1);
}

TEST_CASE("Each listed setting goes to the broker whose heading it is under") {
  const std::string entry =
      "  num.io.threads=6 sensitive=false synonyms={DYNAMIC_BROKER_CONFIG:num.io.threads=6}\n";
  const Config listed{{"num.io.threads", "6"}};
  CHECK(import_of(orders_listing() +
                  "Configs for broker 1 are:\nDefault config for brokers in the cluster are:\n" +
                  entry)
            .made()
            .cluster.config == listed);
  import_of("Configs for broker 1 are:\nSome other heading:\n" + entry).is_refused("no heading");
  const Import merged{
      {"All configs for broker 1001 are:\n  broker.id=-1 sensitive=false synonyms={}\n" + entry,
       "broker.id=1001\nnum.io.threads=2\nbroker.rack=a"}};
  CHECK(merged.made().cluster.config == listed);
  CHECK(Import::servers(merged.made().cluster.brokers) == "1001=a");
}

TEST_CASE("A voter that holds replicas is in its broker's rack") {
  const Import result{
      {orders_listing(),
       "process.roles=broker\nnode.id=4\ncontroller.quorum.voters=1@a:1,2@b:1,3@c:1"},
      {.racks = {"1=c", "2=a", "3=a", "4=b"}}};
  CHECK(Import::servers(result.made().cluster.controllers) == "1=c 2=a 3=a");
  result.says("rack a holds 2 of the 3 controllers");
}

TEST_CASE("One address does not make a quorum of one, unless it is local") {
  CHECK(
      import_of("broker.id=1\nzookeeper.connect=service:2181").made().cluster.dedicated().size() ==
      3);
  CHECK(import_of("broker.id=1\nzookeeper.connect=localhost:2181")
            .made()
            .cluster.dedicated()
            .size() == 1);
}

TEST_CASE("A transactional id brings idempotence, also where that was not the default") {
  const Import result = import_of("transactional.id=x", {.kafka = "2.8"});
  CHECK(settings_of(result.made(), result.made().producers.at(0)).idempotent);
  result.never_shows("has acks");
}

TEST_CASE("Files shown one after another in a terminal stay apart") {
  const std::string prompt = GENERATE("# ", "\u279c  ~ ", "\u276f ");
  const Import result =
      import_of(prompt + "cat a.properties\nnode.id=1\nnum.partitions=2\n" + prompt +
                "cat b.properties\nacks=1\n$ cat move.json\n" + R"({"topics": [{"topic": "t"}]})");
  CHECK(result.made().producers.at(0).config == Config{{"acks", "1"}});
  CHECK(result.made().cluster.config == Config{{"num.partitions", "2"}});
}

TEST_CASE("Racks come from files and flags") {
  const Import result{{orders_listing(), "node.id=2\nbroker.rack=z"},
                      {.racks = {"a", "b", "4=c", "controller-3=c"}}};
  CHECK(Import::servers(result.made().cluster.brokers) == "1=a 2=z 3=a 4=c");
  CHECK(Import::servers(result.made().cluster.controllers) == "1=a 2=z 3=c");
  import_of(orders_listing(), {.racks = {"9=a"}}).is_refused("no server \"9\"");
  import_of(orders_listing(), {.racks = {"east"}, .outage = "eats"})
      .is_refused("did you mean \"east\"");
}

TEST_CASE("Each risky set-up draws its warning, and a sound one none") {
  import_of(orders_listing(), {.racks = {"1=a", "2=b", "3=c", "4=c"}}).never_shows("warning");
  import_of("Topic: t Partition: 0 Leader: 1 Replicas: 1 Isr: 1").says("only one replica (t)");
  import_of(orders_listing("min.insync.replicas=3")).says("equals the replication factor (orders)");
  import_of(orders_listing("min.insync.replicas=4")).says("above the replication factor (orders)");
  import_of(orders_listing("")).says("min.insync.replicas is 1 (orders)");
  Import{{orders_listing(""), "node.id=1\nmin.insync.replicas=3"}}.says(
      "equals the replication factor");
  import_of(orders_listing("unclean.leader.election.enable=true"))
      .says("unclean leader election is on (orders)");
  import_of(orders_listing(), {.racks = {"a", "a", "a", "b"}})
      .says("all replicas of a partition are in one rack (orders)");
  const Import two_racks = import_of(orders_listing(), {.racks = {"a", "b"}});
  two_racks.says("one rack holds too many replicas");
  two_racks.says("rack a holds 2 of the 3 controllers");
  import_of("acks=0").says("producer has acks=0");
}

}  // namespace
}  // namespace highwater::test
