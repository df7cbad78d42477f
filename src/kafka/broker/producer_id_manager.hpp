#pragma once

#include <optional>

#include "kafka/broker/vocabulary.hpp"
#include "kafka/runtime/context.hpp"

namespace highwater::broker {

// Hands out producer ids from a block that the controller has given this process: Kafka's
// RPCProducerIdManager. A new process has none, and asks for one only when a producer first comes.
// So without a controller, a restarted broker cannot start an idempotent producer.
class ProducerIdManager {
 public:
  static constexpr Tag token = tag(Owner::producer_ids, 0);

  explicit ProducerIdManager(const BrokerSetup& setup);

  void note_registration(const BrokerSetup& setup);
  InitProducerIdResponse answer();
  // The request to send now, if one is due.
  [[nodiscard]] bool is_due() const { return asking_ == Asking::due; }
  std::optional<AllocateProducerIdsRequest> next_request(const BrokerSetup& setup);
  void handle_reply(const std::optional<Message>& reply);

 private:
  enum class Asking : std::uint8_t { no, due, in_flight };

  std::optional<ProducerId> next_id_;
  Asking asking_ = Asking::no;
};

}  // namespace highwater::broker
