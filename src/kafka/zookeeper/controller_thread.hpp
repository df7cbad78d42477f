// The controller's one thread, which takes one event at a time and blocks on ZooKeeper: Kafka's
// ControllerEventManager. Here an event is a chain of steps, and no other event comes between.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "kafka/runtime/context.hpp"
#include "kafka/zookeeper/controller_steps.hpp"
#include "sim/fifo.hpp"

namespace highwater::zookeeper {

class ControllerThread {
 public:
  void enqueue(Step event) { events_.push_back(std::move(event)); }
  // It comes before any event that waits, but not before the end of the present one.
  void enqueue_first(Step event) { agenda_.insert(agenda_.begin(), std::move(event)); }
  // These come next, in this order.
  void then(std::vector<Step> steps);
  // Drops the rest of the present event, and tells its caller to look for another controller.
  void abandon_event(Context& context);
  // None while it waits for ZooKeeper, or has nothing to do.
  std::optional<Step> next_step();

  // Until resume(), which gives the step back.
  void block(Step step, ZkCall call);
  std::optional<ZkCall> take_call() { return std::exchange(call_, std::nullopt); }
  Step resume() { return std::exchange(waiting_, std::nullopt).value(); }

  // The present event owes an answer to a request.
  void owe_reply(ConnectionId connection, Api api) { caller_ = {connection, api}; }
  void reply(Context& context, Message response);

 private:
  struct Caller {
    ConnectionId connection{};
    Api api{};
  };

  sim::Fifo<Step> events_;
  std::vector<Step> agenda_;  // the rest of the present event, last step first
  std::optional<Step> waiting_;
  std::optional<ZkCall> call_;
  std::optional<Caller> caller_;
};

}  // namespace highwater::zookeeper
