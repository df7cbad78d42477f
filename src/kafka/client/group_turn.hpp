#pragma once

#include "kafka/client/consumer_setup.hpp"
#include "kafka/client/coordinator_link.hpp"
#include "kafka/client/subscription.hpp"

namespace highwater::client {

// The parts of a consumer that its dealings with its group work on. It is made for one call.
struct GroupTurn {
  Context& context;
  const ConsumerSetup& setup;
  NetworkClient& network;
  Subscription& subscription;
  CoordinatorLink& link;
  Wakeup& wakeup;

  [[nodiscard]] Instant now() const { return context.now(); }
  [[nodiscard]] const GroupSettings& settings() const { return setup.settings.group; }

  // If it has not, another turn follows when it has.
  [[nodiscard]] bool has_come(Instant at) const {
    if (now() < at) wakeup.by(context, at);
    return at <= now();
  }
  [[nodiscard]] Instant after_retry_backoff(std::int64_t attempts) const {
    return after_backoff(context, retry_backoff(setup.settings.client), attempts);
  }
  void assign(PartitionSet partitions) const {
    subscription.assign(context, network.metadata(), std::move(partitions));
  }
  void observe(GroupEvent::Kind kind) const {
    context.observe(GroupEvent{setup.group->id, kind, context.self()});
  }
};

// Under what name a member can commit, or why it cannot.
struct Standing {
  Credentials credentials;
  Error refusal = Error::none;
};

}  // namespace highwater::client
