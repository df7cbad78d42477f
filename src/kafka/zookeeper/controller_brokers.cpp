// What the controller does when brokers come and go.
#include "kafka/zookeeper/controller.hpp"

#include <utility>

#include "kafka/controller/broker_list.hpp"
#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {
namespace {

BrokerList ids_of(const std::vector<BrokerRegistration>& brokers) {
  BrokerList ids;
  for (const BrokerRegistration& broker : brokers) ids.push_back(broker.id);
  return ids;
}

}  // namespace

void Controller::begin(Context& /*context*/, const ReadBrokers& /*step*/) {
  read({watched_list(Folder::brokers)});
}

// processBrokerChange. A watch tells only that something has changed. Without broker epochs, a
// broker that has gone and come back by the time of this read has never been away.
void Controller::end(Context& context, const ReadBrokers& /*step*/, const ZkResults& results) {
  std::vector<BrokerRegistration> added;
  std::vector<BrokerRegistration> bounced;
  BrokerList dead = live_brokers();
  for (const auto& [path, node] : results[0].nodes) {
    const BrokerRegistration broker = registration_in(node);
    const BrokerRegistration* known = image().find(broker.id);
    if (known == nullptr) {
      added.push_back(broker);
    } else if (rules_.notices_bounces && broker.epoch > known->epoch) {
      bounced.push_back(broker);
    }
    dead = controller::without(dead, {broker.id});
  }
  for (const BrokerId broker : ids_of(bounced)) channels_.close(context, broker);
  for (const BrokerId broker : dead) channels_.close(context, broker);
  then({Arrive{added}, Depart{ids_of(bounced)}, Arrive{bounced}, Depart{dead}});
}

// onBrokerStartup. It restores no ISR membership.
void Controller::begin(Context& context, const Arrive& step) {
  if (step.brokers.empty()) return;
  const BrokerList existing = live_brokers();
  const BrokerList arrived = ids_of(step.brokers);
  for (const BrokerRegistration& broker : step.brokers) {
    image().brokers[broker.id] = broker;
    channels_.open(context, broker.id);
  }
  const Partitions hosted = partitions_on(arrived);
  push_metadata(context, {}, existing);
  push_metadata(context, all_partitions(), arrived);
  push_roles(context, hosted, arrived);
  std::vector<Step> steps{ElectOffline{{Trigger::broker_unfenced, arrived.front()}}};
  plan_checks(hosted, true, steps);
  then(std::move(steps));
}

// onBrokerFailure: first new leaders where they led, and then the other ISRs.
void Controller::begin(Context& /*context*/, const Depart& step) {
  if (step.brokers.empty()) return;
  for (const BrokerId broker : step.brokers) image().brokers.erase(broker);
  mark_offline();
  std::vector<Step> steps{ElectOffline{{Trigger::broker_fenced, step.brokers.front()}}};
  for (const BrokerId broker : step.brokers)
    steps.emplace_back(Evict{{Trigger::broker_fenced, broker}, partitions_on({broker})});
  steps.emplace_back(AnnounceBrokers{});
  then(std::move(steps));
}

void Controller::begin(Context& context, const AnnounceBrokers& /*step*/) {
  push_metadata(context, {}, live_brokers());
}

// doControlledShutdown
void Controller::serve(Context& context, const ControlledShutdownRequest& request) {
  const auto known = image().brokers.find(request.broker);
  if (known == image().brokers.end()) {
    reply(context, ControlledShutdownResponse{Error::broker_not_available});
  } else if (rules_.notices_bounces && request.broker_epoch < known->second.epoch) {
    reply(context, ControlledShutdownResponse{Error::stale_broker_epoch});
  } else {
    known->second.in_controlled_shutdown = true;
    const ChangeReason reason{Trigger::controlled_shutdown, request.broker};
    then({Amend{{LeaderAndIsrChange::Kind::hand_over, reason},
                replicated_partitions_on(request.broker, true)},
          Evict{reason, replicated_partitions_on(request.broker, false)},
          AnswerShutdown{request.broker}});
  }
}

void Controller::begin(Context& context, const AnswerShutdown& step) {
  reply(context, ControlledShutdownResponse{
                     .still_leads = !replicated_partitions_on(step.broker, true).empty()});
}

// A partition with one replica is left to go offline.
Partitions Controller::replicated_partitions_on(BrokerId broker, bool leads) const {
  return partitions_where([&](const PartitionState& state) {
    return state.replicas.size() > 1 && contains(state.replicas, broker) &&
           (state.leader == broker) == leads;
  });
}

}  // namespace highwater::zookeeper
