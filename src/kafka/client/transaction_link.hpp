// Carries a producer's transactional requests to their coordinators, one at a time. They share the
// connections of its records.
#pragma once

#include "kafka/client/network_client.hpp"

namespace highwater::client {

class TransactionLink {
 public:
  TransactionLink(TransactionalId id, Duration backoff) : id_(id), backoff_(backoff) {}

  [[nodiscard]] bool is_busy() const { return is_busy_; }
  // Returns false if it has first to wait, connect or find the coordinator. An input then follows.
  bool send(Context& context, NetworkClient& network, Message&& request);
  // Returns the answer's error, if the request is not to be sent again.
  std::optional<Error> note(Context& context, NetworkClient& network, const Reply& reply,
                            bool opens_transaction);

 private:
  std::optional<BrokerId>& coordinator() {
    return is_for_group_ ? group_coordinator_ : coordinator_;
  }

  TransactionalId id_;
  Duration backoff_;
  std::optional<BrokerId> coordinator_;
  std::optional<BrokerId> group_coordinator_;
  bool is_for_group_ = false;
  bool is_busy_ = false;
  Instant not_before_;
};

}  // namespace highwater::client
