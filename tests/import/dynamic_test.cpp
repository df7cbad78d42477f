// What only a running cluster knows: its dynamic settings, and its features.
#include "tests/import/importing.hpp"

namespace highwater::test {
namespace {

const std::string unclean_key = "unclean.leader.election.enable";
const std::string controller_file =
    "process.roles=controller\nnode.id=101\ncontroller.quorum.voters=101@a:1,102@b:1,103@c:1\n";

// Each source is "NAME=value", and the first counts.
std::string entry(const std::string& key, const std::vector<std::string>& sources) {
  std::string synonyms;
  for (std::string source : sources)
    synonyms += (synonyms.empty() ? "" : ", ") + source.insert(source.find('='), "_CONFIG:" + key);
  return "  " + key + sources.front().substr(sources.front().find('=')) +
         " sensitive=false synonyms={" + synonyms + "}\n";
}

// For each broker, then each dedicated controller: "0010 000".
std::string unclean_on(const Import& result) {
  const scenario::Scenario& made = result.made();
  const auto flags = [&](const std::vector<scenario::Server>& servers) {
    std::string text;
    for (const scenario::Server& server : servers)
      text += settings_of(made, server).topic_defaults.unclean_leader_election ? '1' : '0';
    return text;
  };
  return flags(made.cluster.brokers) + " " + flags(made.cluster.controllers);
}

bool has_elr(const Import& result) {
  return rules_of(result.made()).eligible_leader_replicas;
}

TEST_CASE("A cluster-wide dynamic default reaches every server, wherever it is shown") {
  const std::string line = entry(unclean_key, {"DYNAMIC_DEFAULT_BROKER=true", "DEFAULT=false"});
  const std::string shown = GENERATE_COPY(
      "All configs for broker 1 are:\n" + line, "All configs for topic orders are:\n" + line,
      "Default configs for brokers in the cluster are:\n" + line,
      "Default configs for brokers in the cluster are:\n  " + unclean_key + "=true\n",
      "Dynamic configs for topic other are:\n" +
          entry(unclean_key, {"DYNAMIC_TOPIC=false", "DYNAMIC_DEFAULT_BROKER=true"}));
  INFO(shown);
  const Import result{{shown, controller_file + unclean_key + "=false",
                       "node.id=2\n" + unclean_key + "=false",
                       orders_listing(unclean_key + "=true")}};
  CHECK(unclean_on(result) == "1111 111");
  result.says("unclean leader election is on (orders)");
}

TEST_CASE("A server's own dynamic value beats the cluster's, and stays its own") {
  const std::string all = "All configs for broker 1 are:\n";
  CHECK(unclean_on(Import{
            {all + entry(unclean_key, {"DYNAMIC_BROKER=false", "DYNAMIC_DEFAULT_BROKER=true"}),
             orders_listing()}}) == "0111 111");
  CHECK(unclean_on(Import{{all + entry(unclean_key, {"DYNAMIC_BROKER=false", "STATIC_BROKER=true"}),
                           orders_listing()}}) == "0111 111");
  const std::string own = entry(unclean_key, {"DYNAMIC_BROKER=true"});
  CHECK(unclean_on(Import{{all + own, orders_listing()}}) == "1000 000");
  CHECK(unclean_on(import_of(all + own)) == "1 000");
  CHECK(unclean_on(Import{{"Dynamic configs for broker 102 are:\n" + own, controller_file,
                           orders_listing()}}) == "0000 010");
}

TEST_CASE("A default that a running broker lists beats its file") {
  CHECK(
      unclean_on(Import{{"All configs for broker 1 are:\n" + entry(unclean_key, {"DEFAULT=false"}),
                         "node.id=1\n" + unclean_key + "=true", orders_listing()}}) == "0000 000");
}

TEST_CASE("Synonyms keep their commas, and must be whole") {
  const std::string heading = "All configs for broker 1 are:\n";
  const std::string line =
      entry("log.cleanup.policy", {"DYNAMIC_DEFAULT_BROKER=compact,delete", "DEFAULT=delete"});
  CHECK(import_of(heading + line).made().cluster.config ==
        Config{{"log.cleanup.policy", "compact,delete"}});
  import_of(heading + line.substr(0, line.size() - 9)).is_refused("file1:2: error: the synonyms");
}

TEST_CASE("Replication throttles are set at the start, since no file can hold them") {
  const std::string rate = "leader.replication.throttled.rate";
  const Import result{{orders_listing(), "Dynamic configs for broker 2 are:\n" +
                                             entry(rate, {"DYNAMIC_BROKER=1000"})}};
  REQUIRE(result.made().timeline.size() == 1);
  CHECK(result.made().timeline[0].at == 0s);
  CHECK(std::get<scenario::AlterConfig>(result.made().timeline[0].action) ==
        scenario::AlterConfig{.broker = BrokerId{2}, .config = {{rate, "1000"}}});
}

TEST_CASE("Eligible leader replicas follow the files, and are otherwise assumed aloud") {
  const std::string partition = "Topic: t Partition: 0 Leader: 1 Replicas: 1,2 Isr: 1";
  const std::string absent = partition + " Elr: N/A LastKnownElr: N/A";
  CHECK_FALSE(has_elr(import_of(absent)));
  CHECK_FALSE(has_elr(import_of(absent, {.kafka = "4.1"})));

  const Import shown = import_of(partition + " Elr: 2 LastKnownElr:", {.kafka = "4.0"});
  CHECK(has_elr(shown));
  shown.never_shows("eligible");

  const Import unknown = import_of(partition + " Elr: LastKnownElr:");
  CHECK(has_elr(unknown));
  unknown.says("assumed: eligible leader replicas are on");
  unknown.says("--without KIP-966");
  import_of(partition, {.kafka = "4.0"}).says("assumed: eligible leader replicas are off");
  import_of(partition, {.kafka = "3.9"}).never_shows("eligible");
}

TEST_CASE("Eligible leader replicas never go without a cluster-wide min ISR") {
  const auto with = [](const std::vector<std::string>& sources) {
    return Import{{"All configs for broker 1 are:\n" + entry("min.insync.replicas", sources),
                   controller_file}};
  };
  CHECK(has_elr(with({"DYNAMIC_DEFAULT_BROKER=2", "DEFAULT=1"})));
  CHECK_FALSE(has_elr(with({"STATIC_BROKER=2", "DEFAULT=1"})));
  CHECK_FALSE(has_elr(with({"DYNAMIC_BROKER=2", "DYNAMIC_DEFAULT_BROKER=1"})));
}

TEST_CASE("A min ISR that only the brokers' files have draws its warning") {
  Import{{"node.id=1\nmin.insync.replicas=2", controller_file, orders_listing("")}}.says(
      "min.insync.replicas=2 in a broker's file has no effect");
}

}  // namespace
}  // namespace highwater::test
