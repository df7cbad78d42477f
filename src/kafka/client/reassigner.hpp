// The requests that kafka-reassign-partitions.sh makes for --execute or --cancel, and then for
// --verify until the replicas have moved.
//
//   [surveying -> throttling ->] altering -> verifying [-> unthrottling] -> done
#pragma once

#include <vector>

#include "kafka/protocol/message.hpp"

namespace highwater::client {

struct Reassignment {
  std::vector<AlterPartitionReassignmentsRequest::Partition> moves;  // none: cancel them all
  std::optional<sim::Bandwidth> throttle;
};

class Reassigner {
 public:
  // Kafka's tool leaves it to the operator how often to verify.
  static constexpr Duration verify_interval = 250ms;

  explicit Reassigner(Reassignment wanted);

  [[nodiscard]] Message request() const;
  // Takes the answer to that request, which has no error as a whole.
  void on_response(const Message& response);

  [[nodiscard]] bool is_verifying() const { return stage_ == Stage::verifying; }
  [[nodiscard]] bool is_done() const { return stage_ == Stage::done; }
  [[nodiscard]] const std::optional<Refusal>& first_refusal() const { return first_refusal_; }

 private:
  enum class Stage : std::uint8_t {
    surveying,
    throttling,
    altering,
    verifying,
    unthrottling,
    done
  };

  void facts(const ListPartitionReassignmentsResponse& listed);
  void plan_throttles(const ListPartitionReassignmentsResponse& listed);
  [[nodiscard]] bool is_moving(const ListPartitionReassignmentsResponse& listed) const;

  Reassignment wanted_;
  Stage stage_;
  IncrementalAlterConfigsRequest throttles_;
  std::optional<Refusal> first_refusal_;
};

}  // namespace highwater::client
