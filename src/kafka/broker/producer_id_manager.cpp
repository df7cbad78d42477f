#include "kafka/broker/producer_id_manager.hpp"

namespace highwater::broker {

// At time 0 a broker has long had its block. No allocation shares an offset with its registration.
ProducerIdManager::ProducerIdManager(const BrokerSetup& setup) {
  if (setup.established) next_id_ = producer_id_block(MetadataOffset{raw(setup.epoch)});
}

// Before 3.0 a broker took its block from ZooKeeper as it started.
void ProducerIdManager::note_registration(const BrokerSetup& setup) {
  if (!setup.rules.asks_for_producer_ids && !next_id_)
    next_id_ = producer_id_block(MetadataOffset{raw(setup.epoch)});
}

InitProducerIdResponse ProducerIdManager::answer() {
  if (next_id_) return {.producer_id = *std::exchange(next_id_, next(*next_id_))};
  if (asking_ == Asking::no) asking_ = Asking::due;
  return {.error = Error::coordinator_load_in_progress};
}

std::optional<AllocateProducerIdsRequest> ProducerIdManager::next_request(
    const BrokerSetup& setup) {
  if (!is_due()) return std::nullopt;
  asking_ = Asking::in_flight;
  return AllocateProducerIdsRequest{setup.id, setup.epoch};
}

void ProducerIdManager::handle_reply(const std::optional<Message>& reply) {
  asking_ = Asking::no;
  if (!reply) return;
  const auto& response = std::get<AllocateProducerIdsResponse>(*reply);
  if (response.error == Error::none) next_id_ = response.first;
}

}  // namespace highwater::broker
