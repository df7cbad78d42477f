#include "tests/log/rig.hpp"

namespace highwater::log {
namespace {

TEST_CASE_METHOD(Rig, "A retry of one of the last five batches gets its first offset") {
  for (int sequence = 0; sequence < 60; sequence += 10) produce(sequence);
  const AppendResult retry = produce(10);
  CHECK(retry.is_duplicate);
  CHECK(retry.base_offset.value == 10);
  CHECK(produce(0).error == Error::out_of_order_sequence_number);
  CHECK(log.end_offset().value == 60);
}

TEST_CASE_METHOD(Rig, "An unknown producer may start anywhere, and must then leave no gap") {
  CHECK(produce(500).error == Error::none);
  CHECK(produce(511).error == Error::out_of_order_sequence_number);
  CHECK(produce(510).error == Error::none);
}

TEST_CASE_METHOD(Rig, "A new producer epoch starts at sequence 0, and fences the old one") {
  produce(0);
  CHECK(produce(10, 1).error == Error::out_of_order_sequence_number);
  CHECK(produce(0, 1).base_offset.value == 10);
  CHECK(produce(0, 0).error == Error::invalid_producer_epoch);
}

TEST_CASE_METHOD(Rig, "A follower checks no sequence, and remembers what it copied") {
  produce(0);
  Batch copied = log.stored().batches.back().batch;
  copied.base_offset = {10};
  copied.base_sequence = 90;
  CHECK(log.append_as_follower(context, copied).error == Error::none);
  CHECK(produce(90).is_duplicate);
}

TEST_CASE_METHOD(Rig, "A batch that was truncated is appended again") {
  for (int sequence = 0; sequence < 50; sequence += 10) produce(sequence);
  log.truncate_to(context, {40});
  CHECK(produce(30).is_duplicate);
  CHECK(produce(20).is_duplicate);  // the last before the snapshot at the roll
  CHECK(produce(10).error == Error::out_of_order_sequence_number);
  CHECK_FALSE(produce(40).is_duplicate);
  CHECK(log.end_offset().value == 50);
}

TEST_CASE_METHOD(Rig, "After a crash only a producer's last batch is known for a duplicate") {
  produce(0);
  produce(10);
  restart();
  CHECK(produce(10).is_duplicate);
  CHECK(produce(0).error == Error::out_of_order_sequence_number);
}

TEST_CASE_METHOD(Rig, "Restarts do not pile up snapshots") {
  produce(0);
  restart();
  produce(10);
  restart();
  CHECK(log.stored().snapshots.size() == 1);
}

TEST_CASE_METHOD(Rig, "An idle producer expires") {
  wait(1s);
  produce(0);
  log.expire_producers(time_zero + 999ms);
  CHECK(produce(0).is_duplicate);
  log.expire_producers(time_zero + 1s);
  CHECK(produce(0).base_offset.value == 10);
}

TEST_CASE("A producer outlives the retention of its batches, but not a restart after that") {
  TopicSettings settings = lasting;
  settings.retention_time = 1s;
  Rig rig{settings};
  rig.produce(0);
  rig.log.set_high_watermark({10});
  rig.wait(2s);
  REQUIRE(rig.log.delete_old_segments(rig.context));
  CHECK(rig.produce(50).error == Error::out_of_order_sequence_number);
  rig.restart();
  CHECK(rig.produce(50).error == Error::none);
}

}  // namespace
}  // namespace highwater::log
