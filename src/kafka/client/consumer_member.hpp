// A consumer's side of KIP-848: Kafka's ConsumerMembershipManager and its heartbeats. It goes on
// reading whatever it keeps. It has no session timeout of its own.
#pragma once

#include "kafka/client/committer.hpp"

namespace highwater::client {

class ConsumerMember {
 public:
  explicit ConsumerMember(const GroupSetup& setup)
      : credentials_{.group = setup.id, .instance = setup.instance, .generation = joining_epoch} {}

  [[nodiscard]] Standing standing() const { return {credentials_}; }
  [[nodiscard]] bool is_stable() const {
    return credentials_.generation > joining_epoch && !target_ && !reconciling_ &&
           !must_acknowledge_;
  }

  // Only here does it take up an assignment, or rejoin after a poll timeout.
  bool poll(const GroupTurn& turn, Committer& committer);
  // The network thread.
  void keep_alive(const GroupTurn& turn, Instant poll_deadline);
  void on_reply(const GroupTurn& turn, const Reply& reply);
  // Returns the error as the application would meet it. Only a heartbeat can end the membership.
  static Error on_commit_error(const GroupTurn& /*turn*/, const Credentials& /*sender*/,
                               Error error) {
    return error == Error::unknown_member_id ? Error::commit_failed : error;
  }
  void leave(const GroupTurn& turn);

 private:
  void send_heartbeat(const GroupTurn& turn);
  void on_failure(const GroupTurn& turn, Error error);
  void lose_partitions(const GroupTurn& turn, Generation epoch);
  [[nodiscard]] bool has_left() const { return credentials_.generation < joining_epoch; }

  Credentials credentials_;
  std::optional<PartitionSet> target_;       // an assignment that it has yet to take up
  std::optional<PartitionSet> reconciling_;  // the one that it is taking up, once it has committed
  bool must_acknowledge_ = false;
  std::optional<PartitionSet> told_owned_;

  std::optional<Token> awaited_;  // the answer to any other heartbeat is out of date
  Token next_token_ = 0;
  Instant sent_at_;
  Instant heartbeat_at_;
  std::int64_t failures_ = 0;
};

}  // namespace highwater::client
