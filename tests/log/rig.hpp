// One log on one disk.
#pragma once

#include "kafka/log/log.hpp"
#include "tests/support/catch.hpp"

namespace highwater::log {

inline constexpr TopicSettings lasting{.min_insync_replicas = 1,
                                       .flush_messages = unlimited,
                                       .flush_interval = forever,
                                       .segment_bytes = 300,
                                       .segment_age = forever,
                                       .retention_time = forever,
                                       .retention_bytes = unlimited,
                                       .max_message_bytes = 1000,
                                       .deletes = true};

// Every batch has 10 records in 100 bytes, so three fill a segment.
struct Rig {
  explicit Rig(const TopicSettings& settings = lasting)
      : node(environment.world.add_machine("broker")),
        context(environment, node),
        log(Log::create(context, settings)) {
    environment.world.start_process(node);
  }

  [[nodiscard]] Batch plain() const {
    return {.records = {.count = 10}, .timestamp = context.now(), .bytes = 100};
  }
  AppendResult append(int batches = 1, int epoch = 0) {
    AppendResult result;
    for (; batches > 0; --batches) {
      result = log.append_as_leader(context, plain(), LeaderEpoch{epoch});
    }
    return result;
  }
  AppendResult produce(std::int32_t sequence, std::int16_t producer_epoch = 0) {
    Batch batch = plain();
    batch.producer_id = ProducerId{7};
    batch.producer_epoch = ProducerEpoch{producer_epoch};
    batch.base_sequence = sequence;
    return log.append_as_leader(context, batch, LeaderEpoch{});
  }

  void wait(Duration time) {
    const Instant end = context.now() + time;
    while (environment.world.next_time() < end) environment.world.step();
    environment.world.advance_to(end);
  }
  void restart(bool power_cut = false) {
    const TopicSettings settings = log.settings();
    StoredLog stored = std::move(log).release();
    if (power_cut) {
      environment.world.power_off(node);
      stored.keep_bytes(environment.world.disk(node).extent(stored.file).written);
      environment.world.start_process(node);
    }
    log = Log::load(context, std::move(stored), settings);
  }

  Environment environment{.world = {1, {}}};
  NodeId node;
  Context context;
  Log log;
};

}  // namespace highwater::log
