#pragma once

#include <array>
#include <vector>

#include "kafka/broker/vocabulary.hpp"

namespace highwater::broker {

// A broker's periodic tasks. Each has one timer for all partitions.
class Housekeeping {
 public:
  enum class Task : std::uint8_t {
    high_watermark_checkpoint,
    recovery_point_checkpoint,
    log_start_checkpoint,
    isr_shrink,
    flush,
    retention,
    none,
  };

  // For an fsync that nobody waits for.
  static constexpr Tag background_flush = tag(Owner::housekeeping, Task::none);

  static constexpr Tag isr_shrink = tag(Owner::housekeeping, Task::isr_shrink);

  static void start(Context& context, const BrokerSetup& setup);
  void handle(Context& context, const Input& input, ReplicaManager& replicas);

 private:
  void begin_checkpoint(Context& context, Task task, ReplicaManager& replicas);
  void finish_checkpoint(Task task, ReplicaManager& replicas);

  // Per checkpoint file, the offsets being written, by Slot. They count once the file is synced.
  std::array<std::vector<Offset>, 3> writing_;
};

}  // namespace highwater::broker
