#include "audit/dead_brokers.hpp"

namespace highwater::audit {

void DeadBrokers::note(const MetadataRecord& record) {
  if (const auto* changed = std::get_if<BrokerChangeRecord>(&record)) {
    State& state = states_[changed->broker];
    if (state == State::alive) state = State::ended;
  } else if (const auto* registered = std::get_if<RegisterBrokerRecord>(&record)) {
    State& state = states_[registered->registration.id];
    state = state == State::ended || state == State::bounced ? State::bounced : State::alive;
  } else if (const auto* partition = std::get_if<PartitionRecord>(&record)) {
    const ChangeReason& reason = partition->reason;
    if (reason.trigger != ChangeReason::Trigger::broker_fenced || !reason.broker) return;
    State& state = states_[*reason.broker];
    if (state == State::ended) state = State::known_dead;
  }
}

bool DeadBrokers::includes(BrokerId broker) const {
  const auto found = states_.find(broker);
  return found != states_.end() && found->second == State::known_dead;
}

}  // namespace highwater::audit
