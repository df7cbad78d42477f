// What compaction has to leave of a log: the last record of each key.
#pragma once

#include <map>
#include <vector>

#include "kafka/runtime/record_keys.hpp"

namespace highwater::audit {

class KeyBook {
 public:
  struct Last {
    Batch record;  // a piece of one
    bool is_tombstone = false;
  };

  // One that is committed, in any order.
  void enter(const Batch& batch, const RecordKeys& keys);
  // Both return the records that it forgets.
  std::vector<Batch> forget_below(Offset offset);
  std::vector<Batch> forget_from(Offset offset);

  [[nodiscard]] const std::map<std::int64_t, Last>& keyed() const { return keyed_; }
  // All but the tombstones.
  [[nodiscard]] std::vector<Batch> values() const;

 private:
  std::vector<Batch> forget_if(const auto& is_gone);

  std::map<std::int64_t, Last> keyed_;
  std::vector<Batch> unique_;  // each of whose records has a key of its own
};

}  // namespace highwater::audit
