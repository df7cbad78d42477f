// Asks one cluster for the committed offsets of some groups, one after another.
#pragma once

#include "apps/mirror/turn.hpp"
#include "kafka/client/admin_caller.hpp"

namespace highwater::mirror {

class GroupSurvey {
 public:
  struct Answer {
    CopiedGroup group;
    std::optional<CommittedOffsets> offsets;  // none: the call has timed out
  };

  GroupSurvey(const Side& side, Role role)
      : admin_{lane_of(role, side.site), client::AdminCaller{side.admin}} {}

  void begin(std::vector<CopiedGroup> groups) { left_.assign(groups.rbegin(), groups.rend()); }
  [[nodiscard]] bool is_over() const { return left_.empty(); }
  // The next group's, once it has come: of the partitions that the mirror may copy.
  std::optional<Answer> next(const Turn& turn);

  // For other calls, between two answers.
  OnLane<client::AdminCaller>& admin() { return admin_; }

 private:
  OnLane<client::AdminCaller> admin_;
  std::vector<CopiedGroup> left_;  // the next one last
};

}  // namespace highwater::mirror
