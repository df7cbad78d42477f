#include "kafka/coordinator/turn.hpp"

namespace highwater::group {

// CoordinatorOperationExceptionHelper. The first two send the client in search of a coordinator.
Error Turn::write(GroupWrite write) {
  switch (const Error error = host_->append(std::move(write))) {
    case Error::none:
    case Error::invalid_producer_epoch:
    case Error::invalid_txn_state: return error;
    case Error::not_enough_replicas: return Error::coordinator_not_available;
    case Error::not_leader_or_follower:
    case Error::kafka_storage_error: return Error::not_coordinator;
    default: return Error::unknown_server_error;
  }
}

void Turn::answer_once_committed(Caller caller, Message&& response) {
  if (!settings_->defers_answers) {
    answer(caller, std::move(response));
    return;
  }
  deferred_->push_back({host_->log_end(), now() + settings_->write_timeout,
                        Deferred::Answer{caller, std::move(response)}});
}

void Turn::answer_commit(Caller caller, GroupId group, CommittedOffsets pending,
                         Message&& response) {
  deferred_->push_back({host_->log_end(), now() + settings_->write_timeout,
                        Deferred::Answer{caller, std::move(response), group, std::move(pending)}});
}

void Turn::report_once_committed(const StoredGroup& stored) {
  deferred_->push_back({host_->log_end(), now() + settings_->write_timeout, stored});
}

}  // namespace highwater::group
