#pragma once

#include <optional>

#include "kafka/zookeeper/controller_turn.hpp"

namespace highwater::zookeeper {

// Every broker's KafkaController. The one that holds /controller decides leaders and ISRs, writes
// them to ZooKeeper, and then pushes them to the brokers. This class turns what happens into
// events; controller_steps.hpp lists what is done about them.
//
// It goes by its own cache of who is alive, and does not know that it has been replaced until
// ZooKeeper says so.
class Controller {
 public:
  Controller(const MemberSetup& setup, BrokerId self);

  // What it watches from time 0 on.
  [[nodiscard]] static FolderSet first_watches(bool is_active);
  void assume_active(Context& context, const MetadataImage& image);
  void set_session(SessionId session) { setup_.session = session; }
  [[nodiscard]] bool is_active() const { return term_.has_value(); }

  // Each of these is an event, and waits its turn.
  void on_registered(Context& context);
  void on_expired(Context& context);
  void on_changed(Context& context, Folder folder);
  void serve(Context& context, ConnectionId connection, Message request);
  // For inputs whose owner is Owner::controller or Owner::broker_channels.
  void handle(Context& context, const Input& input);

  // The call that it is waiting for, once.
  std::optional<ZkCall> take_call() { return thread_.take_call(); }
  void on_results(Context& context, const ZkResults& results);

 private:
  [[nodiscard]] Turn turn_in(Context& context) {
    return {context, setup_, term_, thread_, channels_, rebalance_};
  }
  void enqueue(Context& context, Step event);
  void work(Context& context);

  ControllerSetup setup_;
  std::optional<ControllerContext> term_;
  ControllerThread thread_;
  BrokerChannels channels_;
  Alarm rebalance_;
};

}  // namespace highwater::zookeeper
