// Finds a group's coordinator, carries requests to it, and gives it up when it fails.
#pragma once

#include "kafka/client/network_client.hpp"

namespace highwater::client {

class CoordinatorLink {
 public:
  CoordinatorLink(GroupId group, const ClientSettings& settings)
      : group_(group), backoff_(retry_backoff(settings)) {}

  [[nodiscard]] bool is_known() const { return coordinator_.has_value(); }
  // Since when it has been.
  [[nodiscard]] Instant found_at() const { return found_at_; }
  // Nothing is unanswered.
  [[nodiscard]] bool is_idle() const { return unanswered_ == 0; }

  // Each request ends in one Reply, in order: from the network, or from failures().
  void send(Message request, Token token = 0, Duration patience = {});
  // Looks for the coordinator, or sends it what waits.
  void poll(Context& context, NetworkClient& network);
  // For FindCoordinator, and for whatever the coordinator has answered or failed to.
  void note(Context& context, NetworkClient& network, const Reply& reply);
  // markCoordinatorUnknown
  void lose(Context& context, NetworkClient& network);
  // Requests that went with the coordinator. The caller empties it.
  sim::Fifo<Reply>& failures() { return failures_; }

 private:
  struct Unsent {
    Message request;
    Token token = 0;
    Duration patience{};
  };

  [[nodiscard]] Peer peer() const { return {.broker = *coordinator_, .coordinator = true}; }
  void search(Context& context, NetworkClient& network);

  GroupId group_;
  Backoff backoff_;
  std::optional<BrokerId> coordinator_;
  Instant found_at_;
  bool searching_ = false;
  Instant search_at_;
  std::int64_t failed_searches_ = 0;
  std::int64_t unanswered_ = 0;
  sim::Fifo<Unsent> unsent_;
  sim::Fifo<Reply> failures_;
};

// What went wrong with a request, on the way or at the other end.
[[nodiscard]] inline Error error_of(const Reply& reply) {
  return reply.response != nullptr ? error_in(*reply.response) : reply.error;
}

}  // namespace highwater::client
