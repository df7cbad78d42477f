#include "kafka/broker/replica_fetcher_manager.hpp"

#include <algorithm>

namespace highwater::broker {

void ReplicaFetcherManager::stop_following(const Partition& partition) {
  const replication::Follower* follower = partition.as_follower();
  if (follower != nullptr && follower->leader) remove(*follower->leader, partition.id);
}

void ReplicaFetcherManager::resume(Context& context, ReplicaManager& replicas) {
  for (ReplicaFetcher& fetcher : fetchers_) fetcher.resume(context, replicas);
}

void ReplicaFetcherManager::stop(Context& context) {
  for (ReplicaFetcher& fetcher : fetchers_) fetcher.stop(context);
}

bool ReplicaFetcherManager::waits_for_disk(PartitionId id) const {
  return std::ranges::any_of(fetchers_, [id](const auto& each) { return each.waits_for_disk(id); });
}

ReplicaFetcher& ReplicaFetcherManager::fetcher_for(BrokerId leader, PartitionId id) {
  const auto [entry, is_new] = indices_.try_emplace({leader, raw(id) % threads_per_leader_},
                                                    static_cast<std::uint32_t>(fetchers_.size()));
  if (is_new) fetchers_.emplace_back(leader, entry->second);
  return fetchers_[entry->second];
}

}  // namespace highwater::broker
