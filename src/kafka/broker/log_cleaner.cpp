#include "kafka/broker/log_cleaner.hpp"

#include <algorithm>

#include "kafka/log/cleaner.hpp"

namespace highwater::broker {

namespace {

bool has_dirty_segment(const Partition& partition) {
  const log::Log& log = partition.log;
  return log.settings().compaction.compacts && !partition.is_offline() && !partition.is_removed() &&
         std::max(log.stored().first_dirty, log.start_offset()) < log.active_segment_base();
}

// Kafka forgets a tombstone or a marker that a replica has yet to see. That replica then keeps what
// it was to undo, for good.
Offset may_forget_below(const Partition& partition, const ReplicaManager& replicas) {
  if (!replicas.setup().rules.has(Fix::deleted_key_returns)) return Offset{unlimited};
  const PartitionState* state = replicas.metadata().find(partition.id);
  const replication::Follower* follower = partition.as_follower();
  const bool is_everywhere = partition.leads() ? !partition.as_leader()->is_under_replicated()
                                               : follower != nullptr && follower->all_in_sync;
  return is_everywhere && state != nullptr && state->isr.size() == state->replicas.size()
             ? partition.log.high_watermark()
             : Offset{};
}

}  // namespace

void LogCleaner::review(Context& context, const ReplicaManager& replicas) {
  if (backoff_.is_set() || !replicas.settings().cleans_logs ||
      std::ranges::none_of(replicas.partitions(), has_dirty_segment))
    return;
  const Duration period = std::max<Duration>(replicas.settings().cleaner_backoff, 10ms);
  backoff_.set(context, context.now() + period - (context.now() - time_zero) % period,
               tag(Owner::log_cleaner, Kind::backoff));
}

// A pass takes no time here, so the order of the logs does not matter.
void LogCleaner::handle(Context& context, const Input& input, ReplicaManager& replicas) {
  if (Kind{input.tag.kind} == Kind::backoff && backoff_.rings(context, input.tag)) {
    for (Partition& partition : replicas.partitions()) {
      if (!has_dirty_segment(partition)) continue;
      const log::DirtyRange range = dirty_range(partition.log, context.now());
      if (range.is_worth_cleaning(partition.log.settings().compaction))
        context.observe(partition.log.clean(context, partition.id, range.end,
                                            may_forget_below(partition, replicas)));
    }
  }
  review(context, replicas);
}

}  // namespace highwater::broker
