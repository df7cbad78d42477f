#pragma once

#include <optional>
#include <vector>

#include "kafka/membership/notice.hpp"
#include "kafka/membership/peer_client.hpp"
#include "kafka/membership/setup.hpp"

namespace highwater::membership {

inline constexpr Duration forwarding_retry_timeout = 60s;  // BrokerServer.startup

// Carries a broker's requests to the active controller, one at a time: Kafka's
// NodeToControllerChannelManager. It keeps to one controller until that fails or refuses, and only
// then turns to whom its process takes for the controller, which is the `leader` of each call.
class ControllerChannel {
 public:
  // It gives up on a request that fails when older than `retry_timeout`. Inputs come with the
  // owner and kind of `tag`.
  ControllerChannel(const MemberSetup& setup, Duration retry_timeout, Tag tag);

  // Kafka's thread settles on a controller as soon as it knows of one, with nothing to send. Its
  // first request may therefore go to one that has long been replaced.
  void settle_on(std::optional<NodeId> leader) {
    if (!controller_ && leader && queue_.empty()) controller_ = client_.index_of(*leader);
  }
  void send(Context& context, Message request, Tag token, std::optional<NodeId> leader);
  void handle(Context& context, const Input& input, std::optional<NodeId> leader);
  // The caller empties it.
  sim::Fifo<ControllerReplied>& replies() { return replies_; }
  // For good: nothing more is sent or answered.
  void close(Context& context);

 private:
  struct Item {
    Message request;
    Tag token;
    Instant expires;
  };

  void on_answer(Context& context, Answer answer);
  void advance(Context& context, std::optional<NodeId> leader);

  Duration retry_timeout_;
  Tag search_tag_;
  PeerClient client_;
  std::optional<PeerIndex> controller_;
  sim::Fifo<Item> queue_;
  bool in_flight_ = false;  // the first in the queue is
  bool closed_ = false;
  Alarm search_alarm_;
  sim::Fifo<ControllerReplied> replies_;
};

}  // namespace highwater::membership
