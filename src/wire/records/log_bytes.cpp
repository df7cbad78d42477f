#include "wire/records/log_bytes.hpp"
#include <fmt/format.h>
#include <deque>

namespace highwater::wire {
namespace {

// ControlRecordType and EndTransactionMarker, each after its version.
std::string marker_contents(const Batch& marker) {
  std::string key(2, '\0');
  std::string value(2, '\0');
  put_fixed(key, static_cast<std::int16_t>(marker.kind == Batch::Kind::commit_marker));
  put_fixed(value, raw(marker.coordinator_epoch()));
  return record_contents(key, value);
}

}  // namespace

std::string LogBytes::of(std::span<const Batch> batches) const {
  std::string out;
  out.reserve(static_cast<std::size_t>(bytes_in(batches)));
  while (!batches.empty()) {
    const Pieces pieces{batches.begin(),
                        std::ranges::find(batches.subspan(1), false, [](const Batch& each) -> bool {
                          return each.continues;
                        })};
    add(out, pieces);
    batches = batches.subspan(pieces.size());
  }
  return out;
}

void LogBytes::add(std::string& out, Pieces pieces) const {
  const Batch& first = pieces.front();
  const bool is_real =
      cluster_->layout().node(first.records.producer).kind == cluster::NodeKind::real;
  if (!is_real || std::ranges::none_of(pieces, &Batch::has_records)) {
    out += made_up(pieces);
    return;
  }
  const PayloadStore::Payload* payload = payloads_->find(partition_, first);
  if (payload == nullptr) throw BadRequest{"a response took so long that its records have expired"};
  if (payload->records != first.records) {
    out += cleaned(pieces, *payload);
    return;
  }
  const std::size_t start = out.size();
  PayloadStore::append_to(out, *payload);
  stamp_batch(out, start, first.base_offset, first.leader_epoch);
}

BatchHeader LogBytes::header_for(Pieces pieces) const {
  const Batch& first = pieces.front();
  BatchHeader header{.base_offset = first.base_offset,
                     .leader_epoch = first.leader_epoch,
                     .last_offset_delta = static_cast<std::int32_t>(pieces.back().end_offset() -
                                                                    first.base_offset - 1)};
  header.first_timestamp = header.largest_timestamp = largest_timestamp(first);
  if (first.kind != Batch::Kind::plain) header.attributes |= BatchHeader::transactional_bit;
  if (first.is_marker()) header.attributes |= BatchHeader::control_bit;
  if (first.producer_id == no_producer_id) return header;
  header.producer = first.producer_id;
  header.epoch = first.producer_epoch;
  if (!first.is_marker()) header.base_sequence = first.base_sequence;
  return header;
}

std::string LogBytes::cleaned(Pieces pieces, const PayloadStore::Payload& payload) const {
  std::string whole;
  PayloadStore::append_to(whole, payload);
  const OpenBatch open{whole};
  std::vector<Record> kept;
  for (const Batch& piece : pieces) {
    for (std::int64_t number = piece.records.first; number < piece.records.end() && !piece.is_hole;
         ++number) {
      kept.push_back(open.records()[static_cast<std::size_t>(number - payload.records.first)]);
      kept.back().offset_delta = number - pieces.front().records.first;
    }
  }
  BatchHeader header = header_for(pieces);
  header.attributes = open.header().attributes;
  header.first_timestamp = open.header().first_timestamp;
  return build_batch(header, kept);
}

std::string LogBytes::made_up(Pieces pieces) const {
  std::deque<std::string> contents;
  std::vector<Record> records;
  for (const Batch& piece : pieces) {
    for (std::int32_t index = 0; index < piece.records.count && !piece.is_hole; ++index)
      records.push_back({.offset_delta = piece.base_offset + index - pieces.front().base_offset,
                         .contents = contents.emplace_back(contents_of(piece, index))});
  }
  return build_batch(header_for(pieces), records);
}

std::string LogBytes::contents_of(const Batch& piece, std::int32_t index) const {
  if (piece.is_marker()) return marker_contents(piece);
  const std::string value =
      fmt::format("{:<{}}",
                  fmt::format("{} #{}", cluster_->layout().name_of(piece.records.producer),
                              piece.records.first + index),
                  std::max((piece.bytes - batch_header_bytes) / piece.records.count, 1));
  const RecordKeys keys = cluster_->nodes.keys_in(partition_);
  if (!keys.may_repeat_in(piece)) return record_contents(std::nullopt, value);
  const RecordKey key = keys.of(piece, index);
  return record_contents(fmt::format("key-{}", key.id),
                         key.is_tombstone ? std::nullopt : std::optional<std::string_view>{value});
}

std::int64_t LogBytes::largest_timestamp(const Batch& batch) const {
  const PayloadStore::Payload* payload = payloads_->find(partition_, batch);
  return payload != nullptr ? payload->largest_timestamp : clock_.ms_at(batch.timestamp);
}

std::vector<LogBytes::Found> LogBytes::records_of(Batch batch, Offset from) const {
  from = std::max(from, batch.base_offset);
  if (batch.is_backlog()) batch = batch.backlog_between(from, from + 1);
  const std::string bytes = of({&batch, 1});
  const OpenBatch open{bytes};
  std::vector<Found> found;
  for (const Record& record : open.records()) {
    const Offset offset = batch.base_offset + record.offset_delta;
    if (offset >= from) found.push_back({offset, open.timestamp_of(record), batch.leader_epoch});
  }
  return found;
}

std::optional<LogBytes::Found> LogBytes::search(const log::BatchList& batches, Offset from,
                                                Offset to, std::int64_t timestamp) const {
  for (std::size_t index = batches.find(from), end = batches.find(to); index < end; ++index) {
    const Batch& batch = batches[index].batch;
    if (!batch.has_records() || largest_timestamp(batch) < timestamp) continue;
    for (const Found& record : records_of(batch, from)) {
      if (record.timestamp >= timestamp) return record;
    }
  }
  return std::nullopt;
}

// From the end, since timestamps mostly rise, and so few batches have to be opened.
std::optional<LogBytes::Found> LogBytes::newest(const log::BatchList& batches, Offset from,
                                                Offset to) const {
  std::optional<Found> best;
  for (std::size_t index = batches.find(to), first = batches.find(from); index-- > first;) {
    const Batch& batch = batches[index].batch;
    if (!batch.has_records() || (best && largest_timestamp(batch) < best->timestamp)) continue;
    const std::vector<Found> records = records_of(batch, from);
    const auto own = std::ranges::max_element(records, {}, &Found::timestamp);
    if (own != records.end() && (!best || own->timestamp >= best->timestamp)) best = *own;
  }
  return best;
}

}  // namespace highwater::wire
