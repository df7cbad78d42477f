// The life of a mirror's copying tasks. Whenever their partitions change, all begin anew:
//
//   stopped -> loading (their stored positions) -> copying -> draining -> storing -> stopped
#pragma once

#include "apps/mirror/copy_task.hpp"

namespace highwater::mirror {

class CopyTasks {
 public:
  // With none, they stop.
  void assign(const std::vector<CopiedPartition>& partitions) {
    if (wanted_ != partitions) wanted_ = partitions;
  }
  // As at time 0, when nothing has been stored.
  void start_established(const Turn& turn);

  void handle(Context& context, const Input& input);
  void run(const Turn& turn);
  void abandon(Context& context);

  [[nodiscard]] bool are_stopped() const { return stage_ == Stage::stopped; }
  // Null unless one is at work on that partition, or has failed there.
  [[nodiscard]] const CopyTask* task_of(PartitionId source) const;

 private:
  enum class Stage : std::uint8_t { stopped, loading, copying, draining, storing };

  // Each returns whether the stage is over.
  bool advance(const Turn& turn);
  bool load(const Turn& turn);
  bool copy(const Turn& turn);
  bool drain(const Turn& turn);
  void create(const Turn& turn);
  void start(const Turn& turn, bool is_established);

  Stage stage_ = Stage::stopped;
  std::vector<CopiedPartition> wanted_;
  std::vector<CopiedPartition> running_;
  std::optional<OwnReader> reader_;
  StoredPositions stored_;
  std::vector<CopyTask> tasks_;
  std::optional<Schedule> flushes_;
  Instant deadline_;  // of draining, or of storing
};

}  // namespace highwater::mirror
