#include "kafka/zookeeper/isr_writer.hpp"

#include <utility>

#include "kafka/controller/alter_partition.hpp"
#include "kafka/zookeeper/meaning.hpp"

namespace highwater::zookeeper {
namespace {

// ReplicaManager.maybePropagateIsrChanges waits for a lull, but not for ever.
constexpr Duration propagation_check_interval = 2500ms;
constexpr Duration propagation_blackout = 5s;
constexpr Duration longest_propagation_delay = 60s;

}  // namespace

void IsrWriter::write(Context& context, Client& client, AlterPartitionRequest request,
                      ControllerEpoch epoch, Tag token) {
  request_ = std::move(request);
  token_ = token;
  ZkCall call;
  for (const auto& proposal : request_.partitions)
    call.operations.push_back(write_for(request_.broker, proposal, epoch));
  client.call(context, std::move(call), write_token);
}

ControllerReplied IsrWriter::on_written(Context& context, const ZkResults& results) {
  AlterPartitionResponse response;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const auto& proposal = request_.partitions[index];
    if (!has_proposal(results[index], request_.broker, proposal)) {
      response.partitions.push_back({proposal.partition, refusal_});
      continue;
    }
    response.partitions.push_back({proposal.partition, Error::none, proposal.leader_epoch,
                                   PartitionEpoch{results[index].node()->version},
                                   controller::proposed_isr(proposal)});
    if (!notifies_) continue;
    if (untold_.empty())
      context.set_timer(context.now() + context.random().below(propagation_check_interval),
                        notify_token);
    untold_.insert(proposal.partition);
    changed_at_ = context.now();
  }
  return {token_, std::move(response)};
}

void IsrWriter::on_timer(Context& context, Client& client) {
  const Instant now = context.now();
  if (now <= changed_at_ + propagation_blackout && now <= told_at_ + longest_propagation_delay) {
    context.set_timer(now + propagation_check_interval, notify_token);
    return;
  }
  const std::vector<PartitionId> partitions(untold_.begin(), untold_.end());
  client.call(context,
              {{{ZkOperation::Kind::create_sequential, {Folder::isr_changes}, partitions}}},
              notify_token);
  untold_.clear();
  told_at_ = now;
}

}  // namespace highwater::zookeeper
