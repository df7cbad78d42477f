#include "kafka/replication/replica_manager.hpp"
#include "tests/support/catch.hpp"

namespace highwater::replication {
namespace {

BrokerList brokers(std::initializer_list<int> ids) {
  BrokerList list;
  for (const int id : ids) list.push_back(BrokerId{id});
  return list;
}

// Broker 1 leads 2 and 3, with a min ISR of 2. Its epoch starts at 10, and its log ends at 100.
struct Bench {
  explicit Bench(std::initializer_list<int> isr) {
    for (const BrokerId id : brokers({1, 2, 3})) metadata.brokers[id] = {.id = id, .fenced = false};
    leader.assign({.replicas = brokers({1, 2, 3}), .leader = BrokerId{1}});
    leader.commit(brokers(isr));
    leader.set_min_isr(2);
    leader.begin_epoch({10}, view.now, false);
  }
  const FollowerProgress& fetch(int broker, std::int64_t offset) {
    leader.record_fetch({BrokerId{broker}, BrokerEpoch{}}, {offset}, {}, view);
    return *leader.follower(BrokerId{broker});
  }
  [[nodiscard]] std::int64_t high_watermark() const {
    return next_high_watermark(leader, view).value;
  }

  MetadataImage metadata;
  BrokerSetup setup{.settings = std::make_shared<const ServerSettings>(
                        ServerSettings{.replica_lag_time_max = 30s})};
  Leader leader{BrokerId{1}};
  LeaderView view{.now = time_zero, .log_end = {100}, .setup = &setup, .metadata = &metadata};
};

TEST_CASE("The high watermark waits for a caught-up follower outside the ISR, if it could join") {
  Bench bench{1, 2};
  bench.fetch(3, 100);
  bench.view.log_end = {110};
  bench.fetch(2, 110);
  CHECK(bench.high_watermark() == 100);
  SECTION("until it is fenced") {
    bench.metadata.brokers[BrokerId{3}].fenced = true;
  }
  SECTION("until it lags") {
    bench.view.now = time_zero + 31s;
  }
  CHECK(bench.high_watermark() == 110);
}

TEST_CASE("The high watermark waits for a pending addition and for a pending removal") {
  const bool adding = GENERATE(true, false);
  Bench bench{1, 2};
  if (!adding) bench.leader.commit(brokers({1, 2, 3}));
  bench.view.now = time_zero + 60s;
  bench.fetch(2, 100);
  bench.fetch(3, 50);
  bench.leader.propose({}, adding ? brokers({1, 2, 3}) : brokers({1, 2}), BrokerEpoch{});
  CHECK(bench.high_watermark() == 50);
  bench.leader.commit(brokers({1, 2}));
  CHECK(bench.high_watermark() == 100);
}

TEST_CASE("A lagging follower joins under a frozen high watermark, and is due for eviction") {
  Bench bench{1};
  CHECK_FALSE(may_join_isr(bench.leader, bench.fetch(2, 9), bench.view));
  CHECK(may_join_isr(bench.leader, bench.fetch(2, 10), bench.view));
  CHECK(lag_of(bench.fetch(2, 10), bench.view) == Lag::in_time);
}

TEST_CASE("A follower that is always one fetch behind stays in sync") {
  Bench bench{1, 2};
  for (int second = 0; second < 100; ++second) {
    const Offset had = std::exchange(bench.view.log_end, bench.view.log_end + 10);
    bench.view.now = bench.view.now + 1s;
    bench.fetch(2, had.value);
  }
  CHECK(lag_of(*bench.leader.follower(BrokerId{2}), bench.view) == Lag::none);
}

TEST_CASE("Finding where two logs part can take several fetches") {
  Environment environment{.world = {1, {}}};
  Context context{environment, environment.world.add_machine("broker")};
  // One record for each epoch listed.
  const auto replica = [&](std::initializer_list<int> epochs) {
    const TopicSettings settings{.segment_bytes = unlimited, .max_message_bytes = unlimited};
    Partition partition{.log = log::Log::create(context, settings)};
    for (const int epoch : epochs) {
      partition.log.append_as_leader(context, {.records = {.count = 1}, .bytes = 100},
                                     LeaderEpoch{epoch});
    }
    return partition;
  };
  Partition leader = replica({1, 1, 3, 3, 5});
  leader.role = Leader{BrokerId{1}};
  Partition follower = replica({1, 2, 2, 4, 4});
  const auto fetch = [&] {
    return check_fetch(
        leader,
        {.offset = follower.log.end_offset(), .last_fetched_epoch = follower.log.latest_epoch()},
        true);
  };

  truncate_diverging(context, follower, fetch().diverging_epoch.value());
  CHECK(follower.log.end_offset().value == 3);
  truncate_diverging(context, follower, fetch().diverging_epoch.value());
  CHECK(follower.log.end_offset().value == 1);
  CHECK(fetch().passed());
}

}  // namespace
}  // namespace highwater::replication
