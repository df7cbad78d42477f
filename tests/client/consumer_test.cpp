// A consumer without a group.
#include "tests/client/rig.hpp"

#include <array>
#include "tests/support/catch.hpp"

namespace highwater::client::test {

TEST_CASE("A consumer is assigned every partition, and starts where auto.offset.reset says") {
  for (const OffsetReset reset : {OffsetReset::earliest, OffsetReset::latest}) {
    ConsumerRig rig(3);
    rig.write(p1, 3);
    rig[p1].log_start = Offset{1};
    rig.start_consumer(reset);
    rig.write(p1, 1);
    rig.run_for(10ms);

    CHECK(rig->consumer().assignment() == std::vector{p0, p1, p2});
    CHECK(rig.consumed(p1) == (reset == OffsetReset::earliest ? Numbers{1, 2, 3} : Numbers{3}));
    CHECK(rig.seen<RecordsConsumed>().at(0).records.first == rig.consumed(p1).at(0));
    CHECK(rig->consumer().position(p1) == Offset{4});
    CHECK_FALSE(rig->consumer().position(PartitionId{3}));
    CHECK(rig.seen<PositionMoved>().size() == 3);

    rig->close(rig.context);
    CHECK(rig.environment.exit == ExitReason::stopped);
  }
}

TEST_CASE("With auto.offset.reset=none and no group, the first poll throws") {
  ConsumerRig rig(3);
  rig.start_consumer(OffsetReset::none);
  CHECK(rig.errors(Error::no_offset_for_partition) == 1);
  CHECK(rig.environment.exit == ExitReason::client_error);
  CHECK(rig.received<ListOffsetsRequest>().empty());
}

TEST_CASE("A reset waits for a leader, and is retried after a backoff") {
  ConsumerRig rig;
  rig.elect(p0, std::nullopt);
  rig.script(Api::list_offsets, {refuse(Error::offset_not_available), drop_connection});
  rig.start_consumer(OffsetReset::latest);
  CHECK_FALSE(rig->consumer().position(p0));
  rig.elect(p0, b2);
  rig.run_for(1s);

  const auto tries = rig.received<ListOffsetsRequest>();
  REQUIRE(tries.size() == 3);
  CHECK(between(tries[1].at - tries[0].at, 100ms, 105ms));
  CHECK(rig.errors(Error::offset_not_available) == 1);
  CHECK(rig.errors(Error::network_exception) == 1);
  CHECK(rig->consumer().position(p0) == Offset{0});
}

TEST_CASE("After the first fetch, a request lists only what has changed") {
  ConsumerRig rig(20'000);
  rig.start_consumer(OffsetReset::latest, 100ms);
  const auto last_fetch_from = [&](BrokerId broker) {
    FetchRequest last;
    for (const Received& request : rig.received<FetchRequest>()) {
      if (request.broker == broker) last = std::get<FetchRequest>(request.message);
    }
    return last;
  };
  CHECK(last_fetch_from(b1).full);
  CHECK(last_fetch_from(b1).partitions.size() == 6667);

  rig.write(p0, 2);
  rig.run_for(10ms);
  CHECK_FALSE(last_fetch_from(b1).full);
  REQUIRE(last_fetch_from(b1).partitions.size() == 1);
  CHECK(last_fetch_from(b1).partitions[0].offset == Offset{2});

  rig.elect(p0, b2);
  rig.run_for(10ms);
  CHECK(last_fetch_from(b1).forgotten == std::vector{p0});
}

TEST_CASE("A new connection starts a new session") {
  ConsumerRig rig(4);
  rig.start_consumer(OffsetReset::latest);
  rig.crash(b1);
  rig.run_for(3s);
  rig.start(b1);
  rig.write(PartitionId{3}, 1);
  rig.run_for(2s);
  CHECK(rig.errors(Error::network_exception) == 1);
  CHECK(rig.consumed(PartitionId{3}) == Numbers{0});
}

TEST_CASE("poll() returns max.poll.records, and prefetches when the buffer is used up") {
  ConsumerRig rig;
  rig.setup.processing_time = 10ms;
  rig.setup.consumer.settings.max_poll_records = 10;
  rig.write(p0, 25);
  rig.start_consumer(OffsetReset::earliest, 50ms);
  CHECK(rig->consumer().position(p0) == Offset{10});  // before they are processed
  rig.write(p0, 1);
  rig.run_for(1s);

  const auto polls = rig.times_of<RecordsConsumed>();
  REQUIRE(polls.size() == 4);
  CHECK(polls[1] - polls[0] == 100ms);
  CHECK(polls[2] - polls[1] == 100ms);
  CHECK(polls[3] - polls[2] == 50ms);
  CHECK(between(rig.received<FetchRequest>().at(1).at - time_zero, polls[2], polls[2] + 1ms));
}

TEST_CASE("A position that retention has passed is reset") {
  ConsumerRig rig;
  rig.start_consumer(OffsetReset::earliest);
  rig[p0].log_start = Offset{7};
  rig.write(p0, 2);
  rig.run_for(1s);
  CHECK(rig.consumed() == Numbers{7, 8});
  CHECK(rig.errors(Error::offset_out_of_range) == 1);
  CHECK(rig.seen<PositionMoved>().back().cause == PositionMoved::Cause::out_of_range);
  CHECK(rig.seen<PositionMoved>().back().from == Offset{0});
}

TEST_CASE("After a change of leader, hinted or not, the position is validated before any fetch") {
  for (const bool hints : {true, false}) {
    ConsumerRig rig;
    rig.gives_hints = hints;
    rig.write(p0, 2);
    rig.start_consumer(OffsetReset::earliest);
    if (hints) rig.stale_view = rig.partitions;
    rig.script(Api::offsets_for_leader_epoch, {refuse(Error::unknown_leader_epoch)});
    rig.elect(p0, b2);
    rig.write(p0, 1);
    rig.run_for(90ms);
    CHECK(rig.consumed() == Numbers{0, 1});
    rig.run_for(30ms);
    CHECK(rig.consumed() == Numbers{0, 1, 2});
    CHECK(rig.received<OffsetsForLeaderEpochRequest>().size() == 2);
    CHECK(rig.seen<PositionMoved>().size() == 1);
  }
}

TEST_CASE("Truncation moves the position to where the logs part, not to either end") {
  for (const OffsetReset reset : {OffsetReset::earliest, OffsetReset::latest}) {
    ConsumerRig rig;
    rig.start_consumer(reset);
    rig.write(p0, 2);
    rig.write(p0, 2);
    rig.run_for(1s);
    rig[p0].log.pop_back();
    rig.elect(p0, b2);
    rig.write(p0, 3);
    rig.run_for(1s);
    CHECK(rig.consumed() == Numbers{0, 1, 2, 3, 2, 3, 4});
    CHECK(rig.seen<PositionMoved>().back().cause == PositionMoved::Cause::truncation);
  }
}

TEST_CASE("If the new leader does not know the epoch, the position is reset") {
  ConsumerRig rig;
  rig.start_consumer(OffsetReset::latest);
  rig.write(p0, 2);
  rig.run_for(1s);
  rig[p0].log.clear();
  rig.elect(p0, b2);
  rig.write(p0, 5);
  rig.run_for(1s);
  CHECK(rig.consumed() == Numbers{0, 1});
  CHECK(rig->consumer().position(p0) == Offset{5});
}

TEST_CASE("A position that came from a reset has no epoch, so a truncation goes unseen") {
  ConsumerRig rig;
  rig.write(p0, 2);
  rig.start_consumer(OffsetReset::latest);
  rig[p0].log.clear();
  rig.elect(p0, b2);
  rig.write(p0, 3);
  rig.run_for(1s);
  CHECK(rig.received<OffsetsForLeaderEpochRequest>().empty());
  CHECK(rig.consumed() == Numbers{2});
}

TEST_CASE("Buffered records from the old leader are dropped once the change is known") {
  ConsumerRig rig(2);
  rig.setup.processing_time = 1s;
  rig.setup.consumer.settings.max_poll_records = 1;
  rig.setup.consumer.settings.client.metadata_max_age = 500ms;
  rig.write(p0, 1);
  rig.write(p0, 9);
  rig.start_consumer(OffsetReset::earliest, 500ms);
  rig[p0].log.pop_back();
  rig.elect(p0, b2);
  rig.run_for(20s);
  CHECK(rig.consumed() == Numbers{0, 1});
  CHECK(rig->consumer().position(p0) == Offset{1});
}

TEST_CASE("With auto.offset.reset=none, truncation and a bad offset reach the application") {
  for (const bool truncated : {true, false}) {
    ConsumerRig rig;
    Metadata metadata(client_defaults, {}, std::array{orders});
    metadata.update(rig.context, {.brokers = {BrokerId{1}},
                                  .topics = {{.topic = orders, .partitions = {{p0}}}}});
    Subscription subscription(
        {.settings = {.auto_offset_reset = OffsetReset::none}, .group = GroupSetup{}});
    subscription.assign(rig.context, metadata, {p0});
    subscription.advance(Slot{}, Offset{5}, LeaderEpoch{});
    subscription.complete_validation(rig.context, Slot{}, EpochEnd{{}, Offset{5}});
    CHECK_FALSE(rig.environment.exit);
    if (truncated) {
      subscription.complete_validation(rig.context, Slot{}, EpochEnd{{}, Offset{4}});
    } else {
      subscription.out_of_range(rig.context, Slot{});
    }
    CHECK(rig.errors(Error::log_truncation) == (truncated ? 1 : 0));
    CHECK(rig.environment.exit == ExitReason::client_error);
  }
}

TEST_CASE("End offsets are asked for as often as set, and move no position") {
  ConsumerRig rig;
  rig.setup.poll_end_offsets = 1s;
  rig.start_consumer(OffsetReset::earliest, 5900ms);
  const auto requests = rig.received<ListOffsetsRequest>();
  REQUIRE(requests.size() == 1 + 5);
  CHECK(std::get<ListOffsetsRequest>(requests.back().message).partitions.at(0).which ==
        ListOffsetsRequest::Which::latest);
  CHECK(rig.seen<PositionMoved>().size() == 1);
}

TEST_CASE("While one partition has no end offset, the others are not read") {
  ConsumerRig rig(2);
  rig.setup.poll_end_offsets = 1s;
  rig.start_consumer(OffsetReset::earliest, 900ms);
  rig.elect(p1, std::nullopt);
  rig.run_for(2s);
  rig.write(p0, 1);
  rig.run_for(5s);
  CHECK(rig.consumed().empty());

  rig.elect(p1, b2);
  rig.run_for(2s);
  CHECK(rig.consumed() == Numbers{0});
}

TEST_CASE("A poll comes between two calls for end offsets, however long they take") {
  ConsumerRig rig(2);
  rig.setup.poll_end_offsets = 1s;
  rig.setup.consumer.settings.api_timeout = 3s;
  rig.start_consumer(OffsetReset::earliest, 900ms);
  rig.elect(p1, std::nullopt);
  rig.run_for(2s);
  rig.write(p0, 1);
  rig.run_for(5s);
  CHECK(between(rig.times_of<RecordsConsumed>().at(0), 4s, 4100ms));
}

TEST_CASE("A question that cannot be sent is given up after request.timeout.ms") {
  ConsumerRig rig(2);
  rig.setup.consumer.bootstrap = {b2};
  rig.setup.consumer.settings.client.connection.request_timeout = 2s;
  rig.power_off(b1);
  rig.start_consumer(OffsetReset::latest);
  rig.elect(p0, b2);
  rig.run_for(900ms);
  CHECK_FALSE(rig->consumer().position(p0));
  rig.run_for(3s);  // far less than it takes to give up connecting
  CHECK(rig->consumer().position(p0) == Offset{0});
}

}  // namespace highwater::client::test
