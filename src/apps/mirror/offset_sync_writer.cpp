#include "apps/mirror/offset_sync_writer.hpp"

#include <algorithm>

namespace highwater::mirror {
namespace {

constexpr std::size_t most_outstanding_syncs = 10;

MirrorRecord further(MirrorRecord copy, std::int64_t records) {
  copy.upstream += records;
  copy.downstream += records;
  return copy;
}

}  // namespace

// PartitionState.update. Before KAFKA-12468 the lag is how far the two logs have drifted apart, so
// a healthy mirror writes one sync and no more.
bool OffsetSyncWriter::is_due(const Turn& turn, const PartitionState& state,
                              const MirrorRecord& copy) {
  if (!state.last_sync || copy.upstream - state.previous->upstream != 1 ||
      copy.downstream < state.previous->downstream)
    return true;
  const std::int64_t translated_step =
      turn.setup.rules.translates_cautiously ? 1 : copy.upstream - state.last_sync->upstream;
  return copy.downstream - (state.last_sync->downstream + translated_step) >=
         turn.settings().offset_lag_max;
}

// Kafka looks at each record. Within a run only the lag can make another sync due.
void OffsetSyncWriter::note(const Turn& turn, MirrorRecord first, std::int64_t count) {
  if (!turn.settings().emits_offset_syncs) return;
  PartitionState& state = partitions_[first.partition];
  for (std::int64_t index = 0; index < count;) {
    const MirrorRecord copy = further(first, index);
    if (is_due(turn, state, copy)) queue(state.last_sync.emplace(copy));
    fire_pending(turn);
    const std::int64_t since_sync = copy.downstream - state.last_sync->downstream;
    index = std::min(
        index + std::max<std::int64_t>(turn.settings().offset_lag_max + 1 - since_sync, 1), count);
    state.previous = further(first, index - 1);
  }
  state.is_previous_delayed = state.previous->downstream != state.last_sync->downstream;
}

void OffsetSyncWriter::flush(const Turn& turn) {
  for (auto& [id, state] : partitions_) {
    if (std::exchange(state.is_previous_delayed, false) && turn.setup.rules.flushes_offset_syncs)
      queue(*state.previous);
  }
  fire_pending(turn);
}

void OffsetSyncWriter::queue(const MirrorRecord& sync) {
  const auto older = std::ranges::find(pending_, sync.partition, &MirrorRecord::partition);
  (older != pending_.end() ? *older : pending_.emplace_back()) = sync;
}

void OffsetSyncWriter::fire_pending(const Turn& turn) {
  const OwnTopic& topic = turn.setup.offset_syncs;
  OwnWriter& writer = turn.writer_of(topic);
  auto next = pending_.begin();
  for (; next != pending_.end() &&
         std::cmp_less(writer.unanswered(topic), most_outstanding_syncs * task_count_);
       ++next)
    writer.append(topic, *next);
  pending_.erase(pending_.begin(), turn.setup.rules.queues_offset_syncs ? next : pending_.end());
}

}  // namespace highwater::mirror
