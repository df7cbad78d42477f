// Each partition: the controller's decisions, its replicas' logs, and its readers.
#include <array>
#include <map>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/viewer/parts.hpp"

namespace highwater::viewer {
namespace {

using replay::Logs;

Json runs_json(const replay::EpochRuns& runs) {
  return json_array(runs, [](const replay::EpochRun& run) {
    return Json::array({run.start.value, raw(run.epoch)});
  });
}

Json decision_json(const Logs::Decision& decision) {
  const PartitionState& state = *decision.state;
  const std::string text =
      decision.before ? report::tell_change(
                            {decision.before, {.state = decision.state, .reason = decision.reason}})
                      : "";
  const bool is_deleted = decision.reason.trigger == ChangeReason::Trigger::deleted;
  return {{"topic", raw(is_deleted ? decision.before->uuid : state.uuid)},
          {"deleted", is_deleted},
          {"replicas", json_of(state.replicas)},
          {"leader", json_of(state.leader)},
          {"epoch", raw(state.leader_epoch)},
          {"isr", json_of(state.isr)},
          {"elr", json_of(state.elr)},
          {"minIsr", decision.min_isr},
          {"text", text}};
}

Json progress_json(const Logs::Progress& progress) {
  const replay::Extent& extent = progress.extent;
  Json json = Json::array({extent.start.value, extent.end.value, extent.high_watermark.value,
                           extent.flushed.value, progress.acknowledged.value});
  if (extent.last_stable) json.push_back(extent.last_stable->value);
  return json;
}

Json until_json(Instant until) {
  return until == never ? Json{} : time_json(until);
}

Json patches_json(const std::vector<replay::Patch>& patches, NodeId broker) {
  static constexpr auto kinds = std::to_array<std::string_view>(
      {"open", "aborted", "tombstone", "commit", "abort", "removed"});
  Json json = Json::array();
  for (const replay::Patch& patch : patches) {
    if (patch.broker != broker || patch.since == patch.until) continue;
    json.push_back({kinds.at(raw(patch.kind)), patch.from.value, patch.to.value,
                    time_json(patch.since), until_json(patch.until)});
  }
  return json;
}

Json belief_json(const std::optional<replay::Belief>& belief) {
  if (!belief) return {};
  return {{"leader", json_of(belief->leader)},
          {"epoch", raw(belief->epoch)},
          {"isr", json_of(belief->isr)}};
}

Json files_json(replay::Files files) {
  if (files == replay::Files::usual) return {};
  return files == replay::Files::offline ? "offline" : "leftover";
}

Json cut_json(Instant at, const LogCut& cut) {
  replay::EpochRuns runs;
  std::int64_t records = 0;
  std::int64_t markers = 0;
  for (const Batch& batch : *cut.removed) {
    replay::extend(runs, batch);
    if (!batch.is_hole) (batch.is_marker() ? markers : records) += batch.records.count;
  }
  return {{"at", time_json(at)},
          {"from", cut.removed->front().base_offset.value},
          {"to", cut.removed->back().end_offset().value},
          {"records", records},
          {"markers", markers},
          {"runs", runs_json(runs)},
          {"topic", raw(cut.topic)},
          {"cause", report::name_of(cut.cause)}};
}

using Cuts = std::map<std::pair<PartitionId, NodeId>, Json::array_t>;

Cuts cuts_of(const cluster::Result& result, std::size_t most) {
  Cuts cuts;
  for (const cluster::Happening& happening : result.happenings) {
    const auto* cut = audit::fact_in<LogCut>(happening.moment);
    if (cut == nullptr || cut->removed->empty()) continue;
    Json::array_t& of_replica = cuts[{cut->partition, happening.moment.node}];
    if (of_replica.size() < most) of_replica.push_back(cut_json(happening.moment.at, *cut));
  }
  return cuts;
}

// Most lost records were both acknowledged and committed, so the larger count stands for all.
std::map<PartitionId, std::int64_t> losses_of(const cluster::Result& result) {
  std::map<std::pair<PartitionId, FindingKind>, std::int64_t> by_kind;
  std::map<PartitionId, std::int64_t> lost;
  for (const audit::Finding& finding : result.findings) {
    if (!is_loss(finding) || !finding.partition) continue;
    const std::int64_t sum = by_kind[{*finding.partition, finding.kind}] += finding.count;
    lost[*finding.partition] = std::max(lost[*finding.partition], sum);
  }
  return lost;
}

}  // namespace

Json partitions_json(const cluster::Result& result, const Logs& logs, std::size_t most) {
  const cluster::Layout& layout = *result.layout;
  Cuts cuts = cuts_of(result, most);
  std::map<PartitionId, std::int64_t> lost = losses_of(result);
  const replay::Patches::Partition unpatched;
  Json partitions = Json::array();
  for (const PartitionId id : layout.partitions()) {
    const auto followed = logs.partitions.find(id);
    if (followed == logs.partitions.end()) continue;
    const auto patched = logs.patches.partitions.find(id);
    const replay::Patches::Partition& patches =
        patched != logs.patches.partitions.end() ? patched->second : unpatched;
    const auto replica_json = [&](const std::pair<const NodeId, Logs::Replica>& entry) {
      const std::size_t track = entry.second.track;
      return Json{{"node", raw(entry.first)},
                  {"progress", track_json(logs.progress[track], progress_json)},
                  {"beliefs", track_json(logs.beliefs[track], belief_json)},
                  {"runs", track_json(logs.epochs[track], runs_json)},
                  {"files", track_json(logs.files[track], files_json)},
                  {"patches", patches_json(patches.all, entry.first)},
                  {"cuts", std::move(cuts[{id, entry.first}])}};
    };
    const auto reader_json = [&](const std::pair<const Logs::Reader, std::size_t>& entry) {
      return Json{
          {"name", std::visit([&](auto who) { return layout.name_of(who); }, entry.first.who)},
          {"committed", entry.first.committed},
          {"positions", track_json(logs.positions[entry.second],
                                   [](std::optional<Offset> at) { return json_of(at); })}};
    };
    const Logs::Partition& partition = followed->second;
    partitions.push_back({{"id", raw(id)},
                          {"name", layout.name_of(id)},
                          {"cluster", raw(layout.site_of(id))},
                          {"lost", lost[id]},
                          {"patchesUntil", until_json(patches.known_until)},
                          {"decisions", track_json(logs.decisions[partition.track], decision_json)},
                          {"replicas", json_array(partition.replicas, replica_json)},
                          {"readers", json_array(partition.readers, reader_json)}});
  }
  return partitions;
}

}  // namespace highwater::viewer
