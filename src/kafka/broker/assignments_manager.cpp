#include "kafka/broker/assignments_manager.hpp"

#include "kafka/runtime/backoff.hpp"

namespace highwater::broker {
namespace {

constexpr Backoff assignment_backoff{100ms, 10s};

std::vector<PartitionId> misplaced(const ReplicaManager& replicas) {
  const BrokerSetup& own = replicas.setup();
  std::vector<PartitionId> ids;
  for (const Partition& partition : replicas.partitions()) {
    const PartitionState* state = replicas.metadata().find(partition.id);
    if (state != nullptr && !partition.is_removed() && state->directory_of(own.id) != own.directory)
      ids.push_back(partition.id);
  }
  return ids;
}

}  // namespace

void AssignmentsManager::check(Context& context, const ReplicaManager& replicas) {
  if (replicas.setup().directory == DirectoryId{}) return;  // it has never had another
  if (!busy_ && !misplaced(replicas).empty()) schedule(context);
}

void AssignmentsManager::schedule(Context& context) {
  busy_ = true;
  context.set_timer(context.now() + assignment_backoff.after(failures_, context.random()), token);
}

// The epoch is the one in the metadata, which may still be that of the previous process.
std::optional<AssignReplicasToDirsRequest> AssignmentsManager::on_timer(
    const ReplicaManager& replicas) {
  const BrokerSetup& own = replicas.setup();
  const BrokerRegistration* registration = replicas.metadata().find(own.id);
  AssignReplicasToDirsRequest request{own.id, registration ? registration->epoch : no_broker_epoch,
                                      own.directory, misplaced(replicas)};
  busy_ = !request.partitions.empty();
  return busy_ ? std::optional{std::move(request)} : std::nullopt;
}

void AssignmentsManager::handle_reply(Context& context, const std::optional<Message>& reply) {
  if (reply && std::get<AssignReplicasToDirsResponse>(*reply).error == Error::none) {
    busy_ = false;
    failures_ = 0;
  } else {
    ++failures_;
    schedule(context);
  }
}

}  // namespace highwater::broker
