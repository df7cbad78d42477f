// Connections and metadata, seen through a producer.
#include "tests/client/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::client::test {

TEST_CASE("A client shakes hands, and connects again to the broker that it bootstrapped from") {
  ProducerRig rig;
  rig.bootstrap = {b1};
  rig.warm_up();

  const auto handshakes = rig.received<ApiVersionsRequest>();
  REQUIRE(handshakes.size() == 2);
  CHECK(rig.received<MetadataRequest>().at(0).connection == handshakes[0].connection);
  CHECK(rig.received<ProduceRequest>().at(0).connection == handshakes[1].connection);
  CHECK(handshakes[0].connection != handshakes[1].connection);
}

TEST_CASE("Dead and unknown bootstrap brokers are passed over, and are no error") {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    ProducerRig rig(1, seed);
    rig.bootstrap = {b1, b2, b3, BrokerId{7}};
    rig.crash(b2);
    rig.crash(b3);
    rig.start_producer();
    rig.offer(1, 3s);
    CHECK(rig.acked() == 1);
    CHECK(rig.seen<ClientSawError>().empty());
  }
}

TEST_CASE("With its only bootstrap broker dead, send() blocks for max.block.ms") {
  ProducerRig rig;
  rig.bootstrap = {b3};
  rig.crash(b3);
  rig.start_producer();
  rig.offer(2, 90s);
  CHECK(rig.times_of<RecordsFailed>() == std::vector<Duration>{60s});
  CHECK(rig.errors(Error::max_block_timeout) == 1);
  CHECK(rig.times_of<RecordsOffered>() == std::vector<Duration>{0s, 60s});

  rig.start(b3);
  rig.run_for(2s);
  CHECK(rig.acked() == 1);
}

TEST_CASE("The reconnect backoff doubles up to its limit, and a ready connection resets it") {
  ProducerRig rig;
  rig.warm_up();
  rig.script(Api::produce, {drop_connection});
  int refusals = 7;
  rig.policy = [&](const Received& request) {
    const bool refused = request.broker == b1 && api_of(request.message) == Api::api_versions;
    return refused && refusals-- > 0 ? drop_connection : Move{};
  };
  const Instant from = rig.now();
  rig.offer(1, 10s);

  std::vector<Instant> attempts;
  for (const Received& handshake : rig.received<ApiVersionsRequest>()) {
    if (handshake.broker == b1 && handshake.at > from) attempts.push_back(handshake.at);
  }
  REQUIRE(attempts.size() == 8);
  const std::vector<Duration> expected{100ms, 200ms, 400ms, 800ms, 1s, 1s, 1s};
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const Duration longest = std::min<Duration>(expected[index] * 6 / 5, 1s) + 2ms;
    CHECK(between(attempts[index + 1] - attempts[index], expected[index] * 4 / 5, longest));
  }

  rig.script(Api::produce, {drop_connection});
  rig.offer(1, 140ms);
  CHECK(rig.acked() == 3);
}

TEST_CASE("A connect that gets no answer is given up after the set-up timeout") {
  bool tried_the_dead_one_first = false;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    ProducerRig rig(1, seed);
    rig.bootstrap = {b1, b3};
    rig.unfenced = {b1, b2};
    rig.power_off(b3);
    rig.start_producer();
    rig.offer(1, 20s);
    const Duration took = rig.times_of<RecordsAcked>().at(0);
    tried_the_dead_one_first |= took > 1s;
    CHECK((took < 1s || between(took, 8s, 12200ms)));
  }
  CHECK(tried_the_dead_one_first);
}

TEST_CASE("A silent leader costs a whole request timeout, though another was elected at once") {
  ProducerRig rig;
  rig.warm_up();
  rig.power_off(b1);
  rig.unfenced = {b2, b3};
  rig.elect(p0, b2);
  rig.offer(1, 10s);
  rig.offer(1, 19s);
  CHECK(rig.acked() == 1);
  CHECK(rig.received<MetadataRequest>().size() == 1);

  rig.run_for(2s);
  CHECK(rig.errors(Error::request_timed_out) == 2);  // the younger request goes down with the older
  CHECK(rig.logged() == Numbers{0, 1, 2});
}

TEST_CASE("A request to a broker that has left the metadata still waits for its timeout") {
  ProducerRig rig(2);
  rig.workload.partition = 0;
  rig.warm_up();
  rig->offer_to(rig.context, p1);
  rig.run_for(1s);
  rig.power_off(b1);
  rig.unfenced = {b2, b3};
  rig.elect(p0, b2);
  rig.offer(1, 1s);

  rig.script(Api::produce, {refuse(Error::leader_not_available)});
  rig->offer_to(rig.context, p1);
  rig.run_for(28s);
  CHECK(rig.received<MetadataRequest>().size() == 2);
  CHECK(rig.logged() == Numbers{0});
  rig.run_for(2s);
  CHECK(rig.logged() == Numbers{0, 1});
}

