#include "explore/check/matrix.hpp"

#include <algorithm>
#include <map>

#include "explore/fuzz/stand_ins.hpp"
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
                                               std::string_view topic, std::string_view id) {
  const auto home = std::ranges::find(scenario.topics, topic, &scenario::Topic::name);
  if (home == scenario.topics.end()) return std::nullopt;
  const std::size_t index =
      coordinator_partition_for(id, static_cast<std::size_t>(home->partition_count()));
  return scenario::PartitionName{home->name, static_cast<std::int32_t>(index)};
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

// Without its coordinator it writes nothing, and a commit that the coordinator forgets is undone.
void add_transactions(Row& row, const std::optional<scenario::PartitionName>& home,
                      const Examined& examined) {
  if (home && !contains(examined.members.partitions, *home)) return;
  for (const HazardInfo& hazard : all_hazards) {
    if (!home && is_risk(hazard.value)) continue;
    Harm harm = home ? (*examined.examination)[hazard.value].partition : Harm{Outcome::unavailable};
    if (harm.outcome <= row.harms[hazard.value].outcome) continue;
    harm.topic = transaction_topic_name;
    row.harms[hazard.value] = harm;
    row.partitions[hazard.value].clear();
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
        add_member(groups[std::string{*group}], member,
                   home_of(scenario, offsets_topic_name, *group), each);
    }
  }
  for (const scenario::Producer& writer : explore::writers_in(scenario)) {
    const auto id = transactional_id_of(writer);
    if (!id || !rules_of(scenario).transactions) continue;
    const auto home = home_of(scenario, transaction_topic_name, *id);
    for (const std::string& topic : writer.topics) {
      for (const Examined& each : classes) add_transactions(topics[topic], home, each);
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
