// How a broker becomes the controller. Logs play no part in it.
#include "kafka/zookeeper/controller.hpp"

#include <set>
#include <utility>

#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {
namespace {

constexpr Duration first_rebalance_delay = 5s;

// initializeControllerContext. A tree of the listed nodes lets it look them up by path.
DataTree tree_of(const ZkResults& results) {
  DataTree tree;
  for (const ZkResult& result : results)
    tree.nodes.insert(result.nodes.begin(), result.nodes.end());
  return tree;
}

}  // namespace

void Controller::begin(Context& /*context*/, const Reelect& /*step*/) {
  read({{.path = {Folder::controller}, .watch = true}, {.path = {Folder::controller_epoch}}});
}

void Controller::end(Context& /*context*/, const Reelect& /*step*/, const ZkResults& results) {
  const Znode* holder = results[0].node();
  const Znode* epoch = results[1].node();
  if (holder == nullptr) {
    then({Resign{}, Claim{epoch != nullptr ? std::optional{*epoch} : std::nullopt}, Reelect{}});
  } else if (holder->owner != session_) {
    then({Resign{}});
  } else if (!term_) {
    term_ = Term{std::get<ControllerEpoch>(epoch->data), epoch->version};
    then({Load{}});
  }
}

// registerControllerAndIncrementControllerEpoch. Reading again tells who has won.
void Controller::begin(Context& /*context*/, const Claim& step) {
  using enum ZkOperation::Kind;
  ZkOperation count{create, {Folder::controller_epoch}, first_controller_epoch};
  if (step.epoch)
    count = {set, count.path, next(std::get<ControllerEpoch>(step.epoch->data)),
             step.epoch->version};
  call_ = ZkCall{.operations = {{create_ephemeral, {Folder::controller}, self_}, count},
                 .atomic = true};
}

void Controller::begin(Context& /*context*/, const Load& /*step*/) {
  using enum ZkOperation::Kind;
  read({watched_list(Folder::brokers),
        {list, {Folder::topics}},
        {list, {Folder::states}},
        {list, {Folder::topic_configs}},
        {list, {Folder::broker_configs}}});
}

void Controller::end(Context& context, const Load& /*step*/, const ZkResults& results) {
  image() = image_of(tree_of(results), context.names());
  context.observe(ControllerActivated{QuorumEpoch{raw(term_->epoch)}});
  take_over(context);
}

// onControllerFailover
void Controller::take_over(Context& context) {
  const BrokerList live = live_brokers();
  const Partitions all = all_partitions();
  for (const BrokerId broker : live) channels_.open(context, broker);
  push_metadata(context, all, live);
  push_roles(context, all, live);
  mark_offline();

  std::set<BrokerId> dead;
  for (const PartitionId id : all) {
    for (const BrokerId replica : image().find(id)->replicas) {
      if (rules_.failover_evicts_dead && !contains(live, replica)) dead.insert(replica);
    }
  }
  std::vector<Step> steps;
  steps.reserve(dead.size());
  for (const BrokerId broker : dead)
    steps.emplace_back(Evict{{Trigger::controller_failover, broker}, partitions_on({broker})});
  steps.emplace_back(ElectOffline{{Trigger::controller_failover}});
  plan_checks(all, true, steps);
  steps.emplace_back(ReadIsrChanges{});
  then(std::move(steps));
  schedule_rebalance(context, first_rebalance_delay);
}

// Requests that are still queued for brokers go with it.
void Controller::begin(Context& context, const Resign& /*step*/) {
  term_.reset();
  channels_.close_all(context);
  rebalance_.clear();
}

}  // namespace highwater::zookeeper
