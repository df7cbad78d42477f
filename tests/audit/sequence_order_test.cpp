#include "audit/sequence_order.hpp"

#include "tests/support/catch.hpp"

namespace highwater::audit::test {
namespace {

struct Ordering {
  using enum SequenceOrder::Place;

  // Of ten records.
  SequenceOrder::Place place_of(std::int64_t first, std::int32_t sequence, int epoch = 0,
                                int id = 1) {
    Batch batch{.records = {NodeId{}, 10, first}};
    batch.producer_id = static_cast<ProducerId>(id);
    batch.producer_epoch = static_cast<ProducerEpoch>(epoch);
    batch.base_sequence = sequence;
    return order.note(batch, renumbered);
  }

  SequenceOrder order;
  std::vector<RecordsRenumbered> renumbered;
};

TEST_CASE_METHOD(Ordering, "a batch that was refused and sent anew is in turn, by its sequence") {
  CHECK(place_of(20, 0) == in_turn);
  CHECK(place_of(10, 10) == in_turn);
}

TEST_CASE_METHOD(Ordering, "a batch behind a later sequence is late, unless it is another's") {
  CHECK(place_of(10, 10) == in_turn);
  CHECK(place_of(20, 0, 0, 2) == in_turn);
  CHECK(place_of(0, 0) == late_in_epoch);
}

TEST_CASE_METHOD(Ordering, "sequences go round") {
  CHECK(place_of(0, 2147483638) == in_turn);
  CHECK(place_of(10, 0) == in_turn);
}

TEST_CASE_METHOD(Ordering, "across an epoch bump, a record's first number counts") {
  renumbered = {{.records = {NodeId{}, 10, 20}, .earlier = 0}};
  CHECK(place_of(10, 10) == in_turn);
  CHECK(place_of(20, 0, 1) == after_newer_of_earlier_epoch);
  CHECK(place_of(30, 10, 1) == in_turn);
}

}  // namespace
}  // namespace highwater::audit::test
