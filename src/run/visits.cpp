#include "run/visits.hpp"

namespace highwater::cluster {

void Visits::add(scenario::Visit visit) {
  next_time_ = std::min(next_time_, visit.at);
  added_.push_back(std::move(visit));
  has_had_live_ones_ = true;
}

void Visits::look_ahead(const Blueprint& blueprint) {
  const std::optional<scenario::Recording>& recording = blueprint.scenario.recording;
  if (!added_.empty()) {
    next_time_ = added_.front().at;
  } else if (recording && played_ < recording->visits.size()) {
    next_time_ = scenario::time_of_visit(recording->visits[played_]);
  } else {
    next_time_ = never;
  }
}

scenario::Visit Visits::take_next(const Blueprint& blueprint) {
  if (!added_.empty()) return added_.pop_front();
  std::optional<scenario::Visit> visit =
      read_visit(blueprint.scenario.recording->visits[played_++], *blueprint.cast).value;
  HW_ASSERT(visit.has_value());
  return std::move(*visit);
}

void Visits::play_next(Nodes& nodes) {
  scenario::Visit visit = take_next(nodes.blueprint());
  look_ahead(nodes.blueprint());
  nodes.tell<Relay>(visit.client,
                    [&](Relay& relay, Context& context) { relay.play(context, std::move(visit)); });
}

}  // namespace highwater::cluster
