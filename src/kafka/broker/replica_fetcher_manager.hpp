#pragma once

#include <boost/container/flat_map.hpp>
#include <vector>

#include "kafka/broker/replica_fetcher.hpp"

namespace highwater::broker {

// A broker's fetcher threads: num.replica.fetchers for each leader that it follows.
class ReplicaFetcherManager {
 public:
  explicit ReplicaFetcherManager(const ServerSettings& settings)
      : threads_per_leader_(static_cast<std::uint32_t>(settings.replica_fetchers)) {}

  // resume() must follow these three.
  void add(BrokerId leader, PartitionId id, const FetchState& state) {
    fetcher_for(leader, id).add(id, state);
  }
  void remove(BrokerId leader, PartitionId id) { fetcher_for(leader, id).remove(id); }
  void stop_following(const Partition& partition);
  void resume(Context& context, ReplicaManager& replicas);

  // For inputs whose owner is Owner::replica_fetcher.
  void handle(Context& context, const Input& input, ReplicaManager& replicas) {
    fetchers_[input.tag.index].handle(context, input, replicas);
  }
  void stop(Context& context);

  [[nodiscard]] bool waits_for_disk(PartitionId id) const;

 private:
  ReplicaFetcher& fetcher_for(BrokerId leader, PartitionId id);

  std::uint32_t threads_per_leader_;
  std::vector<ReplicaFetcher> fetchers_;
  boost::container::flat_map<std::pair<BrokerId, std::uint32_t>, std::uint32_t> indices_;
};

}  // namespace highwater::broker
