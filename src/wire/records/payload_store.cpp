#include "wire/records/payload_store.hpp"
#include <unistd.h>
#include "wire/codec.hpp"

namespace highwater::wire {

bool PayloadStore::add(PartitionId partition, const Batch& batch, std::string_view bytes,
                       std::int64_t largest_timestamp, std::uint32_t connection) {
  // A file gives its room back once none of its batches is wanted.
  constexpr Bytes file_bytes = Bytes{64} << 20U;
  if (!file_ || file_end_ >= file_bytes) {
    std::FILE* const fresh = std::tmpfile();
    if (fresh == nullptr) return false;
    file_.reset(fresh, [](std::FILE* file) { std::fclose(file); });
    file_end_ = 0;
  }
  errno = ENOSPC;  // which a short write does not say
  if (pwrite(fileno(file_.get()), bytes.data(), bytes.size(), file_end_) != std::ssize(bytes))
    return false;
  payloads_.insert_or_assign(
      key_of(partition, batch),
      Payload{batch.records, largest_timestamp, connection, file_, file_end_, std::ssize(bytes)});
  file_end_ += std::ssize(bytes);
  size_ += std::ssize(bytes);
  return true;
}

PayloadStore::Payload* PayloadStore::find(PartitionId partition, const Batch& batch) {
  const auto later = payloads_.upper_bound(key_of(partition, batch));
  if (later == payloads_.begin()) return nullptr;
  auto& [key, payload] = *std::prev(later);
  const bool has_it = std::get<PartitionId>(key) == partition &&
                      std::get<Instant>(key) == batch.timestamp &&
                      payload.records.includes(batch.records);
  return has_it ? &payload : nullptr;
}

void PayloadStore::append_to(std::string& out, const Payload& payload) {
  const std::size_t start = out.size();
  const auto size = static_cast<std::size_t>(payload.size);
  out.resize(start + size);
  if (pread(fileno(payload.file.get()), &out[start], size, payload.position) != payload.size)
    throw BadRequest{"a temporary file cannot be read"};
}

void PayloadStore::mark(PartitionId partition, const Batch& batch) {
  if (Payload* payload = find(partition, batch)) {
    payload->is_marked = true;
    payload->is_travelling = false;
  }
}

// Nothing says what became of a batch under acks=0, or on a connection that was lost. But it cannot
// be behind one that followed it, and TCP gives up in the end.
void PayloadStore::sweep(Instant now) {
  constexpr Duration longest_journey = 1000s;
  std::map<std::uint32_t, Instant> arrived;  // the newest of each connection
  for (const auto& [key, payload] : payloads_) {
    Instant& newest = arrived[payload.connection];
    if (!payload.is_travelling) newest = std::max(newest, std::get<Instant>(key));
  }
  for (auto each = payloads_.begin(); each != payloads_.end();) {
    Payload& payload = each->second;
    const Instant sent = std::get<Instant>(each->first);
    payload.is_travelling &= sent >= arrived[payload.connection] && now - sent < longest_journey;
    const bool stays = std::exchange(payload.is_marked, false) || payload.is_travelling;
    if (!stays) size_ -= payload.size;
    each = stays ? std::next(each) : payloads_.erase(each);
  }
}

}  // namespace highwater::wire
