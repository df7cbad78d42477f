#include "kafka/replication/partition.hpp"
#include "tests/support/catch.hpp"

namespace highwater::broker {
namespace {

BrokerList brokers(std::initializer_list<int> ids) {
  BrokerList list;
  for (const int id : ids) list.push_back(BrokerId{id});
  return list;
}

// Broker 1 leads 2 and 3, with a min ISR of 2. Its epoch starts at 10, and its log ends at 100.
struct Leader {
  explicit Leader(std::initializer_list<int> isr) {
    for (const BrokerId id : brokers({1, 2, 3})) metadata.brokers[id] = {.id = id, .fenced = false};
    leadership.adopt({.replicas = brokers({1, 2, 3}), .isr = brokers(isr)});
    leadership.begin_epoch({10}, view.now, false);
  }
  const FollowerProgress& fetch(int broker, std::int64_t offset) {
    FollowerProgress& follower = *leadership.follower(BrokerId{broker});
    follower.record_fetch({offset}, BrokerEpoch{}, view);
    return follower;
  }
  [[nodiscard]] std::int64_t high_watermark() const {
    return leadership.next_high_watermark(view).value;
  }

  MetadataImage metadata;
  ServerSettings settings{.replica_lag_time_max = 30s};
  Rules rules;
  Leadership leadership{BrokerId{1}, 2, true};
  LeaderView view{.now = time_zero,
                  .log_end = {100},
                  .settings = &settings,
                  .rules = &rules,
                  .metadata = &metadata};
};

TEST_CASE("The high watermark waits for a caught-up follower outside the ISR, if it could join") {
  Leader leader{1, 2};
  leader.fetch(3, 100);
  leader.view.log_end = {110};
  leader.fetch(2, 110);
  CHECK(leader.high_watermark() == 100);
  SECTION("until it is fenced") {
    leader.metadata.brokers[BrokerId{3}].fenced = true;
  }
  SECTION("until it lags") {
    leader.view.now = time_zero + 31s;
  }
  CHECK(leader.high_watermark() == 110);
}

TEST_CASE("The high watermark waits for a pending addition and for a pending removal") {
  const bool adding = GENERATE(true, false);
  Leader leader{1, 2};
  if (!adding) leader.leadership.commit(brokers({1, 2, 3}));
  leader.view.now = time_zero + 60s;
  leader.fetch(2, 100);
  leader.fetch(3, 50);
  leader.leadership.propose({}, adding ? brokers({1, 2, 3}) : brokers({1, 2}), BrokerEpoch{});
  CHECK(leader.high_watermark() == 50);
  leader.leadership.commit(brokers({1, 2}));
  CHECK(leader.high_watermark() == 100);
}

TEST_CASE("A lagging follower joins under a frozen high watermark, and is due for eviction") {
  Leader leader{1};
  CHECK_FALSE(leader.leadership.expansion(leader.fetch(2, 9), leader.view));
  REQUIRE(leader.leadership.expansion(leader.fetch(2, 10), leader.view) == brokers({1, 2}));
  leader.leadership.commit(brokers({1, 2}));
  CHECK(leader.leadership.shrinkage(leader.view) == brokers({1}));
}

TEST_CASE("A follower that is always one fetch behind stays in sync") {
  Leader leader{1, 2};
  for (int second = 0; second < 100; ++second) {
    const Offset had = std::exchange(leader.view.log_end, leader.view.log_end + 10);
    leader.view.now = leader.view.now + 1s;
    leader.fetch(2, had.value);
  }
  CHECK_FALSE(leader.leadership.shrinkage(leader.view));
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
  leader.leadership.emplace(BrokerId{1}, 1, true);
  Partition follower = replica({1, 2, 2, 4, 4});
  const auto fetch = [&] {
    return leader.check_fetch(
        {.offset = follower.log.end_offset(), .last_fetched_epoch = follower.log.latest_epoch()},
        true, {});
  };

  follower.truncate_diverging(context, fetch().diverging_epoch.value(), {});
  CHECK(follower.log.end_offset().value == 3);
  follower.truncate_diverging(context, fetch().diverging_epoch.value(), {});
  CHECK(follower.log.end_offset().value == 1);
  CHECK(fetch().passed());
}

}  // namespace
}  // namespace highwater::broker
