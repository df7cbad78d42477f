#include "kafka/log/epoch_cache.hpp"

#include "tests/support/catch.hpp"

namespace highwater::log {
namespace {

// Epochs 2, 4 and 7, from offsets 10, 20 and 30 of a log that ends at 40.
struct ThreeEpochs {
  ThreeEpochs() {
    cache.assign(LeaderEpoch{2}, {10});
    cache.assign(LeaderEpoch{4}, {20});
    cache.assign(LeaderEpoch{7}, {30});
  }
  [[nodiscard]] bool answers(int asked, int epoch, std::int64_t end) const {
    return cache.end_of(LeaderEpoch{asked}, {40}) == EpochEnd{LeaderEpoch{epoch}, {end}};
  }
  EpochCache cache;
};

TEST_CASE_METHOD(ThreeEpochs, "An epoch ends where the next known one starts") {
  CHECK(answers(7, 7, 40));
  CHECK(answers(4, 4, 30));
  CHECK(answers(6, 4, 30));
  CHECK(answers(1, 1, 10));
  CHECK_FALSE(cache.end_of(LeaderEpoch{8}, {40}));
  CHECK_FALSE(EpochCache{}.end_of(LeaderEpoch{0}, {0}));
}

TEST_CASE_METHOD(ThreeEpochs, "A later batch of the same epoch leaves its start alone") {
  cache.assign(LeaderEpoch{7}, {35});
  CHECK(answers(4, 4, 30));
}

TEST_CASE_METHOD(ThreeEpochs, "An epoch in which nothing was written gives way to the next") {
  cache.assign(LeaderEpoch{9}, {30});
  CHECK(answers(7, 4, 30));
}

TEST_CASE_METHOD(ThreeEpochs, "A lower epoch replaces the higher ones") {
  cache.assign(LeaderEpoch{3}, {35});
  CHECK(cache.latest() == LeaderEpoch{3});
  CHECK(answers(2, 2, 35));
}

TEST_CASE_METHOD(ThreeEpochs, "Cutting the end drops the epochs that start at the cut or later") {
  cache.truncate_from_end({21});
  CHECK(cache.latest() == LeaderEpoch{4});
  cache.truncate_from_end({20});
  CHECK(cache.latest() == LeaderEpoch{2});
}

TEST_CASE_METHOD(ThreeEpochs, "Cutting the start keeps the epoch that holds the new start") {
  cache.truncate_from_start({25});
  CHECK(cache.earliest() == LeaderEpoch{4});
  CHECK(answers(2, 2, 25));
}

}  // namespace
}  // namespace highwater::log
