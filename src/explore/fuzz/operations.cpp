#include "explore/fuzz/operations.hpp"

#include "kafka/config/keys.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::explore {
namespace {

using MaybeAction = std::optional<scenario::Action>;

// Each new name makes the run start again, so they are kept few.
constexpr std::size_t most_new_partitions = 6;
constexpr std::size_t most_new_brokers = 2;

bool has_room_for_partitions(const cluster::Layout& layout) {
  std::size_t at_first = 0;
  for (const SiteId site : layout.sites()) {
    for (const auto& topic : layout.metadata(site)->topics)
      at_first += topic ? topic->partitions.size() : 0;
  }
  return layout.partition_count() < at_first + most_new_partitions;
}

// Operators leave those to the mirror.
bool is_of_a_mirror(const Occasion& occasion) {
  return !occasion.scenario().mirrors.empty() &&
         scenario::Inventory{occasion.scenario()}.is_bookkeeping(
             occasion.cluster.layout().partition_name(occasion.partition).topic);
}

BrokerList registered_brokers(const Occasion& occasion) {
  BrokerList brokers;
  for (const auto& [id, registration] :
       occasion.cluster.observer(occasion.site()).metadata().brokers)
    brokers.push_back(id);
  occasion.dice.shuffle(brokers);
  return brokers;
}

MaybeAction draw_creation(const Occasion& occasion) {
  const cluster::Layout& layout = occasion.cluster.layout();
  if (!has_room_for_partitions(layout)) return std::nullopt;
  const auto brokers = static_cast<std::int64_t>(layout.brokers(occasion.site()).size());
  return scenario::CreateTopic{
      {.name = scenario::qualified(layout.name_of(occasion.site()),
                                   "created-" + std::to_string(occasion.dice.below(2))),
       .partitions = static_cast<std::int32_t>(occasion.dice.between(1, 2)),
       .replication_factor = static_cast<std::int32_t>(occasion.dice.between(1, brokers + 1))}};
}

MaybeAction draw_growth(const Occasion& occasion) {
  const cluster::Layout& layout = occasion.cluster.layout();
  if (!has_room_for_partitions(layout) || layout.is_internal(occasion.partition) ||
      is_of_a_mirror(occasion))
    return std::nullopt;
  const Topic& topic = *occasion.cluster.observer(occasion.site())
                            .metadata()
                            .find(occasion.cluster.partition(occasion.partition).topic);
  return scenario::AddPartitions{topic.name,
                                 static_cast<std::int32_t>(topic.partitions.size() + 1)};
}

// Usually one replica changes places. Sometimes all of them may, and their number too.
MaybeAction draw_reassignment(const Occasion& occasion) {
  Dice& dice = occasion.dice;
  const PartitionState& state = occasion.cluster.partition(occasion.partition);
  scenario::Reassign reassign{.partition =
                                  occasion.cluster.layout().partition_name(occasion.partition)};
  if (state.is_reassigning() && dice.percent(60)) {
    reassign.cancel = true;
    return reassign;
  }
  BrokerList brokers = registered_brokers(occasion);
  if (brokers.empty()) return std::nullopt;
  const auto spare =
      std::ranges::find_if(brokers, [&](BrokerId each) { return !contains(state.replicas, each); });
  if (spare != brokers.end() && dice.percent(60)) {
    reassign.replicas = state.replicas;
    (*reassign.replicas)[dice.index_in(state.replicas)] = *spare;
  } else {
    const std::int64_t count = std::ssize(state.replicas) + dice.between(-1, 1);
    brokers.resize(
        static_cast<std::size_t>(std::clamp<std::int64_t>(count, 1, std::ssize(brokers))));
    reassign.replicas = brokers;
  }
  if (dice.percent(30)) reassign.throttle = sim::Bandwidth{dice.one_of({20'000, 200'000})};
  return reassign;
}

MaybeAction draw_alteration(const Occasion& occasion) {
  if (is_of_a_mirror(occasion)) return std::nullopt;
  Dice& dice = occasion.dice;
  scenario::AlterConfig alter{
      .topic = occasion.cluster.layout().partition_name(occasion.partition).topic};
  if (dice.percent(70)) {
    if (dice.percent(25)) alter.topic.reset();
    alter.config = {{keys::min_insync_replicas, std::to_string(dice.between(1, 3))}};
  } else if (dice.percent(70)) {
    alter.config = {dice.one_of<ConfigEntry>(
        {{keys::flush_messages, "1"}, {keys::segment_ms, "2000"}, {keys::retention_ms, "10000"}})};
  } else {
    alter.deleted = {dice.one_of({keys::flush_messages, keys::retention_ms})};
  }
  return alter;
}

MaybeAction draw_new_broker(const Occasion& occasion) {
  const cluster::Layout& layout = occasion.cluster.layout();
  const SiteId site = occasion.site();
  const BrokerId highest = layout.brokers(site).rbegin()->first;
  if (layout.brokers(site).size() >= layout.metadata(site)->brokers.size() + most_new_brokers ||
      raw(highest) >= std::numeric_limits<std::int32_t>::max() - 1)
    return std::nullopt;
  const auto& brokers = occasion.scenario().at(site).brokers;
  return scenario::AddBroker{{.id = next(highest), .rack = occasion.dice.one_in(brokers).rack}};
}

MaybeAction draw_roll(const Occasion& occasion, Duration span) {
  using enum scenario::Selector::Kind;
  using Roll = scenario::RollingRestart;
  Dice& dice = occasion.dice;
  return Roll{
      .nodes = {{.kind = dice.one_of({brokers, brokers, brokers, controllers, clients, all}),
                 .cluster = occasion.cluster.layout().name_of(occasion.site())}},
      .down = dice.percent(50) ? span : Duration{},
      .gate = dice.one_of({Roll::Gate::started, Roll::Gate::min_isr, Roll::Gate::in_sync}),
      .by = dice.one_of({Roll::Unit::node, Roll::Unit::rack})};
}

}  // namespace

std::optional<scenario::Action> draw_operation(const Occasion& occasion, FaultKind kind,
                                               Duration span) {
  if (!occasion.cluster.has(occasion.partition)) return std::nullopt;
  switch (kind) {
    case FaultKind::create_topic: return draw_creation(occasion);
    case FaultKind::add_partitions: return draw_growth(occasion);
    case FaultKind::reassign: return draw_reassignment(occasion);
    case FaultKind::alter_config: return draw_alteration(occasion);
    case FaultKind::add_broker: return draw_new_broker(occasion);
    default: return draw_roll(occasion, span);
  }
}

}  // namespace highwater::explore
