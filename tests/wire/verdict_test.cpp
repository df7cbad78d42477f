#include "present/report/summary.hpp"
#include "tests/wire/support.hpp"

namespace highwater::wire {
namespace {

bool has_caveat(const cluster::Result& result, std::string_view words) {
  return std::ranges::any_of(report::caveats_of(result, {}), [&](const std::string& caveat) {
    return caveat.find(words) != std::string::npos;
  });
}

TEST_CASE("Two groups that share a client.id have not read each other's records again") {
  Rig rig;
  const TopicRef orders = rig.topic("orders");
  Client shop{rig, rig.leader_of("orders"), "shop"};
  REQUIRE(write(shop, orders, batch_of({"a", "b"})).error == Error::none);
  const PartitionSet first{*rig.cluster.roster.find(orders, 0)};
  const NodeId machine = rig.cluster.roster.machine("app");
  for (const char* group : {"billing", "shipping", "audit"}) {
    rig.cluster.words.note_assignment(machine, rig.cluster.roster.group(group), first);
    Client member{rig, rig.leader_of("orders"), "app"};
    REQUIRE(read(member, orders).size() == 2);
  }
  const cluster::Result result = rig.verdict();
  CHECK(result.records.consumed == 6);
  CHECK(result.records.reprocessed == 0);
  CHECK(has_caveat(result, "several groups"));
}

TEST_CASE("Records are read again only by a client that had gone on beyond them") {
  const bool has_gone_on = GENERATE(false, true);
  Rig rig;
  const TopicRef orders = rig.topic("orders");
  Client client{rig, rig.leader_of("orders")};
  REQUIRE(write(client, orders, batch_of({"a", "b"})).error == Error::none);
  REQUIRE(read(client, orders).size() == 2);
  if (has_gone_on) REQUIRE(read(client, orders, 2).empty());
  REQUIRE(read(client, orders).size() == 2);
  const cluster::Result result = rig.verdict();
  CHECK(result.records.reprocessed == (has_gone_on ? 2 : 0));
  CHECK(result.records.skipped == 0);
  CHECK(result.status.consumers.at(0).lag == 0);
}

TEST_CASE("A retry on another partition is the same record, unless its library keeps its place") {
  const bool names_its_software = GENERATE(false, true);
  const bool was_written = GENERATE(false, true);
  Rig rig;
  const TopicRef orders = rig.topic("orders");
  // Its connection ends before the answer, or even before it has reached the broker.
  Client before{rig, rig.leader_of("orders")};
  if (was_written) before.ask<Metadata>({});
  before.send<Produce>(writing(orders, batch_of({"a"})));
  before.close();
  rig.wait(1s);

  Client after{rig, rig.leader_of("orders", 1)};
  if (names_its_software) after.ask<ApiVersions>({"some-library", "1.0"});
  Produce::Request again = writing(orders, batch_of({"a"}));
  again.topics[0].partitions[0].index = 1;
  REQUIRE(only_partition(after.ask<Produce>(again)).error == Error::none);
  const audit::RecordCounts records = rig.verdict().records;
  CHECK(records.acked == 1);
  CHECK(records.failed == (names_its_software && was_written ? 1 : 0));
  CHECK(records.duplicated == (!names_its_software && was_written ? 1 : 0));
}

TEST_CASE("The verdict says that it cannot see what became of a record that was only refused") {
  Rig rig;
  Client client{rig, rig.leader_of("orders") == BrokerId{1} ? BrokerId{2} : BrokerId{1}};
  REQUIRE(write(client, rig.topic("orders"), batch_of({"a"})).error ==
          Error::not_leader_or_follower);
  const cluster::Result result = rig.verdict();
  CHECK(result.records.failed == 1);
  CHECK(has_caveat(result, "A server cannot see"));
}

}  // namespace
}  // namespace highwater::wire
