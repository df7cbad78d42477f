// What a file means, and what must hold for it to be run.
#include "scenario/settings.hpp"
#include "scenario/validate/validate.hpp"
#include "tests/scenario/reading.hpp"

namespace highwater::scenario {
namespace {

using Names = std::vector<std::string>;

std::vector<BrokerId> ids(std::initializer_list<std::int32_t> numbers) {
  std::vector<BrokerId> result;
  for (const std::int32_t number : numbers) result.push_back(BrokerId{number});
  return result;
}

Cluster cluster_of(const std::string& members) {
  return accepted(R"({"cluster": {)" + members + "}}").cluster;
}

bool topic_refused(const std::string& members, std::string_view part) {
  return refused(R"({"topics": [{)" + members + "}]}", part);
}

bool step_refused(std::string_view step, std::string_view part) {
  return refused(with_steps(step), part);
}

TEST_CASE("an empty file is three brokers for a minute, named after the file") {
  CHECK(accepted("{}") == Scenario{.name = "test"});
  const Scenario scenario = accepted(with_producer(""));
  CHECK(scenario.duration == 60s);
  CHECK(scenario.cluster.brokers.size() == 3);
  CHECK(scenario.cluster.first_active_controller() == BrokerId{3});
  CHECK(scenario.producers[0].record_size == 1000);
  CHECK(scenario.producers[0].records_per_million_seconds == 100'000'000);
  CHECK(scenario.producers[0].bootstrap.empty());
}

TEST_CASE("racks are dealt to each kind of server, unless a server has its own") {
  const Cluster cluster = accepted(everything).cluster;
  CHECK(cluster.brokers[0].rack == "z");
  CHECK(cluster.brokers[1].rack == "b");
  CHECK(cluster.brokers[2].rack == "a");
  CHECK(cluster.controllers[0].rack == "a");
  CHECK(cluster.controllers[3].rack == "b");
}

TEST_CASE("in combined mode every broker votes, or the lowest three of more than five") {
  CHECK(cluster_of(R"("brokers": 5, "controllers": "combined")").voters() == ids({1, 2, 3, 4, 5}));
  const Cluster large = cluster_of(R"("brokers": [9, 8, 7, 6, 5, 4], "controllers": "combined")");
  CHECK(large.voters() == ids({4, 5, 6}));
  CHECK(large.first_active_controller() == BrokerId{6});
  CHECK(cluster_of(R"("controllers": [{"rack": "a"}, {"rack": "b"}])").voters() == ids({1, 2}));
}

TEST_CASE("counts and globs are expanded, and topic sizes come from the cluster") {
  const Scenario scenario = accepted(everything);
  REQUIRE(scenario.topics.size() == 3);
  CHECK(scenario.topics[2].name == "logs-1");
  CHECK(std::get<Spread>(scenario.topics[2].layout) == Spread{2, 2});
  REQUIRE(scenario.producers.size() == 3);
  CHECK(scenario.producers[2].name == "app-1");
  CHECK(scenario.producers[2].topics == Names{"logs-0", "logs-1", "orders"});
}

TEST_CASE("fractions are held as whole numbers") {
  const Scenario scenario = accepted(everything);
  CHECK(scenario.producers[0].records_per_million_seconds == 500'000);
  CHECK(scenario.producers[1].compression_percent == 25);
  CHECK(std::get<Throttle>(scenario.timeline[12].action).loss.millionths == 50'000);
}

TEST_CASE("a step becomes its action, with all for an absent end") {
  const Scenario scenario = accepted(everything);
  CHECK(scenario.timeline[0] == Step{.at = 1s,
                                     .action = Stop{{{.kind = Selector::Kind::broker}}},
                                     .lasts = 1s,
                                     .note = "first"});
  const Selector followers{.kind = Selector::Kind::followers, .partition = {"logs-1", 1}};
  CHECK(std::get<PowerOff>(scenario.timeline[2].action) ==
        PowerOff{{followers}, {Lose::Kind::records, 3}});
  const auto& delay = std::get<Delay>(scenario.timeline[11].action);
  CHECK(delay.from == Selectors{{.kind = Selector::Kind::all}});
  CHECK(delay.requests == (only(Api::produce) | only(Api::consumer_fetch) |
                           only(Api::replica_fetch) | only(Api::quorum_fetch)));
  const Selector five{.kind = Selector::Kind::broker, .id = BrokerId{5}};
  CHECK(scenario.timeline[6].when ==
        Condition{Sent{.apis = only(Api::alter_partition), .from = {five}}});
}

TEST_CASE("each action's name gives that action") {
  Names names;
  for (const Step& step : accepted(everything).timeline) names.emplace_back(name_of(step.action));
  names.resize(33);
  CHECK(names == Names{"stop",
                       "crash",
                       "power_off",
                       "power_off",
                       "wipe",
                       "start",
                       "pause",
                       "resume",
                       "lag",
                       "cut",
                       "isolate",
                       "delay",
                       "throttle",
                       "throttle",
                       "reset",
                       "slow_disk",
                       "fail_disk",
                       "heal",
                       "produce",
                       "describe",
                       "elect",
                       "list_offsets",
                       "add_broker",
                       "create_topic",
                       "add_partitions",
                       "reassign",
                       "reassign",
                       "reassign",
                       "alter_config",
                       "alter_config",
                       "rolling_restart",
                       "pause",
                       "expect"});
  CHECK(Names{std::string(name_of(Stop{})), std::string(name_of(Crash{})),
              std::string(name_of(Wipe{})), std::string(name_of(Start{})),
              std::string(name_of(Pause{})), std::string(name_of(Resume{})),
              std::string(name_of(FailDisk{})), std::string(name_of(Heal{}))} ==
        Names{"stop", "crash", "wipe", "start", "pause", "resume", "fail_disk", "heal"});
}

TEST_CASE("settings take the cluster's config, then the node's own") {
  const Scenario scenario = accepted(everything);
  CHECK_FALSE(rules_of(scenario).eligible_leader_replicas);
  const ServerSettings first = settings_of(scenario, scenario.cluster.brokers[0]);
  CHECK(first.topic_defaults.retention_time == 1h);
  CHECK(first.topic_defaults.flush_interval == 900ms);
  CHECK(settings_of(scenario, scenario.cluster.brokers[1]).topic_defaults.retention_time == 168h);
  CHECK(overrides_of(scenario.topics[0]).min_insync_replicas == 2);
  CHECK_FALSE(overrides_of(scenario.topics[1]).min_insync_replicas.has_value());
  CHECK(settings_of(scenario, scenario.producers[0]).acks == Acks::leader);
  CHECK(settings_of(scenario, scenario.producers[1]).compressed);
  CHECK(settings_of(scenario, scenario.consumers[0]).auto_offset_reset == OffsetReset::earliest);
  CHECK(admin_settings_of(scenario).client.connection.request_timeout == 30s);
}

TEST_CASE("a cluster must be one that can run") {
  CHECK(refused(R"({"cluster": {"brokers": 0}})", "at least 1"));
  CHECK(refused(R"({"cluster": {"controllers": []}})", "at least one"));
  CHECK(refused(R"({"cluster": {"brokers": [1, 1]}})", "given twice"));
  CHECK(refused(R"({"cluster": {"brokers": [4294967297]}})", "at most"));
  CHECK(refused(R"({"cluster": {"active_controller": 4}})", "no controller 4"));
  CHECK(refused(R"({"cluster": {"disk": {"bandwidth": "0MB/s"}}})", "at least 1B/s"));
  CHECK(refused(R"({"duration": "0s"})", "at least 1us"));
  CHECK(refused(R"({"seed": -1})", "from 0"));
  CHECK(refused(R"({"with": "KIP-966", "without": "KIP-966"})", "both on and off"));
}

TEST_CASE("a topic must be one that Kafka would create") {
  CHECK(topic_refused(R"("name": "a", "replication_factor": 4)",
                      "The target replication factor of 4 cannot be reached because only 3 "
                      "broker(s) are registered"));
  CHECK(topic_refused(R"("name": "a", "partitions": 0)", "at least 1"));
  CHECK(topic_refused(R"("name": "a", "assignment": [[1, 4]])",
                      "/topics/0/assignment/0/1: there is no broker 4"));
  CHECK(topic_refused(R"("name": "a", "assignment": [[1, 1]])", "more than once"));
  CHECK(topic_refused(R"("name": "a", "assignment": [[]])", "must not be empty"));
  CHECK(topic_refused(R"("name": "a", "assignment": [1])", "expected a list"));
  CHECK(topic_refused(R"("name": "a", "assignment": [[1]], "partitions": 2)", "has 1 partition"));
  CHECK(topic_refused(R"("name": "a", "assignment": [[1]], "replication_factor": 2)",
                      "another number"));
  CHECK(topic_refused(R"("name": "a b")", "characters other than"));
  CHECK(topic_refused(R"("name": "..")", "'..' is not allowed"));
  CHECK(topic_refused(R"("name": ")" + std::string(250, 'a') + '"', "249"));
  CHECK(topic_refused(R"("name": "a.b"}, {"name": "a_b")", "collides"));
  CHECK(topic_refused(R"("partitions": 1)", R"("name" is missing)"));
}

TEST_CASE("a client must refer to what exists, under a name of its own") {
  CHECK(refused(with_producer(R"("bootstrap": [1, 4])"), "no broker 4"));
  CHECK(refused(with_producer(R"("partition": 1)"), R"(no partition "orders-1")"));
  CHECK(refused(with_producer(R"("partition": 0, "keys": 5)"), "either"));
  CHECK(refused(with_producer(R"("from": "2s", "until": "1s")"), "before"));
  CHECK(refused(with_producer(R"("record_size": 0)"), "at least 1B"));
  CHECK(refused(with_producer(R"("rate": -1)"), "at least 0"));
  CHECK(refused(with_producer(R"("compression_ratio": 2)"), "at most 1"));
  const auto consumer = [](const std::string& members) {
    return R"({"topics": {"name": "a"}, "producers": {"name": "p", "topic": "a"}, "consumers": {)" +
           members + "}}";
  };
  CHECK(refused(consumer(R"("name": "c", "topic": "b*")"),
                R"(/consumers/topic: no topic matches "b*")"));
  CHECK(refused(consumer(R"("name": "p", "topic": "a")"), "two clients"));
  CHECK(
      refused(consumer(R"("name": "c", "topic": "a", "poll_end_offsets": "0s")"), "at least 1ms"));
  for (const std::string name : {"All", "7", "controller-1", "zookeepers"}) {
    CHECK(refused(consumer(R"("topic": "a", "name": ")" + name + '"'), "is a selector"));
  }
  CHECK(refused(consumer(R"("name": "broker", "count": 2, "topic": "a")"), "is a selector"));
}

TEST_CASE("a step must be one that can happen") {
  CHECK(accepted(with_steps(R"({"at": "60s", "do": "describe"})")).timeline.size() == 1);
  CHECK(step_refused(R"({"at": "61s", "do": "describe"})", "beyond the duration of 60s"));
  CHECK(step_refused(R"({"at": "1s"})", "exactly one of"));
  CHECK(step_refused(R"({"do": "describe", "expect": {}})", "exactly one of"));
  CHECK(step_refused(R"({"do": "start", "nodes": 1, "for": "1s"})", "holds nothing"));
  CHECK(step_refused(R"({"do": "crash", "nodes": []})", "must not be empty"));
  CHECK(step_refused(R"({"do": "crash", "nodes": "controller-4"})", "no controller 4"));
  CHECK(step_refused(R"j({"do": "crash", "nodes": "leader(orders-2)"})j", "the topic has 2"));
  CHECK(step_refused(R"j({"do": "crash", "nodes": "leader(orders)"})j",
                     R"j(did you mean "leader(orders-0)")j"));
  CHECK(step_refused(R"j({"do": "crash", "nodes": "rack(a)"})j", "no rack"));
  CHECK(step_refused(R"({"do": "lag", "nodes": 1})", R"("by" is missing)"));
  CHECK(step_refused(R"({"do": "lag", "nodes": "controller-1", "by": "1s"})", "only brokers"));
  CHECK(step_refused(R"({"do": "fail_disk", "nodes": "checkout"})", "only servers"));
  CHECK(step_refused(R"({"do": "cut"})", R"(needs "from" or "to")"));
  CHECK(step_refused(R"({"do": "throttle", "to": 1})", R"(needs "loss" or "bandwidth")"));
  CHECK(step_refused(R"({"do": "throttle", "loss": 5})", "at most 1"));
  CHECK(step_refused(R"({"do": "delay", "to": 1, "by": "1s", "requests": ["Prodcue"]})",
                     R"(did you mean "Produce")"));
  CHECK(step_refused(R"({"do": "produce", "producer": "billing"})", "no producer"));
  CHECK(step_refused(R"({"do": "elect", "partition": "order-0"})", R"(did you mean "orders")"));
  CHECK(step_refused(R"({"when": {"sent": "Vote", "to": 4}, "do": "describe"})",
                     "/when/to: there is no broker 4"));
}

TEST_CASE("A registration timeout that combined servers may never meet gets a warning") {
  const auto warnings = [](const std::string& timeout) {
    return lines_of(read(R"({"cluster": {"controllers": "combined"}})", "test.json",
                         {.set = {"initial.broker.registration.timeout.ms=" + timeout}})
                        .diagnostics);
  };
  CHECK(warnings("12000").find("exiting in turn") != std::string::npos);
  CHECK(warnings("24000").empty());
}

TEST_CASE("A setting that only the controller's file decides is a caveat in a broker's") {
  const auto warnings = [](const std::string& key, const std::string& value,
                           const std::string& rest, const Overrides& overrides = {}) {
    const std::string text = R"({"cluster": {"brokers": [{"config": {")" + key + R"(": )" + value +
                             "}}, {}, {}]" + rest + "}}";
    return read(text, "test.json", overrides).diagnostics;
  };
  const std::vector<Diagnostic> trap = warnings("min.insync.replicas", "2", "");
  REQUIRE(trap.size() == 1);
  CHECK(trap[0].severity == Severity::caveat);
  CHECK(lines_of(trap).find("has no effect") != std::string::npos);
  CHECK(warnings("unclean.leader.election.enable", "true", "").size() == 1);
  CHECK(warnings("unclean.leader.election.enable", R"("False")", "").empty());
  CHECK(warnings("min.insync.replicas", "2", R"(, "config": {"min.insync.replicas": 2})").empty());
  const std::string combined = R"(, "controllers": "combined")";
  CHECK(warnings("min.insync.replicas", "2", combined + R"(, "active_controller": 1)").empty());
  CHECK(warnings("min.insync.replicas", "2", combined).size() == 1);
  CHECK(lines_of(warnings("unclean.leader.election.enable", "true", combined))
            .find("under some controllers") != std::string::npos);
  CHECK(warnings("min.insync.replicas", "2", "", {.without = {"KIP-966"}}).empty());
}

TEST_CASE("So is one that reaches the brokers from the cluster's config, or a broker added later") {
  const std::string text = GENERATE(
      R"({"cluster": {"config": {"min.insync.replicas": 2},
                      "controllers": [{"config": {"min.insync.replicas": 1}}]}})",
      R"({"timeline": [{"at": "1s", "do": "add_broker", "id": 4,
                        "config": {"min.insync.replicas": 2}}]})");
  CHECK(lines_of(read(text, "test.json").diagnostics).find("=2 in a broker's file has no effect") !=
        std::string::npos);
}

TEST_CASE("A value in a letter case that Kafka refuses is read, with a caveat") {
  const Reading reading = read(R"({"topics": [{"name": "t"}],
      "producers": [{"name": "p", "topic": "t", "config": {"acks": "ALL"}}]})",
                               "test.json");
  REQUIRE(reading.diagnostics.size() == 1);
  CHECK(reading.diagnostics[0].severity == Severity::caveat);
  CHECK(reading.scenario.value().producers.at(0).config == Config{{"acks", "all"}});
}

TEST_CASE("a scenario built in C++ is checked as a file is") {
  Scenario scenario = accepted(everything);
  CHECK(validate(scenario).empty());
  scenario.cluster.brokers.pop_back();
  scenario.topics.erase(scenario.topics.begin() + 1);
  scenario.producers[0].config.push_back({"linger.ms", "-1"});
  scenario.expect.records.push_back({Field::acked, std::nullopt, IsSet{}});
  const std::string lines = lines_of(validate(scenario));
  for (const auto* const part : {"/topics/0/assignment/0/2: there is no broker 7",
                                 "/timeline/10/nodes/0: there is no broker 7",
                                 R"(/producers/1/topic: no topic is named "logs-0")",
                                 "linger.ms: must be at least 0", "/expect/acked"}) {
    INFO(lines);
    CHECK(lines.find(part) != std::string::npos);
  }
}

}  // namespace
}  // namespace highwater::scenario
