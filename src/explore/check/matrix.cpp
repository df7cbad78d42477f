#include "explore/check/matrix.hpp"

#include <algorithm>
#include <map>

#include "kafka/protocol/names.hpp"
#include "scenario/settings.hpp"

namespace highwater::check {
namespace {

void add_partition(Row& row, std::int32_t index, const Examination& examination) {
  for (const HazardInfo& hazard : all_hazards) {
    const Harm& harm = examination[hazard.value].partition;
    Harm& worst = row.harms[hazard.value];
    if (harm.outcome > worst.outcome) row.partitions[hazard.value].clear();
    worst.take_worse(harm);
    if (harm.outcome == worst.outcome && harm.outcome != Outcome::ok)
      row.partitions[hazard.value].insert(index);
  }
}

// None if there are too few brokers to create that topic.
std::optional<scenario::PartitionName> home_of(const scenario::Scenario& scenario,
                                               std::string_view group) {
  const auto offsets =
      std::ranges::find(scenario.topics, offsets_topic_name, &scenario::Topic::name);
  if (offsets == scenario.topics.end()) return std::nullopt;
  const std::size_t index =
      coordinator_partition_for(group, static_cast<std::size_t>(offsets->partition_count()));
  return scenario::PartitionName{offsets->name, static_cast<std::int32_t>(index)};
}

void add_member(Row& row, const scenario::Consumer& member,
                const std::optional<scenario::PartitionName>& home, const Examined& examined) {
  const std::vector<std::string>& topics = examined.members.topics;
  const auto read = std::ranges::find_first_of(topics, member.topics);
  const bool is_home = home && contains(examined.members.partitions, *home);
  for (const HazardInfo& hazard : all_hazards) {
    const Effects& effects = (*examined.examination)[hazard.value];
    const auto take = [&](Harm harm, const std::string& topic) {
      harm.topic = topic;
      row.harms[hazard.value].take_worse(harm);
    };
    if (!home && !is_risk(hazard.value)) take({Outcome::unavailable}, "");
    if (is_home) take(effects.partition, home->topic);
    for (const auto& [skipper, harm] : effects.skipping) {
      if (read != topics.end() && behave_alike(skipper, member)) take(harm, *read);
    }
  }
}

std::vector<Row> rows_in(std::map<std::string, Row> by_name) {
  std::vector<Row> rows;
  rows.reserve(by_name.size());
  for (auto& [name, row] : by_name) rows.emplace_back(std::move(row)).name = name;
  return rows;
}

}  // namespace

Matrix matrix_of(const scenario::Scenario& scenario, std::span<const Examined> classes) {
  Matrix matrix{.quorums = {{"quorum"}}};
  std::map<std::string, Row> topics;
  std::map<std::string, Row> groups;
  for (const Examined& each : classes) {
    for (const auto& [topic, index] : each.members.partitions)
      add_partition(topics[topic], index, *each.examination);
    for (const HazardInfo& hazard : all_hazards)
      matrix.quorums.front().harms[hazard.value].take_worse(
          (*each.examination)[hazard.value].quorum);
    for (const scenario::Consumer& member : scenario.consumers) {
      if (const auto group = group_of(member))
        add_member(groups[std::string{*group}], member, home_of(scenario, *group), each);
    }
  }
  matrix.topics = rows_in(std::move(topics));
  matrix.groups = rows_in(std::move(groups));
  return matrix;
}

std::vector<const Row*> Matrix::rows() const {
  std::vector<const Row*> all;
  for (const auto* list : {&topics, &groups, &quorums}) {
    for (const Row& row : *list) all.push_back(&row);
  }
  return all;
}

bool Matrix::passes(const Gate& gate) const {
  return std::ranges::none_of(rows(), [&](const Row* row) {
    return std::ranges::any_of(all_hazards, [&](const HazardInfo& hazard) {
      return gate.fails(hazard.value, row->name, row->harms[hazard.value]);
    });
  });
}

}  // namespace highwater::check
