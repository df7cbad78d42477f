#include "protocol/errors.hpp"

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
    {Error::unknown_topic_or_partition, "UNKNOWN_TOPIC_OR_PARTITION", Remedy::refresh_metadata},
    {Error::leader_not_available, "LEADER_NOT_AVAILABLE", Remedy::refresh_metadata},
    {Error::not_leader_or_follower, "NOT_LEADER_OR_FOLLOWER", Remedy::refresh_metadata},
    {Error::request_timed_out, "REQUEST_TIMED_OUT", Remedy::retry},
    {Error::message_too_large, "MESSAGE_TOO_LARGE"},
    {Error::network_exception, "NETWORK_EXCEPTION", Remedy::refresh_metadata},
    {Error::coordinator_load_in_progress, "COORDINATOR_LOAD_IN_PROGRESS", Remedy::retry},
    {Error::record_list_too_large, "RECORD_LIST_TOO_LARGE"},
    {Error::not_enough_replicas, "NOT_ENOUGH_REPLICAS", Remedy::retry},
    {Error::not_enough_replicas_after_append, "NOT_ENOUGH_REPLICAS_AFTER_APPEND", Remedy::retry},
    {Error::invalid_replication_factor, "INVALID_REPLICATION_FACTOR"},
    {Error::not_controller, "NOT_CONTROLLER", Remedy::retry},
    {Error::invalid_request, "INVALID_REQUEST"},
    {Error::out_of_order_sequence_number, "OUT_OF_ORDER_SEQUENCE_NUMBER"},
    {Error::invalid_producer_epoch, "INVALID_PRODUCER_EPOCH"},
    {Error::kafka_storage_error, "KAFKA_STORAGE_ERROR", Remedy::refresh_metadata},
    {Error::unknown_producer_id, "UNKNOWN_PRODUCER_ID"},
    {Error::fenced_leader_epoch, "FENCED_LEADER_EPOCH", Remedy::refresh_metadata},
    {Error::unknown_leader_epoch, "UNKNOWN_LEADER_EPOCH", Remedy::retry},
    {Error::stale_broker_epoch, "STALE_BROKER_EPOCH"},
    {Error::offset_not_available, "OFFSET_NOT_AVAILABLE", Remedy::retry},
    {Error::preferred_leader_not_available, "PREFERRED_LEADER_NOT_AVAILABLE",
     Remedy::refresh_metadata},
    {Error::eligible_leaders_not_available, "ELIGIBLE_LEADERS_NOT_AVAILABLE",
     Remedy::refresh_metadata},
    {Error::election_not_needed, "ELECTION_NOT_NEEDED", Remedy::refresh_metadata},
    {Error::invalid_update_version, "INVALID_UPDATE_VERSION"},
    {Error::snapshot_not_found, "SNAPSHOT_NOT_FOUND"},
    {Error::unknown_topic_id, "UNKNOWN_TOPIC_ID", Remedy::refresh_metadata},
    {Error::duplicate_broker_registration, "DUPLICATE_BROKER_REGISTRATION"},
    {Error::broker_id_not_registered, "BROKER_ID_NOT_REGISTERED"},
    {Error::ineligible_replica, "INELIGIBLE_REPLICA"},
    {Error::delivery_timeout, "DELIVERY_TIMEOUT"},
    {Error::max_block_timeout, "MAX_BLOCK_TIMEOUT"},
    {Error::record_too_large, "RECORD_TOO_LARGE"},
    {Error::producer_closed, "PRODUCER_CLOSED"},
    {Error::log_truncation, "LOG_TRUNCATION"},
    {Error::no_offset_for_partition, "NO_OFFSET_FOR_PARTITION"},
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

std::optional<Error> error_named(std::string_view name) {
  const auto* const entry = std::ranges::find(error_table, name, &ErrorEntry::name);
  if (entry == error_table.end()) return std::nullopt;
  return entry->error;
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
