#pragma once

#include <optional>

#include "kafka/protocol/ids.hpp"

namespace highwater::log {

// Where each leader epoch starts in one replica's log (KIP-101). Kafka's LeaderEpochFileCache.
class EpochCache {
 public:
  // Called when a replica becomes leader, and for each batch that it appends.
  void assign(LeaderEpoch epoch, Offset start);
  void truncate_from_end(Offset end);
  void truncate_from_start(Offset start);

  [[nodiscard]] std::optional<LeaderEpoch> latest() const;
  [[nodiscard]] std::optional<LeaderEpoch> earliest() const;
  // The latest known epoch that is not above `epoch`, and where it ends (KIP-279).
  [[nodiscard]] std::optional<EpochEnd> end_of(LeaderEpoch epoch, Offset log_end) const;

 private:
  struct Entry {
    LeaderEpoch epoch{};
    Offset start;
  };

  SmallVector<Entry, 2> entries_;  // both fields rise strictly
};

}  // namespace highwater::log
