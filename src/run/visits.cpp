#include "run/visits.hpp"

namespace highwater::cluster {

void Visits::add(std::string line) {
  next_time_ = std::min(next_time_, scenario::time_of_visit(line));
  added_.push_back(std::move(line));
  has_had_live_ones_ = true;
}

const std::string* Visits::upcoming(const Blueprint& blueprint) const {
  if (!added_.empty()) return &added_.front();
  const std::optional<scenario::Recording>& recording = blueprint.scenario.recording;
  return recording && played_ < recording->visits.size() ? &recording->visits[played_] : nullptr;
}

void Visits::look_ahead(const Blueprint& blueprint) {
  const std::string* line = upcoming(blueprint);
  next_time_ = line != nullptr ? scenario::time_of_visit(*line) : never;
}

void Visits::play_next(Nodes& nodes) {
  const Blueprint& blueprint = nodes.blueprint();
  std::optional<scenario::Visit> visit = read_visit(*upcoming(blueprint), *blueprint.cast).value;
  HW_ASSERT(visit.has_value());
  if (added_.empty()) {
    ++played_;
  } else {
    added_.drop_front();
  }
  look_ahead(blueprint);
  nodes.tell<Relay>(visit->client, [&](Relay& relay, Context& context) {
    relay.play(context, std::move(*visit));
  });
}

}  // namespace highwater::cluster
