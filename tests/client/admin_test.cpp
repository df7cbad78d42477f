// The admin client.
#include "tests/client/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::client::test {

namespace {

struct AdminRig : Rig<Admin> {
  AdminRig() : Rig(3) {
    client = std::make_unique<Admin>(
        std::make_shared<const AdminSetup>(AdminSetup{{b1, b2, b3}, {client_defaults, 60s}}));
  }

  [[nodiscard]] AdminFinished result_of(std::uint32_t call) const {
    const auto results = seen<AdminFinished>();
    REQUIRE(std::ranges::count(results, call, &AdminFinished::call) == 1);
    return *std::ranges::find(results, call, &AdminFinished::call);
  }
};

}  // namespace

TEST_CASE("The admin client is silent while it has no call, and calls may overlap") {
  AdminRig rig;
  rig.write(p1, 4);
  rig.election = {.partitions = {{p0}, {p1, Error::election_not_needed}, {p2}}};
  rig.run_for(1s);
  CHECK(rig.received<ApiVersionsRequest>().empty());

  rig->list_offsets(rig.context, 7, orders, p1);
  rig->elect_leaders(rig.context, 8, ElectionType::unclean, std::vector{p0, p1, p2});
  CHECK_FALSE(rig->is_idle());
  rig.run_for(1s);
  CHECK(rig->is_idle());
  CHECK(rig.result_of(7).offset == Offset{4});
  CHECK(rig.result_of(8).error == Error::election_not_needed);
  CHECK(rig.result_of(8).elected == 2);

  const std::size_t refreshes = rig.received<MetadataRequest>().size();
  rig.run_for(1000s);
  CHECK(rig.received<MetadataRequest>().size() == refreshes);
}

TEST_CASE("An election is retried after a disconnect, but not after an error") {
  AdminRig rig;
  rig.script(Api::elect_leaders, {drop_connection});
  rig.election = {.error = Error::not_controller};
  rig->elect_leaders(rig.context, 1, ElectionType::preferred, std::nullopt);
  rig.run_for(5s);
  CHECK(rig.received<ElectLeadersRequest>().size() == 2);
  CHECK(rig.result_of(1).error == Error::not_controller);
}

TEST_CASE("list_offsets follows the leader through errors, a crash and an election") {
  AdminRig rig;
  rig.write(p0, 2);
  rig.stale_view = rig.partitions;
  rig.elect(p0, b2);
  rig->list_offsets(rig.context, 1, orders, p0);
  rig.run_for(1s);
  CHECK(rig.errors(Error::not_leader_or_follower) > 1);
  rig.crash(b1);
  rig.run_for(3s);
  rig.script(Api::list_offsets, {refuse(Error::offset_not_available)});
  rig.stale_view.reset();
  rig.run_for(4s);
  CHECK(rig.errors(Error::offset_not_available) == 1);
  CHECK(rig.result_of(1).offset == Offset{2});
}

TEST_CASE("A call ends at default.api.timeout.ms, whether it waits for a leader or an answer") {
  AdminRig rig;
  rig.elect(p0, std::nullopt);
  rig.script(Api::elect_leaders, {stay_silent, stay_silent});
  rig->list_offsets(rig.context, 1, orders, p0);
  rig->elect_leaders(rig.context, 2, ElectionType::preferred, std::nullopt);
  rig.run_for(100s);
  CHECK(rig.times_of<AdminFinished>() == std::vector<Duration>{60s, 60s});
  CHECK(rig.result_of(1).error == Error::request_timed_out);
  CHECK(rig.result_of(2).error == Error::request_timed_out);
}

TEST_CASE("list_offsets fails at once for an unknown topic") {
  AdminRig rig;
  rig->list_offsets(rig.context, 1, TopicId{9}, p0);
  rig.run_for(1s);
  CHECK(rig.result_of(1).error == Error::unknown_topic_or_partition);
}

}  // namespace highwater::client::test
