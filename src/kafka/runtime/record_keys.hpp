// Logs hold no payloads, so a record's key is worked out from which record it is.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include <span>
#include "kafka/protocol/group_records.hpp"
#include "kafka/protocol/names.hpp"
#include "kafka/protocol/transaction_records.hpp"

namespace highwater {

struct RecordKey {
  std::int64_t id = 0;  // within its partition
  bool is_tombstone = false;
};

// The producers that have keys.
struct KeyTable {
  struct Producer {
    std::int64_t keys = 0;
    std::int64_t tombstone_every = unlimited;
    bool spreads_keys = false;  // partitioner.ignore.keys: each partition gets all of them
  };

  boost::container::flat_map<NodeId, Producer> producers;
  // At time 0. What a topic gets later must not change the keys of earlier records.
  boost::container::flat_map<TopicId, std::size_t> partitions;
  // How many of so many keys hash to each of so many partitions. Many are taken to spread evenly.
  std::map<std::pair<std::int64_t, std::size_t>, std::vector<std::int64_t>> shares;
};

// Those of real producers cannot be worked out, so each batch that a compacted topic is sent has
// its own here. Their ids are negative, and so never a simulated producer's.
class RealKeys {
 public:
  void add(PartitionId partition, const Records& records, std::vector<RecordKey> keys) {
    batches_.insert_or_assign({partition, records.producer, records.first},
                              std::make_shared<const std::vector<RecordKey>>(std::move(keys)));
  }
  // From that record to the end of its batch. Empty if it has none.
  [[nodiscard]] std::span<const RecordKey> from(PartitionId partition, NodeId producer,
                                                std::int64_t number) const;

 private:
  std::map<std::tuple<PartitionId, NodeId, std::int64_t>,
           std::shared_ptr<const std::vector<RecordKey>>>
      batches_;
};

// Those of one partition. It refers to all that it is given.
class RecordKeys {
 public:
  RecordKeys(PartitionId partition, const Names& names, const KeyTable& table,
             const RealKeys& real_keys, const GroupWrites& group_writes,
             const TransactionRecords& transaction_records)
      : partition_(partition),
        place_(names.places[raw(partition)]),
        names_(&names),
        table_(&table),
        real_keys_(&real_keys),
        group_writes_(&group_writes),
        transaction_records_(&transaction_records) {}

  // If not, each of its records has a key that no other has.
  [[nodiscard]] bool may_repeat_in(const Batch& batch) const {
    return batch.has_records() &&
           (names_->is_internal(place_.topic) ||
            table_->producers.contains(batch.records.producer) ||
            !real_keys_->from(partition_, batch.records.producer, batch.records.first).empty());
  }
  // Of a record in such a batch.
  [[nodiscard]] RecordKey of(const Batch& batch, std::int32_t index) const;

 private:
  [[nodiscard]] RecordKey drawn(NodeId producer, std::int64_t number) const;

  PartitionId partition_;
  TopicPartition place_;
  const Names* names_;
  const KeyTable* table_;
  const RealKeys* real_keys_;
  const GroupWrites* group_writes_;
  const TransactionRecords* transaction_records_;
};

}  // namespace highwater
