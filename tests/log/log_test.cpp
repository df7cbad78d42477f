#include "tests/log/rig.hpp"

namespace highwater::log {
namespace {

TEST_CASE_METHOD(Rig, "A batch must fit max.message.bytes and a segment") {
  Batch batch = plain();
  batch.bytes = 1001;
  CHECK(log.append_as_leader(context, batch, {}).error == Error::message_too_large);
  batch.bytes = 301;
  CHECK(log.append_as_leader(context, batch, {}).error == Error::record_list_too_large);
  CHECK(log.end_offset().value == 0);
}

TEST_CASE("flush.messages counts records from the recovery point") {
  TopicSettings settings = lasting;
  settings.flush_messages = 20;
  Rig rig{settings};
  CHECK_FALSE(rig.append().work.flush);
  CHECK(rig.append().work.flush);
  CHECK(rig.log.flush(rig.context, {20}, {}));
  CHECK_FALSE(rig.log.flush(rig.context, {20}, {}));
  CHECK_FALSE(rig.append().work.flush);
}

TEST_CASE("A segment rolls on the append that finds it full or old") {
  TopicSettings settings = lasting;
  settings.segment_age = 10s;
  Rig rig{settings};
  CHECK_FALSE(rig.append(3).work.rolled);
  CHECK(rig.append().work.rolled);
  rig.wait(10s);
  CHECK_FALSE(rig.append().work.rolled);
  rig.wait(1ms);
  CHECK(rig.append().work.rolled);
  CHECK(rig.log.active_segment_base().value == 50);
}

TEST_CASE_METHOD(Rig, "Truncation takes whole batches, and lowers all that pointed into them") {
  append(2, 0);
  append(3, 1);
  log.set_high_watermark({50});
  log.flush(context, {50}, {});
  CHECK(log.truncate_to(context, {25}).size() == 3);
  CHECK(log.end_offset().value == 20);
  CHECK(log.high_watermark().value == 20);
  CHECK(log.recovery_point().value == 20);
  CHECK(log.active_segment_base().value == 0);
  CHECK(log.latest_epoch() == LeaderEpoch{0});
}

TEST_CASE_METHOD(Rig, "Truncating nothing still drops an epoch without records") {
  append();
  log.begin_epoch(LeaderEpoch{3});
  CHECK(log.truncate_to(context, {10}).empty());
  CHECK(log.latest_epoch() == LeaderEpoch{0});
}

TEST_CASE_METHOD(Rig, "Truncating below the first segment starts the log again there") {
  log.truncate_fully_and_start_at(context, {100});
  CHECK(append().base_offset.value == 100);
  CHECK(log.truncate_to(context, {40}).size() == 1);
  CHECK(log.start_offset().value == 40);
  CHECK(log.high_watermark().value == 40);
  CHECK(append().base_offset.value == 40);
}

TEST_CASE_METHOD(Rig, "Recovery keeps the records above the checkpointed high watermark") {
  append(5);
  log.set_high_watermark({40});
  log.checkpoints() = {.high_watermark = {20}, .recovery_point = {40}};
  CHECK(Log::recovery_position(log.stored()) == 300);
  restart();
  CHECK(log.end_offset().value == 50);
  CHECK(log.high_watermark().value == 20);
}

TEST_CASE_METHOD(Rig, "A power cut leaves what was flushed, whatever the checkpoints say") {
  append(2, 0);
  log.flush(context, {20}, {});
  append(3, 1);
  log.checkpoints().high_watermark = {50};
  wait(1s);
  restart(true);
  CHECK(log.end_offset().value == 20);
  CHECK(log.high_watermark().value == 20);
  CHECK(log.latest_epoch() == LeaderEpoch{0});
}

TEST_CASE_METHOD(Rig, "A log that ends below its checkpointed start begins again there") {
  append(2);
  log.checkpoints().log_start = {20};
  restart(true);
  CHECK(log.start_offset().value == 20);
  CHECK(log.end_offset().value == 20);
}

TEST_CASE("Retention by size leaves at least retention.bytes, and all that is uncommitted") {
  TopicSettings settings = lasting;
  settings.retention_bytes = 400;
  Rig rig{settings};
  rig.append(10);
  rig.log.set_high_watermark({20});
  CHECK_FALSE(rig.log.delete_old_segments(rig.context));
  rig.log.set_high_watermark({100});
  CHECK(rig.log.delete_old_segments(rig.context));
  CHECK(rig.log.start_offset().value == 60);
  CHECK(rig.log.start_to_checkpoint().value == 0);
  rig.log.raise_start_offset({70});
  CHECK(rig.log.start_to_checkpoint().value == 70);
}

TEST_CASE("Retention by time goes by a segment's newest batch, and takes the active one too") {
  TopicSettings settings = lasting;
  settings.retention_time = 10s;
  Rig rig{settings};
  rig.append();
  rig.wait(6s);
  rig.append();
  rig.log.set_high_watermark({20});
  rig.wait(6s);
  CHECK_FALSE(rig.log.delete_old_segments(rig.context));

  SECTION("once that batch is old") {
    rig.wait(6s);
  }
  SECTION("or has been truncated") {
    rig.log.truncate_to(rig.context, {10});
  }
  CHECK(rig.log.delete_old_segments(rig.context));
  CHECK(rig.log.start_offset() == rig.log.end_offset());
  CHECK_FALSE(rig.log.delete_old_segments(rig.context));
}

}  // namespace
}  // namespace highwater::log
