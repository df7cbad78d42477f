// How a coordinator answers. transaction_coordinator.cpp has what it does with its log.
#include <algorithm>

#include "kafka/coordinator/transaction_coordinator.hpp"

namespace highwater::transaction {

namespace {

void refuse(Host& host, Caller caller, Api api, Error error) {
  const bool by_old_name = error == Error::producer_fenced && !host.rules().names_fencing;
  host.respond(caller, error_response(api, by_old_name ? Error::invalid_producer_epoch : error));
}

}  // namespace

void Coordinator::serve(Context& context, Host& host, Caller caller, const Message& request) {
  std::visit(Overloaded{[&](const InitProducerIdRequest& asked) {
                          serve(context, host, caller, asked);
                          refile(*asked.transactional_id);
                        },
                        [&](const OneOf<AddPartitionsToTxnRequest, AddOffsetsToTxnRequest,
                                        EndTxnRequest> auto& asked) {
                          this->serve(context, host, caller, asked);
                          refile(asked.from.id);
                        },
                        [](const auto&) { HW_UNREACHABLE(); }},
             request);
}

void Coordinator::serve(Context& context, Host& host, Caller caller,
                        const InitProducerIdRequest& request) {
  const auto fail = [&](Error error) { refuse(host, caller, Api::init_producer_id, error); };
  const TransactionalId id = *request.transactional_id;
  if (request.transaction_timeout <= Duration{} ||
      request.transaction_timeout > settings_.max_timeout) {
    fail(Error::invalid_transaction_timeout);
    return;
  }
  if (!entries_.contains(id)) {
    const std::optional<ProducerId> fresh = host.new_producer_id();
    if (!fresh) {
      fail(Error::coordinator_load_in_progress);
      return;
    }
    entries_[id].record = {
        .id = id, .producer = {*fresh, no_producer_epoch}, .updated_at = context.now()};
  }
  Entry& entry = entries_.at(id);
  if (entry.pending) {
    fail(Error::concurrent_transactions);
    return;
  }
  if (!may_initialize(entry.record, request)) {
    fail(Error::producer_fenced);
    return;
  }
  if (entry.record.state == TransactionState::ongoing) {
    fence(context, host, entry,
          Asker{caller, InitProducerIdResponse{Error::concurrent_transactions}});
    return;
  }

  Decision decision = initialize(entry.record, request, entry.bumped_from);
  if (!decision.next) {
    fail(decision.error);
    return;
  }
  ProducerIdentity& producer = decision.next->producer;
  if (producer.epoch > last_epoch) {
    const std::optional<ProducerId> fresh = host.new_producer_id();
    if (!fresh) {
      fail(Error::coordinator_load_in_progress);
      return;
    }
    decision.next->previous_id = std::exchange(producer, {*fresh}).id;
  }
  entry.bumped_from = request.current ? std::optional{request.current->epoch} : std::nullopt;
  const InitProducerIdResponse response{Error::none, producer.id, producer.epoch,
                                        host.rules().bumps_each_transaction};
  carry_out(context, host, entry, {caller, response}, std::move(decision));
}

void Coordinator::serve(Context& context, Host& host, Caller caller,
                        const AddPartitionsToTxnRequest& request) {
  const auto exists = [&](PartitionId id) { return host.metadata().find(id) != nullptr; };
  const TransactionRecord* known = find(request.from.id);
  if (!std::ranges::all_of(request.partitions, exists)) {
    refuse(host, caller, Api::add_partitions_to_txn, Error::unknown_topic_or_partition);
  } else if (request.verify_only && known != nullptr) {
    host.respond(caller, verify(*known, request));
  } else {
    add(context, host, {caller, AddPartitionsToTxnResponse{}}, request.from, request.partitions);
  }
}

void Coordinator::serve(Context& context, Host& host, Caller caller,
                        const AddOffsetsToTxnRequest& request) {
  const Names& names = context.names();
  const Topic* topic = host.metadata().find(*names.offsets_topic);
  if (topic == nullptr || topic->partitions.empty()) {
    refuse(host, caller, Api::add_offsets_to_txn, Error::coordinator_not_available);
    return;
  }
  const PartitionId partition = topic->partitions[coordinator_partition_for(
      names.of(request.group), topic->partitions.size())];
  add(context, host, {caller, AddOffsetsToTxnResponse{}}, request.from, {partition});
}

void Coordinator::add(Context& context, Host& host, Asker asker, const Transactor& from,
                      const PartitionSet& partitions) {
  if (Entry* entry = entry_for(host, asker, from.id))
    carry_out(context, host, *entry, std::move(asker),
              add_partitions(entry->record, from, partitions, context.now()));
}

// The producer hears of success as soon as the prepare is committed, before any marker exists.
void Coordinator::serve(Context& context, Host& host, Caller caller, const EndTxnRequest& request) {
  Asker asker{caller, EndTxnResponse{}};
  Entry* entry = entry_for(host, asker, request.from.id);
  if (entry == nullptr) return;
  Decision decision = end(entry->record, request);
  if (decision.next && decision.next->has_version_2 && decision.next->producer.epoch > last_epoch) {
    const std::optional<ProducerId> fresh = host.new_producer_id();
    if (!fresh) {
      refuse(host, caller, Api::end_txn, Error::coordinator_load_in_progress);
      return;
    }
    decision.next->next_id = *fresh;
  }
  if (request.from.has_version_2)
    asker.response = EndTxnResponse{.next = successor_in(decision.next.value_or(entry->record))};
  carry_out(context, host, *entry, std::move(asker), std::move(decision));
}

Coordinator::Entry* Coordinator::entry_for(Host& host, const Asker& asker, TransactionalId id) {
  const auto entry = entries_.find(id);
  if (entry != entries_.end() && !entry->second.pending) return &entry->second;
  refuse(host, asker.caller, api_of(asker.response),
         entry == entries_.end() ? Error::invalid_producer_id_mapping
                                 : Error::concurrent_transactions);
  return nullptr;
}

void Coordinator::carry_out(Context& context, Host& host, Entry& entry, Asker asker,
                            Decision decision) {
  if (decision.next) {
    write(context, host, entry, {.record = std::move(*decision.next), .asker = std::move(asker)});
  } else if (decision.error != Error::none) {
    refuse(host, asker.caller, api_of(asker.response), decision.error);
  } else {
    host.respond(asker.caller, std::move(asker.response));
  }
}

}  // namespace highwater::transaction
