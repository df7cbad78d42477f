// What transaction coordinators store in __transaction_state.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "kafka/protocol/group_messages.hpp"
#include "kafka/protocol/payloads.hpp"

namespace highwater {

//   empty, complete -> ongoing -> prepare -> complete      empty, complete -> empty, dead
//
// With transaction version 2, an abort also leads from empty or complete straight to prepare.
enum class TransactionState : std::uint8_t {
  empty,
  ongoing,
  prepare_commit,
  prepare_abort,
  complete_commit,
  complete_abort,
  dead,  // a tombstone
};

// "PrepareCommit", as Kafka's tools print it.
[[nodiscard]] inline std::string_view name_of(TransactionState state) {
  static constexpr auto names =
      std::to_array<std::string_view>({"Empty", "Ongoing", "PrepareCommit", "PrepareAbort",
                                       "CompleteCommit", "CompleteAbort", "Dead"});
  return names.at(raw(state));
}

inline constexpr ProducerEpoch no_producer_epoch{-1};

// All of Kafka's TransactionMetadata that is logged.
struct TransactionRecord {
  TransactionalId id{};
  ProducerIdentity producer{.epoch = no_producer_epoch};
  TransactionState state = TransactionState::empty;
  PartitionSet partitions;
  Duration timeout{};
  Instant began_at;
  Instant updated_at;
  bool has_version_2 = false;
  // Around the transaction in which the epochs run out.
  ProducerId previous_id = no_producer_id;
  ProducerId next_id = no_producer_id;

  [[nodiscard]] bool is_prepared() const {
    return state == TransactionState::prepare_commit || state == TransactionState::prepare_abort;
  }
  [[nodiscard]] static std::int32_t record_count() { return 1; }
};

using TransactionRecords = Payloads<TransactionRecord>;

}  // namespace highwater
