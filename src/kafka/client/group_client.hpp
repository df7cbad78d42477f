// All that a consumer does because it is in a group, under either protocol.
#pragma once

#include <variant>

#include "kafka/client/classic_member.hpp"
#include "kafka/client/consumer_member.hpp"

namespace highwater::client {

class GroupClient {
 public:
  // What it works on besides itself.
  struct Parts {
    Context& context;
    const ConsumerSetup& setup;
    NetworkClient& network;
    Subscription& subscription;
  };

  explicit GroupClient(const ConsumerSetup& setup);

  // None while it is no member.
  [[nodiscard]] std::optional<Generation> generation() const;
  // It has its assignment, and knows of no rebalance.
  [[nodiscard]] bool is_stable() const;
  [[nodiscard]] bool has_coordinator() const { return link_.is_known(); }
  [[nodiscard]] Credentials credentials() const { return standing().credentials; }

  void on_timer(Context& context, const Input& input) { wakeup_.rings(context, input); }
  // For FindCoordinator, and the requests to the coordinator.
  void on_reply(const Parts& parts, const Reply& reply);
  // What goes on whatever the application does. Returns whether the application has news.
  bool run_in_background(const Parts& parts);

  // The application's calls. Those that wait are called again after each input, until they return
  // a result.
  void poll(const Parts& parts);
  std::optional<Error> commit_sync(const Parts& parts);
  bool close(const Parts& parts);

 private:
  [[nodiscard]] GroupTurn turn_on(const Parts& parts);
  [[nodiscard]] Standing standing() const;
  void dispatch(const GroupTurn& turn, const Reply& reply);

  CoordinatorLink link_;
  Committer committer_;
  std::variant<ClassicMember, ConsumerMember> member_;
  Wakeup wakeup_ = wakeup_for(Timer::group);
  Instant poll_deadline_ = never;
  Instant close_deadline_ = never;
  bool has_left_ = false;
};

}  // namespace highwater::client
