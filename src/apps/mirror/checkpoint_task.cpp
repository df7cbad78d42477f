#include "apps/mirror/checkpoint_task.hpp"

#include <algorithm>

namespace highwater::mirror {
namespace {

// None for a topic that it has a checkpoint of, and copies no more.
std::optional<PartitionId> remote_partition(const Turn& turn, PartitionId source) {
  const Names& names = turn.context.names();
  const auto [topic, index] = names.places[raw(source)];
  const auto copied = std::ranges::find(turn.setup.topics, topic, &CopiedTopic::source);
  if (copied == turn.setup.topics.end()) return std::nullopt;
  return names.of(copied->remote).partitions[static_cast<std::size_t>(index)];
}

}  // namespace

CheckpointTask::CheckpointTask(const Turn& turn, std::vector<CopiedGroup> groups,
                               bool is_established)
    : groups_(std::move(groups)),
      syncs_reader_(turn.setup, turn.setup.offset_syncs, Role::syncs_reader),
      is_established_(is_established),
      source_(turn.setup.source, Role::source_offsets),
      target_(turn.setup.target, Role::target_offsets),
      emissions_(turn.context, turn.settings().every.emit_checkpoints, is_established),
      group_syncs_(turn.context, turn.settings().every.sync_group_offsets, is_established) {
  if (!is_established && turn.setup.rules.reloads_checkpoints)
    checkpoints_reader_.emplace(turn.setup, turn.setup.checkpoints, Role::checkpoints_reader);
}

void CheckpointTask::handle(Context& context, const Input& input) {
  if (checkpoints_reader_) checkpoints_reader_->handle(context, input);
  syncs_reader_.handle(context, input);
  source_.admin().handle(context, input);
  target_.admin().handle(context, input);
}

void CheckpointTask::hang_up(Context& context) {
  if (checkpoints_reader_) checkpoints_reader_->hang_up(context);
  syncs_reader_.hang_up(context);
  source_.admin().hang_up(context);
  target_.admin().hang_up(context);
}

// A task that starts while the cluster with its syncs is away never gets this far.
void CheckpointTask::run(const Turn& turn) {
  if (!has_loaded_checkpoints(turn)) return;
  read_syncs(turn);
  if (!is_established_ && !syncs_reader_.has_read_to_end()) return;
  emit_checkpoints(turn);
  sync_group_offsets(turn);
}

bool CheckpointTask::has_loaded_checkpoints(const Turn& turn) {
  if (!checkpoints_reader_) return true;
  for (const MirrorRecord& record : checkpoints_reader_->read(turn.context))
    checkpoints_[record.group][record.partition] = record;
  if (!checkpoints_reader_->has_read_to_end()) return false;
  checkpoints_reader_->hang_up(turn.context);
  checkpoints_reader_.reset();
  return true;
}

// A task that knows nothing of its earlier checkpoints keeps only the last of the old syncs, or it
// could take a group backwards.
void CheckpointTask::read_syncs(const Turn& turn) {
  const Rules& rules = turn.setup.rules;
  const bool keeps_older =
      rules.keeps_older_syncs &&
      (rules.reloads_checkpoints || is_established_ || syncs_reader_.has_read_to_end());
  for (const MirrorRecord& sync : syncs_reader_.read(turn.context)) syncs_.add(sync, keeps_older);
}

void CheckpointTask::emit_checkpoints(const Turn& turn) {
  do {
    while (const std::optional<GroupSurvey::Answer> answer = source_.next(turn)) {
      for (const auto& [partition, committed] : answer->offsets.value_or(CommittedOffsets{}))
        checkpoint(turn, answer->group.source, partition, committed.offset);
    }
    if (!source_.is_over() || !emissions_.is_due(turn.context, turn.clock)) return;
    source_.begin(groups_);
  } while (!source_.is_over());
}

// A checkpoint moves back only if the group has: checkpointIsMoreRecent, which came with the older
// syncs that could move it back by themselves.
void CheckpointTask::checkpoint(const Turn& turn, GroupId group, PartitionId partition,
                                Offset upstream) {
  const Rules& rules = turn.setup.rules;
  const std::optional<Offset> downstream = syncs_.translate(rules, partition, upstream);
  if (!downstream || (downstream == Offset{} && !rules.checkpoints_offset_zero)) return;
  const MirrorRecord record{partition, upstream, *downstream, group};
  const auto [last, is_first] = checkpoints_[group].try_emplace(partition, record);
  if (!is_first && rules.keeps_older_syncs && upstream >= last->second.upstream &&
      *downstream <= last->second.downstream)
    return;
  last->second = record;
  turn.target_writer.append(turn.setup.checkpoints, record);
}

void CheckpointTask::sync_group_offsets(const Turn& turn) {
  while (await_commit(turn)) {
    if (target_.is_over()) {
      if (!group_syncs_.is_due(turn.context, turn.clock)) return;
      target_.begin(groups_);
    }
    const std::optional<GroupSurvey::Answer> answer = target_.next(turn);
    if (!answer) return;
    if (answer->offsets) begin_commit(turn, answer->group, *answer->offsets);
  }
}

// Only forwards. The coordinator refuses it while the group has members.
void CheckpointTask::begin_commit(const Turn& turn, const CopiedGroup& group,
                                  const CommittedOffsets& present) {
  OffsetCommitRequest request{{.group = group.target}};
  for (const auto& [source, checkpoint] : checkpoints_[group.source]) {
    const std::optional<PartitionId> remote = remote_partition(turn, source);
    const auto known = remote ? present.find(*remote) : present.end();
    if (!remote || (known != present.end() && known->second.offset >= checkpoint.downstream))
      continue;
    request.partitions[*remote] = {checkpoint.downstream};
    committing_.push_back(
        {group.target, source, checkpoint.upstream, *remote, checkpoint.downstream});
  }
  if (!committing_.empty())
    target_.admin().client.call(turn.context, std::move(request), group.target);
}

bool CheckpointTask::await_commit(const Turn& turn) {
  if (committing_.empty()) return true;
  Context here = turn.context.on(target_.admin().lane);
  const auto result = target_.admin().client.await(here);
  if (!result) return false;
  if (result->response && error_in(*result->response) == Error::none) {
    for (const GroupOffsetSynced& synced : committing_) here.observe(synced);
  }
  committing_.clear();
  return true;
}

}  // namespace highwater::mirror
