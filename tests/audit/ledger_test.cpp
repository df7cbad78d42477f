#include <set>

#include "sim/random.hpp"
#include "tests/audit/witness.hpp"
#include "tests/support/catch.hpp"

namespace highwater::audit::test {

TEST_CASE("a record set agrees with a plain set") {
  sim::Random random{11};
  for (int round = 0; round < 200; ++round) {
    std::array<RecordSet, 2> runs;
    std::array<std::set<std::int64_t>, 2> plain;
    for (std::size_t insert = 0; insert < 16; ++insert) {
      const std::int64_t first = random.below(60);
      const std::int64_t end = first + random.below(7);
      std::int64_t known = 0;
      for (std::int64_t each = first; each < end; ++each)
        known += plain[insert % 2].insert(each).second ? 0 : 1;
      REQUIRE(runs[insert % 2].insert(first, end) == known);
    }
    const auto shared =
        std::ranges::count_if(plain[0], [&](auto each) { return plain[1].contains(each); });
    REQUIRE((runs[0] & runs[1]).size() == shared);
    REQUIRE((runs[0] - runs[1]).size() == std::ssize(plain[0]) - shared);
  }
}

TEST_CASE("latency percentiles are within half a percent, and the maximum is exact") {
  LatencyHistogram histogram;
  CHECK_FALSE(histogram.percentile(50).has_value());
  for (int step = 1; step <= 1000; ++step) histogram.add(step * 1001us, 1);
  CHECK((histogram.percentile(50) > 498ms && histogram.percentile(50) <= 500500us));
  CHECK((histogram.percentile(99) > 986ms && histogram.percentile(99) <= 990990us));
  CHECK(histogram.percentile(100) == 1001ms);
}

TEST_CASE_METHOD(
    Witness, "what retention removed is not lost, but is skipped by a consumer that missed it") {
  say(consumer, PositionMoved{.partition = partition});
  for (const int number : {0, 1, 2}) commit(number);
  say(consumer, RecordsConsumed{partition, Offset{0}, {producer, 1, 0}});
  expire(1, 2);
  say(consumer, PositionMoved{partition, PositionMoved::Cause::out_of_range, Offset{1}, Offset{2}});
  CHECK(audit.ledger().counts(consumer).skipped == 1);
  CHECK(conclude().verdict == Verdict::no_loss);
  CHECK(audit.ledger().totals() ==
        RecordCounts{.sent = 3, .acked = 3, .consumed = 1, .skipped = 1});
  CHECK(audit.ledger().counts(consumer).skipped == 1);
}

TEST_CASE_METHOD(
    Witness,
    "a consumer that starts at the end has skipped nothing, and one that rewinds reprocesses") {
  for (const int number : {0, 1}) commit(number);
  for (int round = 0; round < 2; ++round) {
    say(consumer, PositionMoved{.partition = partition, .to = Offset{1}});
    say(consumer, RecordsConsumed{partition, Offset{1}, {producer, 1, 1}});
  }
  conclude();
  CHECK(audit.ledger().counts(consumer) == RecordCounts{.consumed = 2, .reprocessed = 1});
}

TEST_CASE_METHOD(Witness, "a failed record may be in the log, and a consumed one may be gone") {
  append({1, 2, 3}, 0);
  say(producer, RecordsOffered{2});
  say(producer, RecordsFailed{partition, {producer, 2, 0}, Error::delivery_timeout});
  say(consumer, PositionMoved{.partition = partition, .to = Offset{1}});
  say(consumer, RecordsConsumed{partition, Offset{1}, {producer, 1, 1}});
  conclude();
  CHECK(
      audit.ledger().totals() ==
      RecordCounts{
          .sent = 2, .failed = 2, .consumed = 1, .failed_but_written = 1, .consumed_then_lost = 1});
}

}  // namespace highwater::audit::test
