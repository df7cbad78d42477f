// MirrorCheckpointTask: translates the groups' offsets into checkpoints, and commits those on the
// target if it is told to.
#pragma once

#include <map>

#include "apps/mirror/group_survey.hpp"
#include "apps/mirror/offset_sync_store.hpp"

namespace highwater::mirror {

class CheckpointTask {
 public:
  CheckpointTask(const Turn& turn, std::vector<CopiedGroup> groups, bool is_established);

  void handle(Context& context, const Input& input);
  void run(const Turn& turn);
  void hang_up(Context& context);

 private:
  // By the source's partitions.
  using Checkpoints = boost::container::flat_map<PartitionId, MirrorRecord>;

  bool has_loaded_checkpoints(const Turn& turn);
  void read_syncs(const Turn& turn);
  void emit_checkpoints(const Turn& turn);
  void checkpoint(const Turn& turn, GroupId group, PartitionId partition, Offset upstream);
  void sync_group_offsets(const Turn& turn);
  void begin_commit(const Turn& turn, const CopiedGroup& group, const CommittedOffsets& present);
  bool await_commit(const Turn& turn);

  std::vector<CopiedGroup> groups_;
  std::optional<OwnReader> checkpoints_reader_;
  OwnReader syncs_reader_;
  bool is_established_;  // so it has read every sync there is
  OffsetSyncStore syncs_;
  std::map<GroupId, Checkpoints> checkpoints_;  // by the source's groups
  GroupSurvey source_;
  GroupSurvey target_;
  Schedule emissions_;
  Schedule group_syncs_;
  std::vector<GroupOffsetSynced> committing_;
};

}  // namespace highwater::mirror
