#include "present/replay/traffic.hpp"

#include <utility>

namespace highwater::replay {

// A connection delivers in order or not at all, so what is read is the oldest under way.
void Traffic::hear(const Observation& observation) {
  if (const auto* sent = std::get_if<MessageSent>(&observation.fact)) {
    under_way_[sent->connection].push_back(sent_);
    offer(sent_++, {observation.node, sent->to, sent->api, sent->is_request, observation.at});
    while (kept_.size() > budget_) coarsen();
  } else if (const auto* read = std::get_if<MessageRead>(&observation.fact)) {
    const auto queue = under_way_.find(sim::other_end(read->connection));
    if (queue == under_way_.end()) return;  // sent at time 0, before anybody listened
    const auto flight = kept_.find(queue->second.pop_front());
    if (flight != kept_.end()) flight->second.read = observation.at;
    if (queue->second.empty()) under_way_.erase(queue);
  }
}

std::vector<Traffic::Flight> Traffic::flights() const {
  std::vector<Flight> flights;
  flights.reserve(kept_.size());
  for (const auto& [number, flight] : kept_) flights.push_back(flight);
  return flights;
}

void Traffic::offer(Number number, const Flight& flight) {
  if (grain_ > finest_grain) {
    const auto [last, is_first] = last_kept_.try_emplace(
        {flight.from, flight.to, flight.api, flight.is_request}, flight.sent);
    if (!is_first && share_a_slice(last->second, flight.sent, grain_)) return;
    last->second = flight.sent;
  }
  kept_.emplace_hint(kept_.end(), number, flight);
}

void Traffic::coarsen() {
  const auto newest = std::prev(kept_.end());
  if (grain_ > newest->second.sent.time_since_epoch()) {  // one of each kind is already too many
    kept_.erase(newest);
    return;
  }
  grain_ = coarser(grain_);
  last_kept_.clear();
  for (const auto& [number, flight] : std::exchange(kept_, {})) offer(number, flight);
}

}  // namespace highwater::replay
