// Decides each batch of a log by the markers alone, with no broker's index or producer state.
#pragma once

#include <map>
#include <vector>

#include "kafka/protocol/batch.hpp"

namespace highwater::audit {

class Outcomes {
 public:
  // Takes the batches in order. Calls `visit(batch, is_aborted)` for each that is now decided.
  void read(const Batch& batch, const auto& visit) {
    if (batch.kind == Batch::Kind::transactional) {
      open_[batch.producer_id].push_back(batch);
    } else if (batch.has_records()) {
      visit(batch, false);
    } else if (batch.is_marker() && !batch.is_hole) {
      const auto ended = open_.extract(batch.producer_id);
      if (!ended) return;
      for (const Batch& each : ended.mapped()) {
        if (each.has_records()) visit(each, batch.kind == Batch::Kind::abort_marker);
      }
    }
  }

  [[nodiscard]] const std::map<ProducerId, std::vector<Batch>>& open() const { return open_; }

 private:
  std::map<ProducerId, std::vector<Batch>> open_;
};

}  // namespace highwater::audit
