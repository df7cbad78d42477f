// MirrorCheckpointConnector: finds the groups that have offsets in a copied topic, and starts its
// task anew whenever they change.
#pragma once

#include "apps/mirror/checkpoint_task.hpp"

namespace highwater::mirror {

class CheckpointConnector {
 public:
  // An established one knows every group from the start.
  CheckpointConnector(const Turn& turn, bool is_established);

  void handle(Context& context, const Input& input);
  void run(const Turn& turn);
  void hang_up(Context& context);

 private:
  void refresh_groups(const Turn& turn);
  void restart_task(const Turn& turn, bool is_established);

  GroupSurvey survey_;
  Schedule refreshes_;
  std::vector<GroupId> known_;
  bool has_found_more_ = false;
  std::optional<CheckpointTask> task_;
};

}  // namespace highwater::mirror
