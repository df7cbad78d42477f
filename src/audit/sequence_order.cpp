#include "audit/sequence_order.hpp"

#include <algorithm>

namespace highwater::audit {
namespace {

std::int64_t first_number_of(std::int64_t record, std::span<const RecordsRenumbered> renumbered) {
  const auto end_of = [](const RecordsRenumbered& each) { return each.records.end(); };
  for (;;) {
    const auto run = std::ranges::upper_bound(renumbered, record, {}, end_of);
    if (run == renumbered.end() || record < run->records.first ||
        run->earlier >= run->records.first)
      return record;
    record += run->earlier - run->records.first;
  }
}

// Sequences go round at 2^31.
bool comes_after(std::int64_t sequence, std::int64_t other) {
  const auto ahead = static_cast<std::uint32_t>(sequence - other) & 0x7fffffffU;
  return ahead > 0 && ahead < 0x40000000U;
}

}  // namespace

SequenceOrder::Place SequenceOrder::note(const Batch& batch,
                                         std::span<const RecordsRenumbered> renumbered) {
  Session& session = sessions_[batch.producer_id];
  if (std::exchange(session.epoch, batch.producer_epoch) != batch.producer_epoch) {
    session.last_sequence.reset();
    session.newest_of_earlier_epochs = session.newest;
  }
  const std::int64_t number = first_number_of(batch.records.first, renumbered);
  session.newest = std::max(session.newest, number);
  if (session.last_sequence && !comes_after(batch.base_sequence, *session.last_sequence))
    return Place::late_in_epoch;
  session.last_sequence = batch.last_sequence();
  return number < session.newest_of_earlier_epochs ? Place::after_newer_of_earlier_epoch
                                                   : Place::in_turn;
}

}  // namespace highwater::audit
