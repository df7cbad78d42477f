#pragma once

#include <cstdint>
#include <optional>

#include "kafka/zookeeper/vocabulary.hpp"

namespace highwater::zookeeper {

// A stopping broker asks the controller to move its leaderships: KafkaServer.controlledShutdown. If
// some remain, or it gets no answer, it tries a few times more and then stops all the same.
class ControlledShutdown {
 public:
  explicit ControlledShutdown(const MemberSetup& setup);

  // Each returns whether the broker may now stop. Inputs have the owner Owner::controlled_shutdown.
  bool attempt(Context& context, const ControlledShutdownRequest& request,
               std::optional<NodeId> controller);
  bool handle(Context& context, const Input& input);

  // Such an input is not for handle(): the next attempt is due.
  [[nodiscard]] static bool ends_backoff(const Input& input) {
    return Kind{input.tag.kind} == Kind::retry;
  }
  [[nodiscard]] bool has_attempts_left() const { return attempts_left_ > 0; }

 private:
  enum class Kind : std::uint8_t { client, retry };

  bool fail(Context& context) const;

  PeerClient client_;
  Duration backoff_;
  std::int32_t attempts_left_;
  bool stops_after_last_attempt_;
};

}  // namespace highwater::zookeeper
