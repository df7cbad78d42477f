// Connections to a port that is bound, and from which nothing accepts yet. The kernel completes
// them, so a peer is not refused: it sends its first request, and waits. Their number has no limit.
#pragma once

#include <utility>
#include <vector>

#include "kafka/runtime/context.hpp"

namespace highwater::broker {

class ListenBacklog {
 public:
  // For any input with the listener's tag.
  void hold(Context& context, const Input& input) {
    if (input.cause == Cause::accepted) {
      context.mute(input.connection);
      arrivals_.push_back(input);
    } else {
      std::erase_if(arrivals_,
                    [&](const Input& each) { return each.connection == input.connection; });
    }
  }

  // Each must be handled at once, as a connection that has just been made.
  [[nodiscard]] std::vector<Input> release(Context& context) {
    for (const Input& arrival : arrivals_) context.unmute(arrival.connection);
    return std::exchange(arrivals_, {});
  }

 private:
  std::vector<Input> arrivals_;
};

}  // namespace highwater::broker
