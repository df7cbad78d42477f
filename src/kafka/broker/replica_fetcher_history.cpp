// From KIP-101 (0.11) until 2.8 a follower asked where its last epoch ends, and truncated, before
// it fetched: AbstractFetcherThread.maybeTruncate.
#include "kafka/broker/replica_fetcher.hpp"
#include "kafka/replication/history/follower.hpp"

namespace highwater::broker {

bool ReplicaFetcher::ask_for_epoch_ends(Context& context, ReplicaManager& replicas) {
  epoch_question_.partitions.clear();
  for (auto& [id, followed] : followed_) {
    if (!followed.truncating || !followed.is_ready(context.now())) continue;
    const log::Log& log = replicas.find(id)->log;
    std::optional<LeaderEpoch> last = log.latest_epoch();
    if (!last && replication::history::asks_without_epoch(log)) last = replication::undefined_epoch;
    followed.truncating = last.has_value();
    if (last) epoch_question_.partitions.push_back({id, followed.epoch, *last});
  }
  if (epoch_question_.partitions.empty()) return false;
  send(context, replicas, epoch_question_);
  return true;
}

void ReplicaFetcher::apply_epoch_ends(Context& context,
                                      const OffsetsForLeaderEpochResponse& response,
                                      ReplicaManager& replicas) {
  for (std::size_t index = 0; index < response.partitions.size(); ++index) {
    const auto& [id, error, end] = response.partitions[index];
    if (!follows(id, epoch_question_.partitions[index].current_leader_epoch)) continue;
    stale_.push_back(id);
    Partition& partition = *replicas.find(id);
    if (error != Error::none) {
      apply_error(context, id, error, replicas);
    } else if (end) {
      followed_.at(id).truncating =
          !replication::history::truncate_to_epoch_end(context, replicas.setup(), partition, *end);
    } else {
      truncate_to_high_watermark(context, partition);
      followed_.at(id).truncating = false;
    }
  }
}

}  // namespace highwater::broker
