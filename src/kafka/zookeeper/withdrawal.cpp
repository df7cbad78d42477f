#include "kafka/zookeeper/withdrawal.hpp"

#include "kafka/controller/broker_list.hpp"
#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {

ZkCall read_for_withdrawal() {
  return {
      {{ZkOperation::Kind::list, {Folder::topics}}, {ZkOperation::Kind::list, {Folder::states}}}};
}

// Every partition gets a new epoch, which also fences a request to add the previous process.
std::optional<ZkCall> withdrawal(BrokerId self, const ZkResults& read, const Names& names) {
  const DataTree tree = tree_of(read);
  ZkCall call{.atomic = true};
  std::vector<PartitionId> changed;
  image_of(tree, names).for_each_partition([&](PartitionId id, const PartitionState& partition) {
    if (!contains(partition.replicas, self)) return;
    const Znode& node = *find(tree, state_path(id));
    auto state = std::get<LeaderAndIsr>(node.data);
    if (state.leader == self) state.leader.reset();
    if (state.isr.size() > 1) state.isr = controller::without(state.isr, {self});
    state.leader_epoch = next(state.leader_epoch);
    state.reason = {ChangeReason::Trigger::unclean_registration, self};
    call.operations.push_back({ZkOperation::Kind::set, state_path(id), state, node.version});
    changed.push_back(id);
  });
  if (changed.empty()) return std::nullopt;
  call.operations.push_back({ZkOperation::Kind::create_sequential, {Folder::isr_changes}, changed});
  return call;
}

}  // namespace highwater::zookeeper
