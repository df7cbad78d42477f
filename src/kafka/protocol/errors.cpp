#include "kafka/protocol/errors.hpp"

#include <algorithm>
#include <array>

#include "sim/assert.hpp"

namespace highwater {
namespace {

enum class Remedy : std::uint8_t { none, retry, refresh_metadata };

struct ErrorEntry {
  Error error;
  std::string_view name;
  Remedy remedy = Remedy::none;
};

constexpr auto error_table = std::to_array<ErrorEntry>({
    {Error::none, "NONE"},
    {Error::offset_out_of_range, "OFFSET_OUT_OF_RANGE"},
    {Error::corrupt_message, "CORRUPT_MESSAGE", Remedy::retry},
    {Error::unknown_topic_or_partition, "UNKNOWN_TOPIC_OR_PARTITION", Remedy::refresh_metadata},
    {Error::leader_not_available, "LEADER_NOT_AVAILABLE", Remedy::refresh_metadata},
    {Error::not_leader_or_follower, "NOT_LEADER_OR_FOLLOWER", Remedy::refresh_metadata},
    {Error::request_timed_out, "REQUEST_TIMED_OUT", Remedy::retry},
    {Error::broker_not_available, "BROKER_NOT_AVAILABLE"},
    {Error::message_too_large, "MESSAGE_TOO_LARGE"},
    {Error::stale_controller_epoch, "STALE_CONTROLLER_EPOCH"},
    {Error::offset_metadata_too_large, "OFFSET_METADATA_TOO_LARGE"},
    {Error::network_exception, "NETWORK_EXCEPTION", Remedy::refresh_metadata},
    {Error::coordinator_load_in_progress, "COORDINATOR_LOAD_IN_PROGRESS", Remedy::retry},
    {Error::coordinator_not_available, "COORDINATOR_NOT_AVAILABLE", Remedy::retry},
    {Error::not_coordinator, "NOT_COORDINATOR", Remedy::retry},
    {Error::invalid_topic_exception, "INVALID_TOPIC_EXCEPTION"},
    {Error::record_list_too_large, "RECORD_LIST_TOO_LARGE"},
    {Error::not_enough_replicas, "NOT_ENOUGH_REPLICAS", Remedy::retry},
    {Error::not_enough_replicas_after_append, "NOT_ENOUGH_REPLICAS_AFTER_APPEND", Remedy::retry},
    {Error::invalid_required_acks, "INVALID_REQUIRED_ACKS"},
    {Error::illegal_generation, "ILLEGAL_GENERATION"},
    {Error::inconsistent_group_protocol, "INCONSISTENT_GROUP_PROTOCOL"},
    {Error::invalid_group_id, "INVALID_GROUP_ID"},
    {Error::unknown_member_id, "UNKNOWN_MEMBER_ID"},
    {Error::invalid_session_timeout, "INVALID_SESSION_TIMEOUT"},
    {Error::rebalance_in_progress, "REBALANCE_IN_PROGRESS"},
    {Error::unsupported_sasl_mechanism, "UNSUPPORTED_SASL_MECHANISM"},
    {Error::unsupported_version, "UNSUPPORTED_VERSION"},
    {Error::topic_already_exists, "TOPIC_ALREADY_EXISTS"},
    {Error::invalid_partitions, "INVALID_PARTITIONS"},
    {Error::invalid_replication_factor, "INVALID_REPLICATION_FACTOR"},
    {Error::invalid_replica_assignment, "INVALID_REPLICA_ASSIGNMENT"},
    {Error::invalid_config, "INVALID_CONFIG"},
    {Error::not_controller, "NOT_CONTROLLER", Remedy::retry},
    {Error::invalid_request, "INVALID_REQUEST"},
    {Error::unsupported_for_message_format, "UNSUPPORTED_FOR_MESSAGE_FORMAT"},
    {Error::policy_violation, "POLICY_VIOLATION"},
    {Error::out_of_order_sequence_number, "OUT_OF_ORDER_SEQUENCE_NUMBER"},
    {Error::invalid_producer_epoch, "INVALID_PRODUCER_EPOCH"},
    {Error::invalid_txn_state, "INVALID_TXN_STATE"},
    {Error::invalid_producer_id_mapping, "INVALID_PRODUCER_ID_MAPPING"},
    {Error::invalid_transaction_timeout, "INVALID_TRANSACTION_TIMEOUT"},
    {Error::concurrent_transactions, "CONCURRENT_TRANSACTIONS", Remedy::retry},
    {Error::transaction_coordinator_fenced, "TRANSACTION_COORDINATOR_FENCED"},
    {Error::operation_not_attempted, "OPERATION_NOT_ATTEMPTED"},
    {Error::kafka_storage_error, "KAFKA_STORAGE_ERROR", Remedy::refresh_metadata},
    {Error::sasl_authentication_failed, "SASL_AUTHENTICATION_FAILED"},
    {Error::unknown_producer_id, "UNKNOWN_PRODUCER_ID"},
    {Error::reassignment_in_progress, "REASSIGNMENT_IN_PROGRESS"},
    {Error::non_empty_group, "NON_EMPTY_GROUP"},
    {Error::group_id_not_found, "GROUP_ID_NOT_FOUND"},
    {Error::fetch_session_id_not_found, "FETCH_SESSION_ID_NOT_FOUND", Remedy::retry},
    {Error::invalid_fetch_session_epoch, "INVALID_FETCH_SESSION_EPOCH", Remedy::retry},
    {Error::topic_deletion_disabled, "TOPIC_DELETION_DISABLED"},
    {Error::fenced_leader_epoch, "FENCED_LEADER_EPOCH", Remedy::refresh_metadata},
    {Error::unknown_leader_epoch, "UNKNOWN_LEADER_EPOCH", Remedy::retry},
    {Error::unsupported_compression_type, "UNSUPPORTED_COMPRESSION_TYPE"},
    {Error::stale_broker_epoch, "STALE_BROKER_EPOCH"},
    {Error::offset_not_available, "OFFSET_NOT_AVAILABLE", Remedy::retry},
    {Error::member_id_required, "MEMBER_ID_REQUIRED"},
    {Error::preferred_leader_not_available, "PREFERRED_LEADER_NOT_AVAILABLE",
     Remedy::refresh_metadata},
    {Error::fenced_instance_id, "FENCED_INSTANCE_ID"},
    {Error::eligible_leaders_not_available, "ELIGIBLE_LEADERS_NOT_AVAILABLE",
     Remedy::refresh_metadata},
    {Error::election_not_needed, "ELECTION_NOT_NEEDED", Remedy::refresh_metadata},
    {Error::no_reassignment_in_progress, "NO_REASSIGNMENT_IN_PROGRESS"},
    {Error::group_subscribed_to_topic, "GROUP_SUBSCRIBED_TO_TOPIC"},
    {Error::invalid_record, "INVALID_RECORD"},
    {Error::unstable_offset_commit, "UNSTABLE_OFFSET_COMMIT", Remedy::retry},
    {Error::producer_fenced, "PRODUCER_FENCED"},
    {Error::invalid_update_version, "INVALID_UPDATE_VERSION"},
    {Error::snapshot_not_found, "SNAPSHOT_NOT_FOUND"},
    {Error::unknown_topic_id, "UNKNOWN_TOPIC_ID", Remedy::refresh_metadata},
    {Error::duplicate_broker_registration, "DUPLICATE_BROKER_REGISTRATION"},
    {Error::broker_id_not_registered, "BROKER_ID_NOT_REGISTERED"},
    {Error::ineligible_replica, "INELIGIBLE_REPLICA"},
    {Error::new_leader_elected, "NEW_LEADER_ELECTED"},
    {Error::fenced_member_epoch, "FENCED_MEMBER_EPOCH"},
    {Error::unreleased_instance_id, "UNRELEASED_INSTANCE_ID"},
    {Error::unsupported_assignor, "UNSUPPORTED_ASSIGNOR"},
    {Error::stale_member_epoch, "STALE_MEMBER_EPOCH"},
    {Error::mismatched_endpoint_type, "MISMATCHED_ENDPOINT_TYPE"},
    {Error::transaction_abortable, "TRANSACTION_ABORTABLE"},
    {Error::invalid_voter_key, "INVALID_VOTER_KEY"},
    {Error::duplicate_voter, "DUPLICATE_VOTER"},
    {Error::voter_not_found, "VOTER_NOT_FOUND"},
    {Error::invalid_regular_expression, "INVALID_REGULAR_EXPRESSION"},
    {Error::unknown_server_error, "UNKNOWN_SERVER_ERROR"},
    {Error::delivery_timeout, "DELIVERY_TIMEOUT"},
    {Error::max_block_timeout, "MAX_BLOCK_TIMEOUT"},
    {Error::record_too_large, "RECORD_TOO_LARGE"},
    {Error::producer_closed, "PRODUCER_CLOSED"},
    {Error::log_truncation, "LOG_TRUNCATION"},
    {Error::no_offset_for_partition, "NO_OFFSET_FOR_PARTITION"},
    {Error::commit_failed, "COMMIT_FAILED"},
    {Error::transaction_aborted, "TRANSACTION_ABORTED"},
});

const ErrorEntry& entry_of(Error error) {
  const auto* const entry = std::ranges::find(error_table, error, &ErrorEntry::error);
  HW_ASSERT(entry != error_table.end());
  return *entry;
}

}  // namespace

std::string_view name_of(Error error) {
  return entry_of(error).name;
}

std::span<const Error> all_errors() {
  static constexpr auto errors = [] {
    std::array<Error, error_table.size()> codes{};
    std::ranges::transform(error_table, codes.begin(), &ErrorEntry::error);
    return codes;
  }();
  return errors;
}

bool is_retriable(Error error) {
  return entry_of(error).remedy != Remedy::none;
}

bool invalidates_metadata(Error error) {
  return entry_of(error).remedy == Remedy::refresh_metadata;
}

}  // namespace highwater
