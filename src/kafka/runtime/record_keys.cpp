#include "kafka/runtime/record_keys.hpp"

#include "sim/random.hpp"

namespace highwater {

namespace {

RecordKey key_in(const GroupWrite& write, std::int32_t index) {
  constexpr std::int64_t group_itself = 0;
  const auto offset_of = [](PartitionId id) { return std::int64_t{raw(id)} + 2; };
  RecordKey key = std::visit(
      Overloaded{
          [&](const CommittedOffsets& offsets) {
            return RecordKey{offset_of(offsets.nth(index)->first)};
          },
          [&](const DeletedOffsets& deleted) {
            const bool is_offset = index < std::ssize(deleted.partitions);
            return RecordKey{is_offset ? offset_of(*deleted.partitions.nth(index)) : group_itself,
                             true};
          },
          [](const OneOf<ClassicGroupRecord, ConsumerGroupRecord> auto&) {
            return RecordKey{group_itself};
          },
      },
      write.content);
  key.id += std::int64_t{raw(write.group)} << 32U;
  return key;
}

}  // namespace

std::span<const RecordKey> RealKeys::from(PartitionId partition, NodeId producer,
                                          std::int64_t number) const {
  const auto later = batches_.upper_bound({partition, producer, number});
  if (later == batches_.begin()) return {};
  const auto& [place, keys] = *std::prev(later);
  const auto skipped = static_cast<std::size_t>(number - std::get<std::int64_t>(place));
  const bool has_it = std::get<PartitionId>(place) == partition &&
                      std::get<NodeId>(place) == producer && skipped < keys->size();
  return has_it ? std::span{*keys}.subspan(skipped) : std::span<const RecordKey>{};
}

RecordKey RecordKeys::of(const Batch& batch, std::int32_t index) const {
  if (place_.topic == names_->offsets_topic)
    return key_in(group_writes_->in(batch), group_writes_->place_of(batch) + index);
  if (place_.topic != names_->transaction_topic) {
    const NodeId producer = batch.records.producer;
    const std::int64_t number = batch.records.first + index;
    if (table_->producers.contains(producer)) return drawn(producer, number);
    const std::span<const RecordKey> real = real_keys_->from(partition_, producer, number);
    // One that was sent before its topic was compacted supersedes nothing.
    return real.empty() ? RecordKey{(std::int64_t{raw(producer)} << 40U) + number} : real.front();
  }
  const TransactionRecord& record = transaction_records_->in(batch);
  return {raw(record.id), record.state == TransactionState::dead};
}

// The producer drew a key to choose the partition. Any other of those that hash to the same one is
// as likely, so the record can have one that need not be remembered.
RecordKey RecordKeys::drawn(NodeId producer, std::int64_t number) const {
  const KeyTable::Producer& own = table_->producers.at(producer);
  const auto index = static_cast<std::size_t>(place_.index);
  const auto first = table_->partitions.find(place_.topic);
  const std::size_t partitions = own.spreads_keys || first == table_->partitions.end()
                                     ? 1
                                     : std::max(first->second, index + 1);
  const auto shares = table_->shares.find({own.keys, partitions});
  const std::int64_t choices = shares != table_->shares.end() && partitions > 1
                                   ? shares->second[index]
                                   : own.keys / static_cast<std::int64_t>(partitions);
  sim::Random random = sim::Random{raw(producer)}.stream(static_cast<std::uint64_t>(number));
  return {random.below(std::max<std::int64_t>(choices, 1)),
          (number + 1) % own.tombstone_every == 0};
}

}  // namespace highwater
