// A group member's committed offsets: storing its positions, and reading those of its predecessor.
#pragma once

#include "kafka/client/group_turn.hpp"

namespace highwater::client {

// Of a commit's error: whether the next heartbeat on the same connection fails too.
[[nodiscard]] inline bool ends_generation(Error error) {
  return error != Error::coordinator_not_available;
}

class Committer {
 public:
  // From within poll(), which is the only place: there is no background timer.
  void auto_commit_if_due(const GroupTurn& turn, const Standing& standing);
  void restart_interval(const GroupTurn& turn) {
    auto_commit_at_ = from_now(turn.context, turn.settings().auto_commit_interval);
  }

  // commitSync(), as one call after another until it returns how it went. It tries again after an
  // error that is retriable, for up to `patience`.
  std::optional<Error> commit_and_wait(const GroupTurn& turn, const Standing& standing,
                                       Duration patience);
  void stop_waiting() { wait_.reset(); }

  // Of the commit that is answered next.
  [[nodiscard]] const Credentials& oldest_sender() const { return in_flight_.front().from; }
  void on_committed(const GroupTurn& turn, Token token, Error error);

  // Asks where the group had got to, on partitions that are newly assigned.
  void look_up_positions(const GroupTurn& turn, const Credentials& from);
  void on_positions(const GroupTurn& turn, const Reply& reply);

 private:
  struct InFlight {
    Credentials from;
    CommittedOffsets offsets;  // kept only by a client that will not commit them again
  };
  struct Wait {
    Instant deadline;
    CommittedOffsets offsets;
    Instant retry_at;
    std::int64_t attempts = 0;
    std::optional<Token> sent;
    std::optional<Error> outcome;
  };

  std::optional<Error> try_commit(const GroupTurn& turn, const Standing& standing);
  void retry_within_generation(const GroupTurn& turn, Error error);
  Token send(const GroupTurn& turn, const Credentials& from, CommittedOffsets offsets);

  Instant auto_commit_at_ = never;
  std::optional<Wait> wait_;
  sim::Fifo<InFlight> in_flight_;
  Token next_token_ = 0;

  std::vector<Subscription::Ticket> looking_up_;
  Instant look_up_at_;
  std::int64_t failed_lookups_ = 0;
};

}  // namespace highwater::client
