#include "kafka/log/batch_list.hpp"

#include <algorithm>
#include <vector>

#include "sim/random.hpp"
#include "tests/support/catch.hpp"

namespace highwater::log {
namespace {

bool holds_the_same(const BatchList& list, const std::vector<Batch>& plain) {
  if (list.size() != plain.size()) return false;
  for (std::size_t index = 0; index < plain.size(); ++index) {
    if (list[index].batch != plain[index]) return false;
  }
  return true;
}

TEST_CASE("A batch list does what a plain vector does, and never disturbs its copies") {
  sim::Random random{static_cast<std::uint64_t>(GENERATE(range(1, 9)))};
  BatchList list;
  std::vector<Batch> plain;
  Offset end;
  for (int step = 0; step < 200; ++step) {
    const BatchList fork = list;
    const std::vector<Batch> forked = plain;
    const std::int64_t some = random.between(0, std::ssize(plain));
    switch (random.below(4)) {
      case 0:
        list.keep_first(static_cast<std::size_t>(some));
        plain.erase(plain.begin() + some, plain.end());
        break;
      case 1:
        list.drop_first(static_cast<std::size_t>(some));
        plain.erase(plain.begin(), plain.begin() + some);
        break;
      default:
        for (std::int64_t count = random.below(300); count > 0; --count) {
          const auto records = static_cast<std::int32_t>(random.between(1, 3));
          plain.push_back({.base_offset = end, .records = {.count = records}});
          list.push_back({plain.back()});
          end += records;
        }
    }
    REQUIRE(holds_the_same(list, plain));
    REQUIRE(holds_the_same(fork, forked));
    for (const std::int64_t back : {0, 1, 2, 5, 17, 130, 400, 1000, 100'000}) {
      const auto expected = std::ranges::upper_bound(plain, end - back, {}, &Batch::end_offset);
      REQUIRE(list.find(end - back) == static_cast<std::size_t>(expected - plain.begin()));
    }
  }
}

TEST_CASE("Lists share the batches that they have in common, and no others") {
  BatchList leader;
  BatchList follower;
  BatchList diverged;
  for (std::int64_t offset = 0; offset < 100; ++offset) {
    Batch batch{.base_offset = Offset{offset}, .records = {.count = 1}};
    leader.push_back({batch});
    follower.push_back({batch});
    if (offset == 50) batch.leader_epoch = LeaderEpoch{7};
    diverged.push_back({batch});
  }
  CHECK(&follower[50] == &leader[50]);
  CHECK(&diverged[10] == &leader[10]);
  CHECK(diverged[50].batch.leader_epoch == LeaderEpoch{7});
  CHECK(leader[50].batch.leader_epoch == LeaderEpoch{});
}

}  // namespace
}  // namespace highwater::log
