#include "kafka/replication/alter_partition_manager.hpp"

namespace highwater::broker {
namespace {

constexpr Duration alter_partition_backoff = 50ms;

}  // namespace

std::optional<AlterPartitionRequest> AlterPartitionManager::next_request(
    const ReplicaManager& replicas) {
  if (replicas.proposals().empty() || !in_flight_.empty() || backing_off_) return std::nullopt;
  for (const auto& [partition, proposal] : replicas.proposals()) in_flight_.push_back(proposal);
  return AlterPartitionRequest{replicas.setup().id, replicas.setup().epoch, in_flight_};
}

void AlterPartitionManager::handle_reply(Context& context, const std::optional<Message>& reply,
                                         ReplicaManager& replicas) {
  const std::vector<IsrProposal> sent = std::exchange(in_flight_, {});
  const auto* response = reply ? &std::get<AlterPartitionResponse>(*reply) : nullptr;
  if (response == nullptr || response->error != Error::none) {
    backing_off_ = true;
    context.set_timer(context.now() + alter_partition_backoff, token);
    return;
  }
  HW_ASSERT(response->partitions.size() == sent.size());
  for (std::size_t index = 0; index < sent.size(); ++index) {
    replicas.apply_isr_answer(context, sent[index], response->partitions[index]);
  }
}

}  // namespace highwater::broker
