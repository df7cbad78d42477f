// A cluster's life, through Kafka's tools and the shell's own commands.
#include "sim/random.hpp"
#include "tests/shell/terminal.hpp"

namespace highwater::test {
namespace {

scenario::Scenario shop_on(const std::string& release) {
  return parse(R"({"kafka": ")" + release + R"(",
    "cluster": {"disk": {"log_dirs": 2}},
    "topics": [{"name": "orders", "partitions": 2, "replication_factor": 3}],
    "producers": [{"name": "checkout", "topic": "orders", "rate": 0}],
    "consumers": [{"name": "billing", "topic": "orders",
                   "config": {"group.id": "billing", "auto.offset.reset": "earliest"}}]})");
}

std::size_t step_count(const Terminal& terminal) {
  return terminal.shell.session().scenario().timeline.size();
}

TEST_CASE("A deleted topic stays away, though a console producer has used it") {
  Terminal terminal;
  terminal.type(
      {"kafka-topics.sh --create --topic t", "echo one | kafka-console-producer.sh --topic t"});
  CHECK(terminal.refusal("kafka-topics.sh --delete --topic t --partitions 1") ==
        "--partitions cannot be used with --delete");
  terminal.shell.execute(GENERATE("kafka-topics.sh --delete --topic t", "delete_topic t"));
  terminal.shell.execute("wait 6m");
  CHECK(terminal.shell.execute("kafka-topics.sh --list").empty());
  CHECK(terminal.refusal("logs t").starts_with("no partition matches"));
  CHECK(terminal.prints("kafka-topics.sh --delete --topic t", "'t' does not exist as expected"));
  CHECK(terminal.shell.execute("kafka-topics.sh --delete --topic t --if-exists").empty());
  CHECK(terminal.prints("verdict", "1 deleted by an operator"));
}

TEST_CASE("A controller without its raft thread is shown so, and does not answer for the quorum") {
  Terminal terminal{parse(R"({"kafka": "3.3"})")};
  terminal.type({"fill_disk active-controller", "wait 1s"});
  CHECK(terminal.prints("status", "has lost its raft thread"));
  CHECK(terminal.prints("kafka-metadata-quorum.sh describe --status", "the quorum has no leader"));
}

TEST_CASE("kafka-delete-records.sh answers for each partition, and readers begin there") {
  Terminal terminal;
  terminal.type({"kafka-topics.sh --create --topic t", "kafka-topics.sh --create --topic u",
                 "kafka-console-producer.sh --topic t", "one", "two", "^C"});
  const std::string remove = "kafka-delete-records.sh --offset-json-file f";
  const auto plan = [&](const std::string& entries) {
    terminal.shell.execute(R"(echo '{"version": 1, "partitions": [)" + entries + "]}' > f");
  };
  const std::string first = R"({"topic": "t", "partition": 0, "offset": 1})";
  plan(first + R"(, {"topic": "u", "partition": 0, "offset": 9})");
  CHECK(terminal.prints(remove,
                        "Records delete operation completed:\npartition: t-0\tlow_watermark: 1\n"
                        "partition: u-0\terror: org.apache.kafka.common.errors.OffsetOutOfRange"));
  CHECK(terminal.shell.execute(
            "kafka-console-consumer.sh --topic t --from-beginning --timeout-ms 900") ==
        "two\nProcessed a total of 1 messages\n");
  plan(R"({"topic": "t", "partition": 0, "offset": -1})");
  CHECK(terminal.prints(remove, "low_watermark: 2\n"));
  plan(first + "," + first);
  CHECK(terminal.refusal(remove) == "the file has t-0 twice");
}

TEST_CASE("Offsets are reset only in an empty group, and only with --execute") {
  Terminal terminal;
  terminal.type({"create_topic t", "wait 1s", "producer p t rate=0", "consumer c t group.id=g",
                 "wait 5s", "produce p 7", "wait 1s"});
  const std::string reset = "kafka-consumer-groups.sh --reset-offsets --group g ";
  for (const char* how : {"--dry-run", "--execute"})
    CHECK(
        terminal.prints(reset + "--topic t --to-earliest " + how, "the current state is Stable."));
  terminal.type({"stop c", "wait 1s"});

  const std::string table =
      "\nGROUP           TOPIC           PARTITION  NEW-OFFSET\n"
      "g               t               0          ";
  const std::string before = terminal.state();
  CHECK(terminal.prints(reset + "--topic t --to-earliest", "option is missing.\n" + table + "0\n"));
  CHECK(terminal.prints(reset + "--all-topics --to-latest --dry-run", table + "7\n"));
  CHECK(terminal.state() == before);
  CHECK(terminal.prints(reset + "--topic t --to-offset 99 --execute",
                        "will be set to 7.\n" + table + "7\n"));
  CHECK(terminal.shell.execute(reset + "--topic t --to-offset 3 --execute") == table + "3\n");
  terminal.type({"start c", "wait 5s"});
  CHECK(terminal.prints("status", "11 consumed"));
}

TEST_CASE("kafka-log-dirs.sh, status and logs show a directory that has failed") {
  Terminal terminal{shop_on("4.4")};
  const std::string dirs = "kafka-log-dirs.sh --describe --topic-list orders --broker-list ";
  terminal.shell.execute("fail_disk 1 dir=1");
  terminal.type({"producer busy orders rate=100", "wait 3s"});
  CHECK(terminal.prints(
      dirs + "1",
      "from brokers 1\n"
      R"({"brokers":[{"broker":1,"logDirs":[{"partitions":[{"partition":"orders-0","size":)"));
  CHECK(terminal.prints(
      dirs + "1",
      R"({"partitions":[],"error":"org.apache.kafka.common.errors.KafkaStorageException",)"
      R"("logDir":"/var/lib/kafka/data-1"}]}],"version":1})"));
  CHECK_FALSE(terminal.prints(dirs + "2,3", "Exception"));
  CHECK_FALSE(terminal.prints(dirs + "2,3", R"("size":0)"));
  CHECK(terminal.prints("status", "directory 1 offline"));
  CHECK(terminal.prints("logs orders-1", "broker-1  offline"));
  terminal.shell.execute("crash 2");
  CHECK(terminal.prints(dirs + "2", "broker 2 does not answer"));
  terminal.shell.execute("wait 15s");
  CHECK(terminal.prints(dirs + "2", "--broker-list: 2. Current existent brokers: 1,3\n"));
}

TEST_CASE("status shows how full disks are, and what a roll is waiting for") {
  Terminal terminal{shop_on("4.4")};
  terminal.type(
      {"resize_disk 1 1GB", "fill_disk 2 dir=1", "crash 3", "rolling_restart 1", "wait 40s"});
  CHECK(terminal.prints("status", "directory 0 0% full; directory 1 0% full"));
  CHECK(terminal.prints("status", "directory 1 full"));
  CHECK(terminal.prints("status", "\nThe rolling_restart of "));
}

TEST_CASE("An upgrade is finalized only once every server has been rolled") {
  Terminal terminal{shop_on("3.9")};
  const std::string finalize =
      "kafka-features.sh --bootstrap-server localhost:9092 upgrade --release-version 4.4";
  CHECK_FALSE(terminal.prints("status", "Kafka"));
  CHECK_FALSE(terminal.prints("kafka-features.sh describe", "group.version"));
  terminal.type({"rolling_restart controllers kafka=4.4", "wait 40s"});
  CHECK(terminal.prints("status", "broker-1      running  3.9"));
  CHECK(terminal.prints("status", "controller-1  running  4.4"));
  CHECK(terminal.prints("kafka-features.sh --bootstrap-controller c:9093 describe",
                        "SupportedMaxVersion: 4.4-IV2"));
  CHECK(
      terminal.prints(finalize, "only supports versions 1-21\n5 out of 5 operation(s) failed.\n"));
  terminal.type({"rolling_restart kafka=4.4", "wait 1m"});
  CHECK(terminal.prints(finalize + " --dry-run", "metadata.version can be upgraded to 33.\n"));
  CHECK(step_count(terminal) == 2);
  CHECK(terminal.prints(
      finalize,
      "eligible.leader.replicas.version was upgraded to 1.\n"
      "group.version was upgraded to 1.\nkraft.version was upgraded to 1.\n"
      "metadata.version was upgraded to 33.\ntransaction.version was upgraded to 2.\n"));
  CHECK(terminal.prints("kafka-features.sh describe", "FinalizedVersionLevel: 4.4-IV2"));
  CHECK(terminal.prints("kafka-features.sh downgrade --metadata 3.9", "might delete metadata"));
  terminal.check_saved_replay();
}

TEST_CASE("Features move only in the direction asked for, and all of them or none") {
  Terminal terminal;
  const std::string features = "kafka-features.sh ";
  CHECK(terminal.prints(features + "upgrade --feature group.version=0",
                        "without setting the upgrade type"));
  CHECK(terminal.prints(
      features + "downgrade --feature group.version=0 --feature transaction.version=3",
      "Can't downgrade to a newer version.\n2 out of 2"));
  CHECK(step_count(terminal) == 0);
  CHECK(terminal.shell.execute(features + "disable --feature group.version") ==
        "group.version was disabled.\n");
  CHECK(terminal.shell.execute(features + "upgrade --feature group.version=1") ==
        "group.version was upgraded to 1.\n");
}

TEST_CASE("A wiped controller votes again once it has been removed and added") {
  Terminal terminal;
  const std::string quorum = "kafka-metadata-quorum.sh ";
  const std::string add = quorum + "--command-config c.properties add-controller";
  terminal.type({"cat > c.properties <<EOF", "process.roles=controller", "node.id = 4", "EOF"});
  const std::string added = terminal.shell.execute(add);
  CHECK(added.find("played again with kraft.version=1") != std::string::npos);
  CHECK(added.ends_with(" and endpoints: CONTROLLER://controller-4:9093\n"));
  const std::string directory = added.substr(added.find("directory id ") + 13, 22);
  const std::string as_voter = R"({"id": 4, "directoryId": ")" + directory + R"(", "endpoints")";
  CHECK(terminal.prints(quorum + "describe --status", as_voter));

  terminal.type({"wipe controller-4 for 1s", "wait 10s"});
  CHECK(terminal.prints(quorum + "describe --replication", directory + "  -1"));
  CHECK(terminal.prints(add, "already part of the set of voters"));
  CHECK(terminal.refusal(quorum + "remove-controller -i 4 -d other").ends_with(directory));
  CHECK(terminal.shell.execute(quorum + "remove-controller -i 4 -d " + directory) ==
        "Removed KRaft controller 4 with directory id " + directory + "\n");
  CHECK(terminal.prints("status", "controller-4  running  not a voter"));
  CHECK_FALSE(terminal.prints(quorum + "describe --status", "controller-4"));
  CHECK(terminal.prints(add, "Added controller 4"));
  CHECK_FALSE(terminal.prints(quorum + "describe --status", directory));
}

TEST_CASE("A quorum that has changed its voters stays dynamic when kraft.version is set later") {
  Terminal terminal;
  terminal.type({"remove_controller 1", "set_feature kraft.version 1"});
  CHECK(terminal.prints("status", "not a voter"));
  terminal.check_saved_replay();
}

TEST_CASE("kafka-cluster.sh unregister removes the broker, and says so") {
  Terminal terminal{shop_on("4.4")};
  CHECK(terminal.prints("kafka-cluster.sh unregister --id 3",
                        "only drops the registration\nBroker 3 is no longer registered.\n"));
  CHECK(terminal.prints("status", "broker-3      removed\n"));
  CHECK(terminal.prints("logs orders-0", "broker-3  removed"));
  CHECK(terminal.prints("kafka-metadata-quorum.sh describe --status",
                        "CurrentObservers:       [1,2]\n"));
  CHECK_FALSE(terminal.prints("kafka-configs.sh --describe --entity-type brokers", "broker 3"));
  CHECK(terminal.prints("kafka-cluster.sh unregister -i 3", "not currently registered"));

  Terminal old{parse(R"({"kafka": "2.8", "cluster": {"mode": "zookeeper"}})")};
  CHECK(old.prints("kafka-cluster.sh unregister --id 3", "does not support"));
  CHECK(step_count(old) == 0);
  CHECK(old.refusal("kafka-features.sh describe").starts_with("a cluster with ZooKeeper"));
}

TEST_CASE("kafka-configs.sh changes one of a client's quotas, and keeps the other") {
  Terminal terminal{shop_on("4.4")};
  const std::string alter = "kafka-configs.sh --alter --entity-type clients ";
  const std::string describe = "kafka-configs.sh --describe --entity-type clients";
  const std::string own =
      "Quota configs for client-id 'checkout' are consumer_byte_rate=1.048576E7";
  const std::string common =
      "Quota configs for the default client-id are consumer_byte_rate=2.0E7\n";
  CHECK(terminal.shell.execute(alter +
                               "--entity-name checkout --add-config producer_byte_rate=1024") ==
        "Completed updating config for client checkout.\n");
  terminal.shell.execute(
      "kafka-configs.sh --alter --client checkout --add-config consumer_byte_rate=10485760");
  CHECK(terminal.prints(alter + "--entity-default --add-config consumer_byte_rate=20000000",
                        "default config for clients"));
  CHECK(terminal.shell.execute(describe) == common + own + ", producer_byte_rate=1024.0\n");
  CHECK(terminal.shell.execute(describe + " --entity-default") == common);
  terminal.shell.execute("produce checkout 100");
  CHECK(terminal.prints("wait 2s", "begins to throttle checkout"));
  const std::string lift = alter + "--entity-name checkout --delete-config producer_byte_rate";
  terminal.shell.execute(lift);
  CHECK(terminal.shell.execute(describe + " --entity-name checkout") == own + "\n");
  CHECK(terminal.prints(lift, "Invalid config(s): producer_byte_rate"));
}

TEST_CASE("What these tools have and the simulator lacks is refused") {
  Terminal terminal{shop_on("4.4")};
  for (const char* line :
       {"kafka-consumer-groups.sh --reset-offsets --group billing --topic orders --shift-by 1",
        "kafka-consumer-groups.sh --reset-offsets --group billing --topic orders:0 --to-latest",
        "kafka-features.sh downgrade --metadata 3.9 --unsafe", "kafka-features.sh version-mapping",
        "kafka-features.sh upgrade --feature share.version=1", "kafka-cluster.sh cluster-id",
        "kafka-metadata-quorum.sh remove-controller -i 1 --dry-run",
        "kafka-configs.sh --alter --client checkout --add-config request_percentage=5",
        "kafka-configs.sh --describe --entity-type users",
        "kafka-configs.sh --describe --entity-type users --entity-type clients"}) {
    INFO(line);
    CHECK(terminal.refusal(line).find("simulated") != std::string::npos);
  }
  CHECK(terminal.refusal("kafka-features.sh upgrade --metadata 4.9").starts_with(R"("4.9" is no)"));
}

TEST_CASE("The steps of a cluster's life take their fields in order, and a flag alone") {
  Terminal terminal{shop_on("3.9")};
  CHECK(terminal.last_step("upgrade 1 4.4 num.io.threads=4") ==
        R"({"do": "upgrade", "nodes": 1, "kafka": "4.4", "config": {"num.io.threads": 4}})");
  CHECK(terminal.last_step("change_address 1 same_name") ==
        R"({"do": "change_address", "nodes": 1, "same_name": true})");
  CHECK(terminal.last_step("cut 1 2 one_way for 1s") ==
        R"({"do": "cut", "from": 1, "to": 2, "one_way": true, "for": "1s"})");
  CHECK(terminal.prints("set_quota checkout 1MB/s", "set_quota has finished"));
  CHECK(terminal.prints("set_feature metadata.version 4.4", "INVALID_UPDATE_VERSION"));
  CHECK(terminal.prints("delete_records orders-0", "the earliest offset is 0"));
}

TEST_CASE("Each step of a cluster's life is saved, taken back and brought again") {
  const std::vector<std::string> lines{"fill_disk 1 dir=1 for 3s",
                                       "fail_disk 2 dir=1",
                                       "resize_disk 3 50KB",
                                       "upgrade 1 4.4",
                                       "rolling_restart kafka=4.4",
                                       "rolling_restart controllers num.io.threads=4",
                                       "set_feature metadata.version 3.8",
                                       "set_feature kraft.version 1",
                                       "delete_topic orders",
                                       "delete_records orders-1",
                                       "reset_offsets billing orders earliest",
                                       "remove_broker 3",
                                       "add_controller 4",
                                       "remove_controller 1",
                                       "change_address 2",
                                       "set_quota checkout 1KB/s"};
  sim::Random random{1};
  for (const std::string& line : lines) {
    INFO(line);
    Terminal terminal{shop_on("3.9")};
    terminal.type({"produce checkout 40", "wait 2s"});
    const std::string before = terminal.state();
    terminal.type({line, "wait 1s"});
    terminal.refusal(lines[random.next() % lines.size()]);
    terminal.type({"produce checkout 40", "stop 1,2 for 1s", "wait 20s"});
    terminal.check_saved_replay();
    const std::string after = terminal.state();
    terminal.shell.execute("back to 2.001s");
    CHECK(terminal.state() == before);
    terminal.shell.execute("undo");
    CHECK(terminal.state() == after);
  }
}

}  // namespace
}  // namespace highwater::test
