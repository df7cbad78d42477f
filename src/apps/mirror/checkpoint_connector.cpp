#include "apps/mirror/checkpoint_connector.hpp"

namespace highwater::mirror {

CheckpointConnector::CheckpointConnector(const Turn& turn, bool is_established)
    : survey_(turn.setup.source, Role::source_groups),
      refreshes_(turn.context, turn.settings().every.refresh_groups, is_established) {
  if (!is_established) {
    survey_.begin(turn.setup.groups);
    return;
  }
  for (const CopiedGroup& group : turn.setup.groups) known_.push_back(group.source);
  restart_task(turn, true);
}

void CheckpointConnector::handle(Context& context, const Input& input) {
  survey_.admin().handle(context, input);
  if (task_) task_->handle(context, input);
}

void CheckpointConnector::hang_up(Context& context) {
  survey_.admin().hang_up(context);
  if (task_) task_->hang_up(context);
}

void CheckpointConnector::run(const Turn& turn) {
  refresh_groups(turn);
  if (task_) task_->run(turn);
}

// Offsets do not expire here, so a group that it has found stays.
void CheckpointConnector::refresh_groups(const Turn& turn) {
  do {
    while (const std::optional<GroupSurvey::Answer> answer = survey_.next(turn)) {
      if (!answer->offsets || answer->offsets->empty() || contains(known_, answer->group.source))
        continue;
      known_.push_back(answer->group.source);
      has_found_more_ = true;
    }
    if (!survey_.is_over()) return;
    if (std::exchange(has_found_more_, false)) restart_task(turn, false);
    if (known_.size() < turn.setup.groups.size() && refreshes_.is_due(turn.context, turn.clock))
      survey_.begin(turn.setup.groups);
  } while (!survey_.is_over());
}

void CheckpointConnector::restart_task(const Turn& turn, bool is_established) {
  if (task_) task_->hang_up(turn.context);
  std::vector<CopiedGroup> groups = turn.setup.groups;
  std::erase_if(groups, [&](const CopiedGroup& each) { return !contains(known_, each.source); });
  if (!groups.empty()) task_.emplace(turn, std::move(groups), is_established);
}

}  // namespace highwater::mirror
