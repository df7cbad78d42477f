#include "apps/mirror/copy_tasks.hpp"

#include <algorithm>

namespace highwater::mirror {

void CopyTasks::start_established(const Turn& turn) {
  if (wanted_.empty()) return;
  create(turn);
  start(turn, true);
}

void CopyTasks::create(const Turn& turn) {
  running_ = wanted_;
  stored_.clear();
  const std::size_t count = std::min(turn.settings().most_tasks(), running_.size());
  for (std::size_t index = 0; index < count; ++index)
    tasks_.emplace_back(turn, running_, index, count);
  stage_ = Stage::loading;
}

void CopyTasks::start(const Turn& turn, bool is_established) {
  for (CopyTask& task : tasks_) task.begin(turn, stored_);
  flushes_.emplace(turn.context, turn.settings().every.offset_flush, is_established);
  if (!is_established) turn.context.observe(MirrorEvent{MirrorEvent::Kind::tasks_started});
  stage_ = Stage::copying;
}

void CopyTasks::handle(Context& context, const Input& input) {
  if (reader_) reader_->handle(context, input);
  for (CopyTask& task : tasks_) task.handle(context, input);
}

void CopyTasks::run(const Turn& turn) {
  while (advance(turn)) {
  }
}

bool CopyTasks::advance(const Turn& turn) {
  switch (stage_) {
    case Stage::stopped:
      if (wanted_.empty()) return false;
      create(turn);
      return true;
    case Stage::loading: return load(turn);
    case Stage::copying: return copy(turn);
    case Stage::draining: return drain(turn);
    case Stage::storing: break;
  }
  if (turn.target_writer.unanswered(turn.setup.offsets) > 0 && !turn.has_come(deadline_))
    return false;
  stage_ = Stage::stopped;
  return true;
}

bool CopyTasks::load(const Turn& turn) {
  if (wanted_ != running_) {
    abandon(turn.context);
    reader_.reset();
    tasks_.clear();
    stage_ = Stage::stopped;
    return true;
  }
  for (CopyTask& task : tasks_) task.run(turn);
  if (std::ranges::any_of(tasks_, &CopyTask::is_fencing)) return false;
  if (!reader_) reader_.emplace(turn.setup, turn.setup.offsets, Role::offsets_reader);
  for (const MirrorRecord& record : reader_->read(turn.context))
    stored_[record.partition] = record.upstream;
  if (!reader_->has_read_to_end()) return false;
  reader_->hang_up(turn.context);
  reader_.reset();
  start(turn, false);
  return true;
}

bool CopyTasks::copy(const Turn& turn) {
  if (wanted_ != running_) {
    for (CopyTask& task : tasks_) task.stop_polling();
    deadline_ = turn.context.now() + turn.settings().offset_flush_timeout;
    stage_ = Stage::draining;
    return true;
  }
  const bool flushes = flushes_->is_due(turn.context, turn.clock);
  for (CopyTask& task : tasks_) {
    task.run(turn);
    if (flushes) task.flush(turn);
  }
  return false;
}

// WorkerSourceTask.finalOffsetCommit
bool CopyTasks::drain(const Turn& turn) {
  for (CopyTask& task : tasks_) task.run(turn);
  if (!std::ranges::all_of(tasks_, &CopyTask::is_drained) && !turn.has_come(deadline_))
    return false;
  for (CopyTask& task : tasks_) {
    task.flush(turn);
    task.abandon(turn.context);
  }
  tasks_.clear();
  deadline_ = turn.context.now() + turn.settings().offset_flush_timeout;
  stage_ = Stage::storing;
  return true;
}

void CopyTasks::abandon(Context& context) {
  if (reader_) reader_->hang_up(context);
  for (CopyTask& task : tasks_) task.abandon(context);
}

const CopyTask* CopyTasks::task_of(PartitionId source) const {
  if (stage_ != Stage::copying) return nullptr;
  const auto task =
      std::ranges::find_if(tasks_, [source](const CopyTask& each) { return each.has(source); });
  return task != tasks_.end() ? &*task : nullptr;
}

}  // namespace highwater::mirror
