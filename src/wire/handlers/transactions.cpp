// The requests to a transaction's coordinator.
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

// Older versions do not know PRODUCER_FENCED.
Error as_known(const Exchange& exchange, Error error, int fenced_since) {
  return error == Error::producer_fenced && !exchange.since(fenced_since)
             ? Error::invalid_producer_epoch
             : error;
}

}  // namespace

Transactor transactor_of(Exchange& exchange, const Text& id, ProducerIdentity producer,
                         int abortable_since, std::optional<int> version_2_since) {
  return {exchange.cluster.roster.transactional_id(id), producer,
          version_2_since && exchange.since(*version_2_since), exchange.since(abortable_since)};
}

void serve(Served<InitProducerId>& exchange) {
  const InitProducerId::Request& asked = exchange.request;
  InitProducerIdRequest request;
  if (asked.transactional_id == "" ||
      (asked.producer == no_producer_id) != (asked.epoch == no_producer_epoch)) {
    exchange.response.error = Error::invalid_request;
    return;
  }
  if (asked.transactional_id) {
    request = {exchange.cluster.roster.transactional_id(*asked.transactional_id),
               time_from(asked.timeout_ms)};
    if (asked.producer != no_producer_id) request.current = {asked.producer, asked.epoch};
  }
  exchange.ask(request, [&](const InitProducerIdResponse& reply) {
    exchange.response.error = as_known(exchange, reply.error, 4);
    if (reply.error == Error::none)
      exchange.response = {.producer = reply.producer_id, .epoch = reply.epoch};
  });
}

// One unknown partition keeps all from being added.
void serve(Served<AddPartitionsToTxn>& exchange) {
  const AddPartitionsToTxn::Request& asked = exchange.request;
  AddPartitionsToTxnRequest request{
      transactor_of(exchange, asked.transactional_id, {asked.producer, asked.epoch}, 5)};
  std::size_t unknown_count = 0;
  for (const auto& topic : asked.topics) unknown_count += topic.partitions.size();
  for_each_known(exchange.cluster.roster, asked.topics, exchange.response.topics,
                 [&](PartitionId id, const TopicRef& topic, std::int32_t, PartitionError& outcome) {
                   if (!exists(exchange.cluster, topic, id)) {
                     outcome.error = unknown(topic);
                     return;
                   }
                   request.partitions.insert(id);
                   --unknown_count;
                 });
  if (unknown_count > 0 || request.partitions.empty()) {
    spread_error(exchange.response.topics, Error::operation_not_attempted);
    return;
  }
  exchange.ask(std::move(request), [&](const AddPartitionsToTxnResponse& reply) {
    spread_error(exchange.response.topics, as_known(exchange, reply.error, 2));
  });
}

void serve(Served<AddOffsetsToTxn>& exchange) {
  const AddOffsetsToTxn::Request& asked = exchange.request;
  exchange.ask(AddOffsetsToTxnRequest{transactor_of(exchange, asked.transactional_id,
                                                    {asked.producer, asked.epoch}, 4),
                                      exchange.cluster.roster.group(asked.group)},
               [&](const AddOffsetsToTxnResponse& reply) {
                 exchange.response.error = as_known(exchange, reply.error, 2);
               });
  // Kafka takes the partition from its config, and the topic may not be there yet. Here the
  // coordinator needs it, so it is asked for.
  if (exchange.cluster.metadata().find(*exchange.cluster.roster.names().offsets_topic) == nullptr)
    exchange.ask(FindCoordinatorRequest{exchange.cluster.roster.group(asked.group)},
                 [](const auto&) {});
}

void serve(Served<EndTxn>& exchange) {
  const EndTxn::Request& asked = exchange.request;
  exchange.ask(EndTxnRequest{transactor_of(exchange, asked.transactional_id,
                                           {asked.producer, asked.epoch}, 4, 5),
                             asked.commits},
               [&](const EndTxnResponse& reply) {
                 exchange.response.error = as_known(exchange, reply.error, 2);
                 if (reply.next && reply.error == Error::none)
                   exchange.response = {.producer = reply.next->id, .epoch = reply.next->epoch};
               });
}

}  // namespace highwater::wire