TEST_CASE("A paused client reads the answers that came meanwhile before it times anything out") {
  ProducerRig rig;
  rig.warm_up();
  rig.script(Api::produce, {{.delay = 1s}});
  rig.offer(1, 100ms);
  rig.environment.world.set_paused(rig.node, true);
  rig.run_for(200s);
  rig.environment.world.set_paused(rig.node, false);
  rig.run_for(1s);
  CHECK(rig.acked() == 2);
  CHECK(rig.seen<ClientSawError>().empty());
}

TEST_CASE("Metadata is refreshed when it reaches metadata.max.age.ms") {
  ProducerRig rig;
  rig.warm_up();
  rig.run_for(700s);
  const auto requests = rig.received<MetadataRequest>();
  REQUIRE(requests.size() == 3);
  CHECK(between(requests[1].at - requests[0].at, 300s, 300010ms));
}

TEST_CASE("While a leader is missing, unchanged answers are asked for less and less often") {
  ProducerRig rig;
  rig.elect(p0, std::nullopt);
  rig.start_producer();
  rig.run_for(10s);
  const auto requests = rig.received<MetadataRequest>();
  REQUIRE(requests.size() > 8);
  CHECK(between(requests[2].at - requests[1].at, 80ms, 125ms));
  CHECK(between(requests[3].at - requests[2].at, 160ms, 245ms));
  CHECK(between(requests[8].at - requests[7].at, 800ms, 1005ms));
}

TEST_CASE("A leader hint is followed without backoff, and stale metadata does not undo it") {
  ProducerRig rig;
  rig.warm_up();
  rig.stale_view = rig.partitions;
  rig.elect(p0, b2);
  rig.offer(1, 15ms);
  CHECK(rig.acked() == 2);

  rig.run_for(1s);
  CHECK(rig.received<MetadataRequest>().size() == 2);
  rig.offer(1, 15ms);
  CHECK(rig.acked() == 3);
  CHECK(rig.errors(Error::not_leader_or_follower) == 1);
}

TEST_CASE("Only a rebootstrap makes a client believe an older leader epoch") {
  ProducerRig rig;
  Metadata metadata(client_defaults, {b1}, std::vector{orders});
  const auto tell = [&](BrokerId leader, int epoch) {
    metadata.update(rig.context, {{b1, b2}, {{orders, {}, {{p0, leader, LeaderEpoch{epoch}}}}}});
    return metadata.leader(Slot{});
  };
  CHECK(tell(b2, 5) == Leader{b2, LeaderEpoch{5}});
  CHECK(tell(b1, 4) == Leader{b2, LeaderEpoch{5}});
  metadata.take_hint(p0, {b1, LeaderEpoch{5}});
  CHECK(metadata.leader(Slot{}) == Leader{b2, LeaderEpoch{5}});

  metadata.rebootstrap();
  CHECK_FALSE(metadata.leader(Slot{}));
  CHECK(tell(b1, 4) == Leader{b1, LeaderEpoch{4}});
}

TEST_CASE("When every known broker is gone, a client returns to its bootstrap list if it may") {
  for (const bool rebootstrap : {true, false}) {
    ProducerRig rig;
    rig.settings.client.rebootstrap = rebootstrap;
    rig.bootstrap = {b3};
    rig.unfenced = {b1};
    rig.warm_up();
    rig.crash(b1);
    rig.unfenced = {b2};
    rig.elect(p0, b2);
    rig.offer(1, 10s);
    CHECK(rig.acked() == (rebootstrap ? 2 : 1));
  }
}

TEST_CASE("A client also rebootstraps after too long without metadata") {
  ProducerRig rig;
  rig.settings.client.rebootstrap_trigger = 5s;
  rig.bootstrap = {b3};
  rig.unfenced = {b1};
  rig.warm_up();
  rig.policy = [](const Received& request) {
    return request.broker == b1 && api_of(request.message) == Api::metadata ? stay_silent : Move{};
  };
  rig.gives_hints = false;
  rig.unfenced = {b2};
  rig.elect(p0, b2);
  rig.offer(1, 5s);
  CHECK(rig.acked() == 1);
  rig.run_for(1s);
  CHECK(rig.acked() == 2);
}

}  // namespace highwater::client::test
