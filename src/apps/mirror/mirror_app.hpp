// MirrorMaker 2 for one direction: a Connect worker that runs its three connectors by itself.
//
// The worker is a member of a group on the target, and runs them only while it is. So a process
// that follows a crash waits until the last one's session has expired.
#pragma once

#include "apps/mirror/checkpoint_connector.hpp"
#include "apps/mirror/copy_tasks.hpp"
#include "apps/mirror/source_connector.hpp"

namespace highwater::mirror {

// What outlives a process.
struct MirrorProgress {
  client::RecordCounts written;
  bool has_run = false;
};

class MirrorApp {
 public:
  MirrorApp(std::shared_ptr<const MirrorSetup> setup, MirrorProgress progress);

  void start(Context& context);
  void handle(Context& context, const Input& input);
  // Stops its tasks, stores their positions, leaves its group and exits.
  void close(Context& context);
  // The process is about to be killed: every unanswered record fails.
  void abandon(Context& context);

  // These two let a run come to rest. After the second, the worker only keeps its place.
  void stop_heartbeats() { emits_heartbeats_ = false; }
  void retire(Context& context);

  [[nodiscard]] const MirrorSetup& setup() const { return *setup_; }
  [[nodiscard]] MirrorProgress progress() const { return {progress_.written, true}; }
  [[nodiscard]] bool is_starting() const { return !has_started_tasks_; }
  // Null unless one is at work on that partition, or has failed there.
  [[nodiscard]] const CopyTask* task_of(PartitionId source) const { return tasks_.task_of(source); }
  // It knows what there is to copy, and that partition is not among it.
  [[nodiscard]] bool has_passed_over(PartitionId source) const;

 private:
  struct Connectors {
    Connectors(const Turn& turn, bool is_established);

    SourceConnector source;
    std::optional<CheckpointConnector> checkpoints;
    Schedule heartbeats;
  };

  [[nodiscard]] Turn turn_of(Context& context);
  void run(Context& context);
  void run_worker(const Turn& turn);
  void run_connectors(const Turn& turn);
  void stop_connectors(Context& context);

  std::shared_ptr<const MirrorSetup> setup_;
  MirrorProgress progress_;
  Clock clock_;
  Instant started_at_;
  OnLane<client::Consumer> worker_;
  std::optional<Instant> coordinator_missed_since_;
  OwnWriter source_writer_;
  OwnWriter target_writer_;
  std::optional<Connectors> connectors_;
  CopyTasks tasks_;
  bool has_started_tasks_ = false;
  bool emits_heartbeats_ = true;
  bool is_closing_ = false;
  bool is_retired_ = false;
};

}  // namespace highwater::mirror
