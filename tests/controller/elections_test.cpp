#include "tests/controller/bench.hpp"
#include "tests/support/catch.hpp"

namespace highwater::controller::test {

TEST_CASE("A preferred election succeeds only once the first replica is back in the ISR") {
  Bench bench;
  CHECK(bench.elect(ElectionType::preferred) == Error::election_not_needed);
  bench.fence(b1);
  bench.unfence(b1);
  CHECK(bench.elect(ElectionType::preferred) == Error::preferred_leader_not_available);
  REQUIRE(bench.propose({b2, b3, b1}) == Error::none);
  CHECK(bench.partition().leader == b2);

  CHECK(bench.elect(ElectionType::preferred) == Error::none);
  CHECK(bench.partition().leader == b1);
  CHECK(bench.reason.trigger == ChangeReason::Trigger::preferred_request);
}

TEST_CASE("An operator's unclean election disregards the setting, but needs an active replica") {
  Bench bench;
  CHECK(bench.elect(ElectionType::unclean) == Error::election_not_needed);
  CHECK(bench.elect(ElectionType::unclean, PartitionId{9}) == Error::unknown_topic_or_partition);
  bench.fence({b3, b2, b1});
  CHECK(bench.elect(ElectionType::unclean) == Error::eligible_leaders_not_available);
  bench.unfence(b3);

  CHECK(bench.elect(ElectionType::unclean) == Error::none);
  CHECK(bench.partition().leader == b3);
  CHECK(bench.partition().elr.empty());
  CHECK(bench.reason.trigger == ChangeReason::Trigger::unclean_request);
  CHECK(bench.reason.elected_from == ElectedFrom::unclean);
}

TEST_CASE("An election for all partitions reports only those that needed one") {
  Bench bench;
  const PartitionId moved = bench.add_partition({b2, b3});
  bench.fence(b2);
  const auto response = elect_leaders(bench.view(), {ElectionType::preferred}).response;
  REQUIRE(response.partitions.size() == 1);
  CHECK(response.partitions[0].partition == moved);
}

TEST_CASE("The unclean sweep elects only where the setting allows it") {
  Bench bench;
  bench.fence({b3, b2, b1});
  bench.unfence(b3);
  CHECK(sweep_leaderless(bench.view()).empty());

  bench.configure({.set = {{"unclean.leader.election.enable", "true"}}});
  bench.apply(sweep_leaderless(bench.view()));
  CHECK(bench.partition().leader == b3);
  CHECK(bench.reason.trigger == ChangeReason::Trigger::unclean_sweep);
}

TEST_CASE("A rebalance moves a thousand leaderships at a time") {
  Bench bench;
  PartitionState displaced = bench.partition();
  displaced.leader = b2;
  bench.image.partitions.resize(1201, std::make_shared<const PartitionState>(displaced));
  CHECK(bench.apply(rebalance_leaders(bench.view())).size() == 1000);
  CHECK(bench.apply(rebalance_leaders(bench.view())).size() == 200);
  CHECK_FALSE(has_leaderships(bench.image, b2));
  CHECK(bench.reason.trigger == ChangeReason::Trigger::preferred_rebalance);
}

}  // namespace highwater::controller::test
