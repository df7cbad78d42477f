#include "wire/records/record_numbers.hpp"

#include "sim/random.hpp"

namespace highwater::wire {
namespace {

// Twice what a broker remembers of a producer.
constexpr std::size_t most_recent_batches = 10;
constexpr std::size_t most_doubtful_records = 1'000'000;
constexpr std::hash<std::string_view> hash_of_bytes;

}  // namespace

std::shared_ptr<const RecordNumbers::Attempt> RecordNumbers::number(Attempt begun,
                                                                    const OpenBatch& open,
                                                                    scenario::BatchNotes& notes) {
  const auto attempt = std::make_shared<Attempt>(std::move(begun));
  const Batch& batch = attempt->batch;
  Stream& stream = streams_[{batch.records.producer, attempt->partition}];
  std::vector<std::size_t>& hashes = attempt->hashes;
  for (const Record& record : open.records()) {
    hashes.push_back(hash_of_bytes(record.contents));
    if (batch.producer_id != no_producer_id) continue;
    const auto timestamp = static_cast<std::uint64_t>(open.timestamp_of(record));
    attempt->dated_hashes.push_back(sim::scramble(hashes.back() + timestamp));
  }
  attempt->is_distinctive = std::exchange(stream.last_hash, hashes.back()) != hashes.front() &&
                            std::ranges::adjacent_find(hashes) == hashes.end();

  const std::optional<std::int64_t> known = repeated(stream, *attempt);
  const std::int64_t first = known ? *known : first_number(stream, *attempt, notes);
  attempt->batch.records.first = first;
  stream.next = std::max(stream.next, attempt->batch.records.end());
  if (batch.producer_id != no_producer_id && !known) {
    auto& recent = stream.recent[batch.producer_id];
    if (recent.size() == most_recent_batches) recent.pop_front();
    recent.push_back(attempt);
  }
  return attempt;
}

// Even after an acknowledgement, which its producer may have just missed.
std::optional<std::int64_t> RecordNumbers::repeated(const Stream& stream, const Attempt& attempt) {
  const auto recent = stream.recent.find(attempt.batch.producer_id);
  if (recent == stream.recent.end()) return std::nullopt;
  const auto same = std::ranges::find_if(recent->second, [&](const auto& each) {
    return each->batch.producer_epoch == attempt.batch.producer_epoch &&
           each->batch.base_sequence == attempt.batch.base_sequence &&
           each->hashes == attempt.hashes;
  });
  if (same == recent->second.end()) return std::nullopt;
  const std::int64_t first = (*same)->batch.records.first;
  Doubts& doubts = doubts_about(attempt);
  for (std::int64_t number = first; const std::size_t hash : attempt.hashes)
    doubts.erase({hash, attempt.partition, number++});
  return first;
}

// The earliest on its own partition, or failing that on another.
std::optional<RecordNumbers::Doubt> RecordNumbers::claim(const Attempt& attempt,
                                                         std::size_t place) {
  Doubts& doubts = doubts_about(attempt);
  const auto take = [&](std::size_t hash, std::optional<PartitionId> on) -> std::optional<Doubt> {
    const auto found = doubts.lower_bound({hash, on.value_or(PartitionId{})});
    if (found == doubts.end() || found->hash != hash || (on && found->partition != on))
      return std::nullopt;
    return doubts.extract(found).value();
  };
  std::optional<Doubt> found;
  if (!attempt.dated_hashes.empty()) found = take(attempt.dated_hashes[place], attempt.partition);
  if (!found) found = take(attempt.hashes[place], attempt.partition);
  if (!found && attempt.may_have_moved && attempt.is_distinctive)
    found = take(attempt.hashes[place], std::nullopt);
  return found;
}

std::vector<scenario::BatchNotes::Resent> RecordNumbers::claim(const Attempt& attempt) {
  std::vector<scenario::BatchNotes::Resent> runs;
  const Doubts& doubts = doubts_about(attempt);
  for (std::int32_t place = 0; place < attempt.batch.records.count && !doubts.empty(); ++place) {
    const std::optional<Doubt> found = claim(attempt, static_cast<std::size_t>(place));
    if (!found) continue;
    const std::optional<PartitionId> moved_from =
        found->partition != attempt.partition ? std::optional{found->partition} : std::nullopt;
    const bool goes_on = !runs.empty() && runs.back().place + runs.back().count == place &&
                         runs.back().earlier + runs.back().count == found->number &&
                         runs.back().moved_from == moved_from;
    if (!goes_on) runs.push_back({place, 0, found->number, moved_from});
    ++runs.back().count;
  }
  return runs;
}

// A batch's numbers must be one run. And under a new sequence nothing was promised about the old
// copy, which the audit would take the same number for.
std::int64_t RecordNumbers::first_number(const Stream& stream, const Attempt& attempt,
                                         scenario::BatchNotes& notes) {
  notes.resent = claim(attempt);
  if (notes.resent.size() != 1 || attempt.batch.producer_id != no_producer_id) return stream.next;
  const auto [place, count, earlier, moved_from] = notes.resent.front();
  if (moved_from || place > 0 ||
      (count < attempt.batch.records.count && earlier + count < stream.next))
    return stream.next;
  notes.resent.clear();
  return earlier;
}

void RecordNumbers::doubt(const Attempt& attempt) {
  doubt(attempt, attempt.hashes);
}

void RecordNumbers::doubt_answer(const Attempt& attempt) {
  if (attempt.is_distinctive) doubt(attempt, attempt.dated_hashes);
}

// What an aborted transaction held is new when it comes again.
void RecordNumbers::doubt(const Attempt& attempt, std::span<const std::size_t> hashes) {
  if (attempt.batch.kind == Batch::Kind::transactional) return;
  Doubts& doubts = doubts_about(attempt);
  if (doubts.size() > most_doubtful_records) doubts.clear();
  for (std::int64_t number = attempt.batch.records.first; const std::size_t hash : hashes)
    doubts.insert({hash, attempt.partition, number++});
}

std::vector<scenario::BatchNotes::Key> RecordNumbers::keys_of(PartitionId partition,
                                                              const OpenBatch& open) {
  auto& known = keys_[partition];
  std::vector<scenario::BatchNotes::Key> keys;
  keys.reserve(open.records().size());
  for (const Record& record : open.records()) {
    const auto next_number = static_cast<std::uint32_t>(known.size());
    keys.push_back({known.try_emplace(hash_of_bytes(*record.key), next_number).first->second,
                    !record.has_value});
  }
  return keys;
}

}  // namespace highwater::wire
