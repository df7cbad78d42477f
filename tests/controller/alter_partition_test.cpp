#include "tests/controller/bench.hpp"
#include "tests/support/catch.hpp"

namespace highwater::controller::test {

TEST_CASE("Neither shrinking nor expanding the ISR raises the leader epoch") {
  Bench bench;
  REQUIRE(bench.propose({b1}) == Error::none);  // below min ISR, which is no obstacle
  REQUIRE(bench.propose({b1, b2}) == Error::none);
  CHECK(bench.partition().leader_epoch == LeaderEpoch{0});
  CHECK(bench.partition().partition_epoch == PartitionEpoch{2});
  CHECK(bench.reason.trigger == ChangeReason::Trigger::alter_partition);
}

TEST_CASE("AlterPartition answers with the new state, and writes nothing if nothing changes") {
  const Bench bench;
  const auto shrunk = alter_partition(bench.view(), bench.proposal({b1, b3}));
  CHECK(shrunk.records.size() == 1);
  CHECK(shrunk.response.partitions.at(0).isr == BrokerList{b1, b3});
  CHECK(shrunk.response.partitions.at(0).partition_epoch == PartitionEpoch{1});

  const auto same = alter_partition(bench.view(), bench.proposal({b1, b2, b3}));
  CHECK(same.records.empty());
  CHECK(same.response.partitions.at(0).partition_epoch == PartitionEpoch{0});
}

TEST_CASE("A proposal with several faults is refused for the first in Kafka's order") {
  Bench bench;
  bench.fence(b1);
  const PartitionState before = bench.partition();
  AlterPartitionRequest request{b3, BrokerEpoch{99}};
  auto& proposal = request.partitions.emplace_back();
  proposal = {PartitionId{7}, LeaderEpoch{2}, PartitionEpoch{2}, {{b1}, {b3}}};

  CHECK(bench.submit(request) == Error::stale_broker_epoch);
  request.broker_epoch = BrokerEpoch{3};
  CHECK(bench.submit(request) == Error::unknown_topic_id);
  proposal.partition = p0;
  CHECK(bench.submit(request) == Error::not_controller);
  proposal.leader_epoch = LeaderEpoch{0};
  CHECK(bench.submit(request) == Error::not_controller);
  proposal.partition_epoch = PartitionEpoch{0};
  CHECK(bench.submit(request) == Error::fenced_leader_epoch);
  proposal.leader_epoch = LeaderEpoch{1};
  CHECK(bench.submit(request) == Error::invalid_request);  // not from the leader
  request.broker = b2;
  request.broker_epoch = BrokerEpoch{2};
  CHECK(bench.submit(request) == Error::invalid_update_version);
  proposal.partition_epoch = PartitionEpoch{1};
  CHECK(bench.submit(request) == Error::invalid_request);  // leaves out the leader
  proposal.isr.push_back({b2});
  CHECK(bench.submit(request) == Error::ineligible_replica);
  CHECK(bench.partition() == before);
}

TEST_CASE("A proposed ISR may hold only replicas, each once") {
  Bench bench;
  CHECK(bench.propose({b1, b4}) == Error::invalid_request);
  CHECK(bench.propose({b1, b2, b2}) == Error::invalid_request);
}

TEST_CASE("A broker in controlled shutdown cannot rejoin the ISR") {
  Bench bench;
  bench.apply(begin_controlled_shutdown(bench.view(), b3));
  CHECK(bench.propose({b1, b2, b3}) == Error::ineligible_replica);
}

TEST_CASE("A follower that has restarted since the leader saw it fetch cannot join the ISR") {
  Bench bench;
  bench.fence(b3);
  AlterPartitionRequest delayed = bench.proposal({b1, b2, b3});
  bench.return_uncleanly(b3);
  CHECK(bench.submit(delayed) == Error::ineligible_replica);

  delayed.partitions[0].isr[2].epoch.reset();
  CHECK(bench.submit(delayed) == Error::none);
}

}  // namespace highwater::controller::test
