#include "tests/group/rig.hpp"

namespace highwater::group {
namespace {

struct Classic : Rig {
  static JoinGroupRequest joining(std::uint32_t client) {
    return {.subscriber = {.id = {client, 0, NodeId{client}}, .topics = {TopicId{0}}},
            .assignors = {Assignor::range},
            .session_timeout = 10s,
            .rebalance_timeout = 20s};
  }
  Caller rejoin(const MemberId& id) {
    JoinGroupRequest request = joining(id.prefix);
    request.has_member_id = true;
    request.subscriber.id = id;
    return send(request);
  }
  Caller join(std::uint32_t client) {
    const auto first = ask<JoinGroupResponse>(joining(client));
    REQUIRE(first.error == Error::member_id_required);
    return rejoin(first.member);
  }
  // As the group's leader, which takes both partitions.
  Credentials sync(Caller join, std::optional<InstanceId> instance = {}) {
    const auto joined = answer_to<JoinGroupResponse>(join);
    const Credentials from{billing, joined.member, instance, joined.generation};
    REQUIRE(ask<SyncGroupResponse>(SyncGroupRequest{from, {{joined.member, {p0, p1}}}})
                .assignment.size() == 2);
    return from;
  }
  Credentials form_group() {
    const Caller caller = join(1);
    wait(3s);
    return sync(caller);
  }
  Error heartbeat(const Credentials& from) {
    return ask<HeartbeatResponse>(HeartbeatRequest{from}).error;
  }
  Caller commit(const Credentials& from, std::int64_t offset) {
    return send(OffsetCommitRequest{from, {{p0, {Offset{offset}}}}});
  }
  Error error_of(Caller commit) { return answer_to<OffsetCommitResponse>(commit).error; }
  Offset committed() {
    return ask<OffsetFetchResponse>(OffsetFetchRequest{{billing}, {p0}}).partitions.at(p0).offset;
  }
};

TEST_CASE_METHOD(Classic, "The first rebalance waits again for as long as members keep coming") {
  const Caller first = join(1);
  wait(2s);
  const Caller second = join(2);
  wait(3999ms);
  CHECK_FALSE(is_answered(first));
  wait(1ms);
  CHECK(answer_to<JoinGroupResponse>(first).members.size() == 2);
  CHECK(answer_to<JoinGroupResponse>(second).members.empty());
}

TEST_CASE_METHOD(Classic, "A session timeout outside the broker's limits is refused") {
  JoinGroupRequest request = joining(1);
  request.session_timeout = 5s;
  CHECK(ask<JoinGroupResponse>(request).error == Error::invalid_session_timeout);
}

TEST_CASE_METHOD(Classic, "A silent member is put out after its session, and cannot commit") {
  const Credentials member = form_group();
  wait(9999ms);
  CHECK(coordinator.state_of(billing) == State::stable);
  wait(1ms);
  CHECK(coordinator.state_of(billing) == State::empty);
  CHECK(error_of(commit(member, 5)) == Error::unknown_member_id);
}

TEST_CASE_METHOD(
    Classic, "A member may commit while a rebalance is prepared, but not once it is completing") {
  Credentials member = form_group();
  join(2);
  CHECK(heartbeat(member) == Error::rebalance_in_progress);
  CHECK(error_of(commit(member, 5)) == Error::none);
  rejoin(member.member.value());
  CHECK(error_of(commit(member, 6)) == Error::illegal_generation);
  member.generation = Generation{2};
  CHECK(error_of(commit(member, 6)) == Error::rebalance_in_progress);
  CHECK(committed() == Offset{5});
}

TEST_CASE_METHOD(
    Classic,
    "A member that heartbeats but does not rejoin holds the group up for the rebalance timeout") {
  const Credentials slow = form_group();
  const Caller waiting = join(2);
  for (int beat = 0; beat < 4; ++beat) {
    CHECK_FALSE(is_answered(waiting));
    heartbeat(slow);
    wait(5s);
  }
  CHECK(answer_to<JoinGroupResponse>(waiting).members.size() == 1);
  CHECK(heartbeat(slow) == Error::unknown_member_id);
}

TEST_CASE_METHOD(Classic,
                 "A commit is answered once it is committed, and one that timed out may stand") {
  const Credentials member = form_group();
  stuck_at = log_end();
  const Caller caller = commit(member, 5);
  wait(4999ms);
  CHECK_FALSE(is_answered(caller));
  wait(1ms);
  CHECK(error_of(caller) == Error::coordinator_not_available);
  stuck_at.reset();
  CHECK(committed() == Offset{5});
}

TEST_CASE_METHOD(
    Classic, "A new coordinator knows the members and offsets that its log holds, and no more") {
  const Credentials member = form_group();
  commit(member, 5);
  commit(member, 9);
  log.pop_back();
  wait(9s);
  fail_over();
  wait(9s);
  CHECK(heartbeat(member) == Error::none);
  CHECK(committed() == Offset{5});
}

TEST_CASE_METHOD(Classic,
                 "A static member returns without a rebalance, and fences its former self") {
  JoinGroupRequest request = joining(1);
  request.subscriber.instance = InstanceId{1};
  const Caller first = send(request);
  wait(3s);
  const Credentials former = sync(first, InstanceId{1});

  const auto again = ask<JoinGroupResponse>(request);
  CHECK(again.generation == former.generation);
  CHECK(again.skip_assignment);
  CHECK(heartbeat(former) == Error::fenced_instance_id);
}

}  // namespace
}  // namespace highwater::group
