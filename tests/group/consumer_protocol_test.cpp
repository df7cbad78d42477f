#include "tests/group/rig.hpp"

namespace highwater::group {
namespace {

struct Kip848 : Rig {
  using Answer = ConsumerGroupHeartbeatResponse;

  static Credentials member(std::uint32_t client, Generation epoch) {
    return {billing, MemberId{0, client, NodeId{client}}, std::nullopt, epoch};
  }
  Answer beat(std::uint32_t client, Generation epoch, std::optional<PartitionSet> owned = {}) {
    return ask<Answer>(ConsumerGroupHeartbeatRequest{.from = member(client, epoch),
                                                     .topics = {TopicId{0}},
                                                     .rebalance_timeout = 20s,
                                                     .owned = std::move(owned)});
  }
  Answer join(std::uint32_t client) { return beat(client, joining_epoch, PartitionSet{}); }
};

TEST_CASE_METHOD(Kip848, "A partition moves only once its owner has let go of it") {
  const Answer first = join(1);
  CHECK(first.member_epoch == Generation{2});
  CHECK(first.assignment == PartitionSet{p0, p1});
  const Answer second = join(2);
  CHECK(second.assignment.empty());

  const Answer told = beat(1, first.member_epoch, first.assignment);
  CHECK(told.member_epoch == first.member_epoch);
  CHECK(told.assignment.size() == 1);
  CHECK(beat(2, second.member_epoch).assignment.empty());
  CHECK(coordinator.state_of(billing) == State::reconciling);

  CHECK(beat(1, first.member_epoch, told.assignment).member_epoch == second.member_epoch);
  CHECK(beat(2, second.member_epoch).assignment.size() == 1);
  CHECK(coordinator.state_of(billing) == State::stable);
}

TEST_CASE_METHOD(
    Kip848,
    "A member that does not let go is put out after its rebalance timeout, across a failover too") {
  const Answer first = join(1);
  const Answer second = join(2);
  beat(1, first.member_epoch, first.assignment);
  if (GENERATE(false, true)) fail_over();
  wait(19s);
  CHECK(beat(1, first.member_epoch).error == Error::none);
  wait(1s);
  CHECK(beat(1, first.member_epoch).error == Error::unknown_member_id);
  CHECK(beat(2, second.member_epoch).assignment == PartitionSet{p0, p1});
}

TEST_CASE_METHOD(Kip848, "An epoch that the coordinator never gave is fenced") {
  const Answer first = join(1);
  CHECK(beat(1, next(first.member_epoch)).error == Error::fenced_member_epoch);
  CHECK(beat(1, leaving_epoch).error == Error::none);
  CHECK(coordinator.state_of(billing) == State::empty);
}

}  // namespace
}  // namespace highwater::group
