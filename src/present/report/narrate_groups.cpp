// Sentences about consumers and their groups.
#include <fmt/format.h>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {

bool is_shown(const cluster::Result& result, PartitionId partition) {
  const cluster::Layout& layout = *result.layout;
  if (layout.is_bookkeeping(partition)) return false;
  if (!layout.is_internal(partition)) return true;
  const auto holds = [&](const std::string& key) {
    const std::vector<PartitionId>& all =
        result.last_metadata_of(partition).find(layout.topic_of(partition))->partitions;
    return all[coordinator_partition_for(key, all.size())] == partition;
  };
  // Each cluster knows every transactional id, though most are never used there.
  const auto is_written = [&](const cluster::PartitionStatus& each) {
    return each.id == partition && each.high_watermark > Offset{};
  };
  if (layout.topic_of(partition) == layout.names(layout.site_of(partition))->transaction_topic)
    return std::ranges::any_of(layout.names()->transactional_ids, holds) &&
           (layout.sites().size() == 1 ||
            std::ranges::any_of(result.status.partitions, is_written));
  return std::ranges::any_of(result.status.groups, [&](const cluster::GroupStatus& group) {
    return layout.site_of(group.id) == layout.site_of(partition) &&
           holds(layout.names()->of(group.id));
  });
}

std::string_view name_of(audit::Episode::Kind kind) {
  return kind == audit::Episode::Kind::skipped ? "skipped" : "reprocessed";
}

std::string Narrator::tell_event(NodeId node, const GroupEvent& event) const {
  using enum GroupEvent::Kind;
  const std::string group = "group " + printable(layout().name_of(event.group));
  const std::string who = printable(layout().name_of(event.member.value_or(node)));
  switch (event.kind) {
    case member_left: return fmt::format("{} leaves {}", who, group);
    case session_expired:
      return fmt::format("{} is removed from {}: no heartbeat within its session timeout", who,
                         group);
    case rebalance_timeout:
      return fmt::format(
          "{} is removed from {}: it has held up a rebalance for max.poll.interval.ms", who, group);
    case static_member_returned:
      return fmt::format("{} is back in {} as a static member, with no rebalance", who, group);
    case poll_timeout:
      return fmt::format("{} has not polled for max.poll.interval.ms, and gives up its place", who);
    case coordinator_loaded: break;
  }
  return fmt::format("{} is now the coordinator of {}", who, group);
}

std::string Narrator::tell_generation(const audit::GenerationBegan& began) const {
  std::vector<std::string> names;
  names.reserve(began.members.size());
  for (const NodeId member : began.members) names.push_back(printable(layout().name_of(member)));
  std::ranges::sort(names);
  return fmt::format("group {} begins generation {} with {}",
                     printable(layout().name_of(began.group)), raw(began.generation),
                     names.empty() ? "no members" : enumerated(names));
}

std::string Narrator::tell_move(NodeId node, const PositionMoved& moved) const {
  using enum PositionMoved::Cause;
  const std::string who = printable(layout().name_of(node));
  const std::string partition = layout().name_of(moved.partition);
  if (is_real(node))
    return fmt::format("{} fetches {} from offset {}", who, partition, moved.to.value);
  if (layout().node(node).kind == cluster::NodeKind::mirror && !moved.from) {
    return fmt::format(
        fmt::runtime(moved.cause == committed
                         ? "{} takes up {} at offset {}, after its stored position"
                         : "{} has no stored position for {}, and starts at offset {}"),
        who, partition, moved.to.value);
  }
  if (moved.cause == committed)
    return fmt::format("{} takes up {} at the committed offset {}", who, partition, moved.to.value);
  if (moved.cause == first_position) {
    return fmt::format("{} has no committed offset for {}, so auto.offset.reset starts it at {}",
                       who, partition, moved.to.value);
  }
  return fmt::format("{} {} on {}, and moves from offset {} to {}", who,
                     moved.cause == truncation ? "detects truncation" : "is out of range",
                     partition, moved.from.value_or(Offset{}).value, moved.to.value);
}

std::string Narrator::tell(const audit::Episode& episode) const {
  const std::string who = episode.group ? "Group " + layout().name_of(*episode.group)
                                        : layout().name_of(episode.consumer);
  return fmt::format(
      "{} {}{} {} of {}{}, from offset {}.", printable(who),
      episode.kind == audit::Episode::Kind::skipped ? "never " : "", reading_by(episode.consumer),
      counted(episode.count, "record"), layout().name_of(episode.partition),
      episode.kind == audit::Episode::Kind::skipped ? "" : " again", episode.offset.value);
}

std::string Narrator::tell(const audit::Moment& moment, const audit::Episode& episode) const {
  const std::string who = printable(layout().name_of(moment.node));
  if (std::holds_alternative<audit::Detected>(moment.what)) return tell(episode);
  if (const auto* stored = std::get_if<audit::OffsetStored>(&moment.what)) {
    return fmt::format("{} stores the group's commit of offset {}", who, stored->offset.value);
  }
  if (const auto* consumed = audit::fact_in<RecordsConsumed>(moment))
    return fmt::format("{} {} offset {}", who, reading_by(moment.node),
                       consumed->base_offset.value);
  return tell(moment);
}

}  // namespace highwater::report
