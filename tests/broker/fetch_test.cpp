#include "tests/broker/rig.hpp"

namespace highwater::broker {
namespace {

struct Leading : Rig {
  Leading() : Rig(R"({"topics": [{"name": "t", "assignment": [[1, 2]]}]})") {}

  // Repeats the session's fetch, as an idle follower does.
  void poll_for(Duration time) {
    FetchRequest again = follower_fetch(2, 0);
    again.full = false;
    again.partitions.clear();
    for (const Instant end = now() + time; now() < end; wait(501ms)) send(follower, again);
  }
  void catch_up(std::int64_t offset) {
    send(follower, follower_fetch(2, offset));
    wait(501ms);
  }

  ConnectionId follower = connect();
  ConnectionId producer = connect();
};

TEST_CASE_METHOD(Leading, "A follower's idle fetches keep it caught up for the next write") {
  catch_up(0);
  poll_for(100s);
  say(producer, produce(Acks::leader));
  wait(28s);
  CHECK_FALSE(partition().as_leader()->pending());
  wait(17s);
  CHECK(partition().as_leader()->pending());
}

TEST_CASE_METHOD(Leading, "A late fetch from an old connection does not get a follower evicted") {
  say(producer, produce(Acks::leader));
  catch_up(1);
  poll_for(2s);
  say(connect(), follower_fetch(2, 0));
  poll_for(60s);
  CHECK_FALSE(partition().as_leader()->pending());
}

TEST_CASE_METHOD(Leading, "A fetch that is refused or diverges acknowledges nothing") {
  say(producer, produce(Acks::all));
  FetchRequest fetch = follower_fetch(2, 1);
  Error expected = Error::none;
  SECTION("from a later leader epoch") {
    fetch.partitions.front().current_leader_epoch = LeaderEpoch{1};
    expected = Error::unknown_leader_epoch;
  }
  SECTION("from a replaced process") {
    fetch.replica->epoch = BrokerEpoch{raw(fetch.replica->epoch) - 1};
    expected = Error::not_leader_or_follower;
  }
  SECTION("beyond the end of its last epoch") {
    fetch.partitions.front().offset = {2};
    fetch.partitions.front().last_fetched_epoch = LeaderEpoch{0};
  }
  say(follower, fetch);
  const auto& told = last<FetchResponse>(follower).partitions.at(0);
  CHECK(told.error == expected);
  CHECK(told.diverging_epoch.has_value() == (expected == Error::none));
  CHECK(received(producer).empty());
}

TEST_CASE_METHOD(Leading, "A parked consumer is woken by the commit, not by the append") {
  const ConnectionId consumer = connect();
  say(consumer, consumer_fetch(0));
  say(producer, produce(Acks::leader));
  CHECK(received(consumer).empty());
  say(follower, follower_fetch(2, 1));
  CHECK(last<FetchResponse>(consumer).batches.size() == 1);
}

// Its checkpoints come every second from 30 s on.
struct Following : Rig {
  Following()
      : Rig(R"({"topics": [{"name": "t", "assignment": [[2, 1]]}],
                        "cluster": {"config": {"log.flush.offset.checkpoint.interval.ms": 1000,
                                               "request.timeout.ms": 60000,
                                               "log.flush.interval.messages": 1}}})") {}

  void give(std::int64_t base_offset, std::int32_t records) {
    const Batch batch{.base_offset = {base_offset}, .records = {.count = records}, .bytes = 100};
    send(fetcher(), FetchResponse{.partitions = {{.batch_count = 1}}, .batches = {batch}});
    wait(10ms);
  }
  void refuse(Error error) { say(fetcher(), FetchResponse{.partitions = {{.error = error}}}); }
  void list(ListOffsetsRequest::Which which, std::int64_t offset) {
    REQUIRE(last<ListOffsetsRequest>(fetcher()).partitions.at(0).which == which);
    say(fetcher(), ListOffsetsResponse{{{.offset = {offset}}}});
  }
  std::int64_t fetch_offset() {
    return last<FetchRequest>(fetcher()).partitions.at(0).offset.value;
  }
};

TEST_CASE_METHOD(Following,
                 "An out-of-range follower that is ahead cuts back to the leader's end") {
  give(0, 10);
  give(10, 10);
  refuse(Error::offset_out_of_range);
  list(ListOffsetsRequest::Which::latest, 10);
  CHECK(fetch_offset() == 10);
}

TEST_CASE_METHOD(Following,
                 "An out-of-range follower that is behind starts at the leader's start") {
  give(0, 10);
  refuse(Error::offset_out_of_range);
  list(ListOffsetsRequest::Which::latest, 100);
  list(ListOffsetsRequest::Which::earliest, 55);
  CHECK(fetch_offset() == 55);
  CHECK(partition().log.stored().batches.empty());

  give(50, 10);  // the batch that holds 55
  CHECK(fetch_offset() == 60);
  CHECK(partition().log.start_offset().value == 50);
}

TEST_CASE_METHOD(Following, "A follower backs off after an error, and stops when it is fenced") {
  refuse(Error::unknown_leader_epoch);
  wait(990ms);
  CHECK(received(fetcher()).size() == 1);
  wait(20ms);
  CHECK(received(fetcher()).size() == 2);
  refuse(Error::fenced_leader_epoch);
  wait(60s);
  CHECK(received(fetcher()).size() == 2);
}

TEST_CASE_METHOD(Following, "A slow checkpoint does not vouch for records truncated meanwhile") {
  give(0, 10);
  wait(time_zero + 29900ms - now());
  slow_disk(200ms);
  wait(150ms);
  say(fetcher(), FetchResponse{.partitions = {{.diverging_epoch = EpochEnd{}}}});
  wait(900ms);
  CHECK(partition().log.end_offset().value == 0);
  CHECK(partition().log.stored().checkpoints.recovery_point.value == 0);
}

}  // namespace
}  // namespace highwater::broker
