#include "kafka/runtime/record_keys.hpp"

#include "sim/random.hpp"

namespace highwater {

namespace {

RecordKey key_in(const GroupWrite& write, std::int32_t index) {
  constexpr std::int64_t classic_group = 0;
  constexpr std::int64_t consumer_group = 1;
  const auto offset_of = [](PartitionId id) { return std::int64_t{raw(id)} + 2; };
  RecordKey key = std::visit(
      Overloaded{
          [&](const CommittedOffsets& offsets) {
            return RecordKey{offset_of(offsets.nth(index)->first)};
          },
          [&](const DeletedOffsets& deleted) {
            const bool is_offset = index < std::ssize(deleted.partitions);
            return RecordKey{is_offset ? offset_of(*deleted.partitions.nth(index)) : classic_group,
                             true};
          },
          [](const ClassicGroupRecord&) { return RecordKey{classic_group}; },
          [](const ConsumerGroupRecord&) { return RecordKey{consumer_group}; },
      },
      write.content);
  key.id += std::int64_t{raw(write.group)} << 32U;
  return key;
}

}  // namespace

RecordKey RecordKeys::of(const Batch& batch, std::int32_t index) const {
  if (place_.topic == names_->offsets_topic)
    return key_in(group_writes_->in(batch), group_writes_->place_of(batch) + index);
  if (place_.topic != names_->transaction_topic)
    return drawn(batch.records.producer, batch.records.first + index);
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
