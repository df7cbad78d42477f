// A write that has been found to belong to a transaction must get into the log before that
// transaction's marker. Its guard holds until then (KIP-890).
#pragma once

#include <boost/container/flat_map.hpp>

#include "kafka/log/producer_states.hpp"

namespace highwater::log {

enum class VerificationGuard : std::uint64_t {};
// For a write whose transaction was open in the log already.
inline constexpr VerificationGuard no_guard{0};

// Kafka's VerificationStateEntry, for each producer that is about to open a transaction.
class Verifications {
 public:
  VerificationGuard begin(ProducerIdentity producer, std::int32_t sequence, bool has_version_2);
  [[nodiscard]] bool holds(ProducerId producer, VerificationGuard guard) const;
  // Whether the batch would overtake one that is still being verified, or that was lost.
  [[nodiscard]] bool is_early(const Batch& batch, const ProducerStates& producers) const;
  void note_appended(const Batch& batch);

 private:
  struct Entry {
    VerificationGuard guard{};
    ProducerEpoch epoch{};
    std::int32_t lowest_sequence = 0;
    bool has_version_2 = false;
  };

  boost::container::flat_map<ProducerId, Entry> entries_;
  VerificationGuard last_ = no_guard;
};

}  // namespace highwater::log
