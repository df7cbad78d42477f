#include <fmt/format.h>
#include <fmt/ranges.h>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/report/text.hpp"

namespace highwater::report {
namespace {

// The tool lists inherited settings too, and with KIP-966 the cluster always has a min ISR.
std::string described_configs(const Topic& topic, const MetadataImage& metadata) {
  std::vector<std::string> configs;
  const auto& inherited = metadata.config_of(std::nullopt).overrides.min_insync_replicas;
  if (inherited && !topic.config.overrides.min_insync_replicas)
    configs.push_back(fmt::format("min.insync.replicas={}", *inherited));
  for (const auto& [key, value] : topic.config.entries)
    configs.push_back(printable(fmt::format("{}={}", key, value)));
  return fmt::format("{}", fmt::join(configs, ","));
}

const std::string& name_on(const cluster::Layout& layout, std::optional<SiteId> site, TopicId id) {
  return site ? layout.names(*site)->of(id).name : layout.name_of(id);
}

std::string name_on(const cluster::Layout& layout, std::optional<SiteId> site, GroupId id) {
  return printable(site ? layout.names(*site)->of(id) : layout.name_of(id));
}

// Asked for one cluster's topics, the tool shows MirrorMaker's own too.
bool is_described(const cluster::Result& result, std::optional<SiteId> site, PartitionId id) {
  if (!site) return is_shown(result, id);
  return result.layout->site_of(id) == site &&
         (result.layout->is_bookkeeping(id) || is_shown(result, id));
}

using OffsetRow = std::array<std::string, 9>;

// A consumer has no address here, so its name stands for its host too.
std::array<std::string, 3> member_columns(const cluster::Layout& layout, const MemberId& id) {
  const std::string name = printable(layout.name_of(id.client));
  return {fmt::format("{}-{:08x}", name, id.uuid >> 32U), "/" + name, name};
}

// LOG-END-OFFSET is really the high watermark.
std::vector<OffsetRow> offset_rows(const cluster::Layout& layout,
                                   const cluster::ClusterStatus& status,
                                   const cluster::GroupStatus& group, std::optional<SiteId> site) {
  const auto row = [&](std::array<std::string, 5> place,
                       const audit::GroupBook::Member* member) -> OffsetRow {
    auto [id, host, client] = member != nullptr ? member_columns(layout, member->id)
                                                : std::array<std::string, 3>{"-", "-", "-"};
    return {name_on(layout, site, group.id),
            place[0],
            place[1],
            place[2],
            place[3],
            place[4],
            id,
            host,
            client};
  };
  const auto text = [](bool known, std::int64_t number) {
    return known ? std::to_string(number) : "-";
  };
  std::vector<OffsetRow> rows;
  const auto& members = group.book.members;
  for (const cluster::PartitionStatus& partition : status.partitions) {
    const auto owner = std::ranges::find_if(
        members, [&](const auto& each) { return each.assignment.contains(partition.id); });
    const auto committed = group.book.offsets.find(partition.id);
    const bool has_offset = committed != group.book.offsets.end();
    if (owner == members.end() && !has_offset) continue;
    const Offset offset = has_offset ? committed->second.offset : Offset{};
    const Offset end = partition.high_watermark.value_or(Offset{});
    const bool has_end = partition.high_watermark.has_value();
    const PartitionState& state = *partition.state;
    rows.push_back(row({name_on(layout, site, state.topic), std::to_string(state.index),
                        text(has_offset, offset.value), text(has_end, end.value),
                        text(has_offset && has_end, end - offset)},
                       owner != members.end() ? &*owner : nullptr));
  }
  for (const audit::GroupBook::Member& member : members) {
    if (member.assignment.empty()) rows.push_back(row({"-", "-", "-", "-", "-"}, &member));
  }
  return rows;
}

// ConsumerGroupCommand.printOffsetFormat
std::string offsets_table(std::vector<OffsetRow> rows) {
  if (rows.empty()) return "";
  std::array<std::size_t, 9> widths{15, 15, 10, 15, 15, 15, 15, 15, 0};
  for (const OffsetRow& row : rows) {
    for (const std::size_t column : {0, 1, 6, 7})
      widths.at(column) = std::max(widths.at(column), row.at(column).size());
  }
  rows.insert(rows.begin(), {"GROUP", "TOPIC", "PARTITION", "CURRENT-OFFSET", "LOG-END-OFFSET",
                             "LAG", "CONSUMER-ID", "HOST", "CLIENT-ID"});
  std::string text;
  for (const OffsetRow& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      text += fmt::format("{:<{}}{}", row.at(column), widths.at(column),
                          column + 1 < row.size() ? ' ' : '\n');
  }
  return text;
}

std::string group_notice(const std::string& name, std::optional<group::State> state) {
  if (!state)
    return fmt::format("Consumer group '{}' has no coordinator. This is what was last committed.\n",
                       name);
  if (state == group::State::empty)
    return fmt::format("Consumer group '{}' has no active members.\n", name);
  return state == group::State::stable
             ? ""
             : fmt::format("Warning: Consumer group '{}' is rebalancing.\n", name);
}

}  // namespace

std::string describe_groups(const cluster::Result& result, const cluster::ClusterStatus& status,
                            std::optional<SiteId> site) {
  std::string text;
  for (const cluster::GroupStatus& group : status.groups) {
    if (site && result.layout->site_of(group.id) != site) continue;
    text += group_notice(name_on(*result.layout, site, group.id), group.state);
    text += offsets_table(offset_rows(*result.layout, status, group, site));
  }
  return text;
}

std::string describe_topics(const cluster::Result& result, const cluster::ClusterStatus& status,
                            std::optional<SiteId> site) {
  std::string text;
  std::optional<TopicId> headed;
  for (const cluster::PartitionStatus& partition : status.partitions) {
    if (!is_described(result, site, partition.id)) continue;
    const PartitionState& state = *partition.state;
    const MetadataImage& metadata =
        *status.sites[raw(result.layout->site_of(partition.id))].metadata;
    const Topic& topic = *metadata.find(state.topic);
    const std::string& name = name_on(*result.layout, site, state.topic);
    if (std::exchange(headed, state.topic) != state.topic) {
      text +=
          fmt::format("Topic: {}\tPartitionCount: {}\tReplicationFactor: {}\tConfigs: {}\n", name,
                      topic.partitions.size(), state.replicas.size() - state.adding.size(),
                      described_configs(topic, metadata));
    }
    const std::string moving = state.is_reassigning()
                                   ? fmt::format("\tAdding Replicas: {}\tRemoving Replicas: {}",
                                                 list_text(state.adding), list_text(state.removing))
                                   : "";
    text += fmt::format(
        "\tTopic: {}\tPartition: {}\tLeader: {}\tReplicas: {}\tIsr: {}{}\tElr: {}\tLastKnownElr: "
        "{}\n",
        name, state.index, leader_text(state.leader), list_text(state.replicas),
        list_text(state.isr), moving, list_text(state.elr), list_text(state.last_known_elr));
  }
  return text;
}

}  // namespace highwater::report
