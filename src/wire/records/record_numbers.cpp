#include "wire/records/record_numbers.hpp"

#include "sim/random.hpp"

namespace highwater::wire {
namespace {

// Twice what a broker remembers of a producer.
constexpr std::size_t most_recent_batches = 10;
constexpr std::size_t most_doubtful_records = 1'000'000;
constexpr std::hash<std::string_view> hash_of_bytes;

}  // namespace

std::shared_ptr<const RecordNumbers::Attempt> RecordNumbers::number(PartitionId partition,
                                                                    Batch batch,
                                                                    const OpenBatch& open,
                                                                    scenario::BatchNotes& notes) {
  Stream& stream = streams_[{batch.records.producer, partition}];
  const auto attempt = std::make_shared<Attempt>(Attempt{partition, batch});
  std::vector<std::size_t>& hashes = attempt->hashes;
  for (const Record& record : open.records()) {
    hashes.push_back(hash_of_bytes(record.contents));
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
std::optional<std::int64_t> RecordNumbers::repeated(Stream& stream, const Attempt& attempt) {
  const auto recent = stream.recent.find(attempt.batch.producer_id);
  if (recent == stream.recent.end()) return std::nullopt;
  const auto same = std::ranges::find_if(recent->second, [&](const auto& each) {
    return each->batch.producer_epoch == attempt.batch.producer_epoch &&
           each->batch.base_sequence == attempt.batch.base_sequence &&
           each->hashes == attempt.hashes;
  });
  if (same == recent->second.end()) return std::nullopt;
  const std::int64_t first = (*same)->batch.records.first;
  for (std::int64_t number = first; const std::size_t hash : attempt.hashes)
    stream.doubtful.erase({hash, number++});
  return first;
}

std::vector<scenario::BatchNotes::Resent> RecordNumbers::claim(Stream& stream,
                                                               const Attempt& attempt) {
  std::vector<scenario::BatchNotes::Resent> runs;
  for (std::int32_t place = 0; place < attempt.batch.records.count && !stream.doubtful.empty();
       ++place) {
    const auto find = [&](const std::vector<std::size_t>& hashes) {
      const std::size_t hash = hashes[static_cast<std::size_t>(place)];
      const auto found = stream.doubtful.lower_bound({hash, 0});
      return found != stream.doubtful.end() && found->first == hash ? found : stream.doubtful.end();
    };
    auto earliest = find(attempt.dated_hashes);
    if (earliest == stream.doubtful.end()) earliest = find(attempt.hashes);
    if (earliest == stream.doubtful.end()) continue;
    const std::int64_t number = stream.doubtful.extract(earliest).value().second;
    const bool goes_on = !runs.empty() && runs.back().place + runs.back().count == place &&
                         runs.back().earlier + runs.back().count == number;
    if (!goes_on) runs.push_back({place, 0, number});
    ++runs.back().count;
  }
  return runs;
}

// A batch's numbers must be one run. And under a new sequence nothing was promised about the old
// copy, which the audit would take the same number for.
std::int64_t RecordNumbers::first_number(Stream& stream, const Attempt& attempt,
                                         scenario::BatchNotes& notes) {
  notes.resent = claim(stream, attempt);
  if (notes.resent.size() != 1 || attempt.batch.producer_id != no_producer_id) return stream.next;
  const auto [place, count, earlier] = notes.resent.front();
  if (place > 0 || (count < attempt.batch.records.count && earlier + count < stream.next))
    return stream.next;
  notes.resent.clear();
  return earlier;
}

void RecordNumbers::doubt(const Attempt& attempt) {
  doubt(attempt, attempt.hashes);
}

// An idempotent producer's retry is known by its sequence.
void RecordNumbers::doubt_answer(const Attempt& attempt) {
  if (attempt.is_distinctive && attempt.batch.producer_id == no_producer_id)
    doubt(attempt, attempt.dated_hashes);
}

// What an aborted transaction held is new when it comes again.
void RecordNumbers::doubt(const Attempt& attempt, std::span<const std::size_t> hashes) {
  if (attempt.batch.kind == Batch::Kind::transactional) return;
  Stream& stream = streams_[{attempt.batch.records.producer, attempt.partition}];
  if (stream.doubtful.size() > most_doubtful_records) stream.doubtful.clear();
  for (std::int64_t number = attempt.batch.records.first; const std::size_t hash : hashes)
    stream.doubtful.emplace(hash, number++);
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
