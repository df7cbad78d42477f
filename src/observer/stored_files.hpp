#pragma once

#include "kafka/log/stored_log.hpp"
#include "kafka/protocol/group_records.hpp"
#include "kafka/protocol/metadata.hpp"
#include "kafka/runtime/record_keys.hpp"

namespace highwater::observer {

// The servers' files, to be read from outside, whether or not their process runs.
class StoredFiles {
 public:
  // Null if the broker has no files for the partition, or only those of a topic that is deleted.
  [[nodiscard]] virtual const log::StoredLog* stored_log(NodeId broker,
                                                         PartitionId partition) const = 0;
  [[nodiscard]] virtual bool is_deleted(PartitionId /*partition*/, TopicUuid /*topic*/) const {
    return false;
  }
  // Null unless the broker still has the partition of such a topic.
  [[nodiscard]] virtual const log::StoredLog* deleted_log(NodeId /*broker*/,
                                                          PartitionId /*partition*/) const {
    return nullptr;
  }
  // Whether that offset of the broker's log would survive a power cut.
  [[nodiscard]] virtual bool is_on_disk(NodeId broker, PartitionId partition,
                                        Offset offset) const = 0;
  // What a batch of __consumer_offsets holds.
  [[nodiscard]] virtual const GroupWrite& payload_of(const Batch& batch) const = 0;
  [[nodiscard]] virtual RecordKeys keys_in(PartitionId partition) const = 0;
  // Where the metadata log of a server that is down ends.
  [[nodiscard]] virtual MetadataOffset metadata_end(NodeId server) const = 0;
  // What the data tree of a ZooKeeper server means to Kafka.
  [[nodiscard]] virtual MetadataImage metadata_in_tree(NodeId server) const = 0;

 protected:
  StoredFiles() = default;
  StoredFiles(const StoredFiles&) = default;
  StoredFiles& operator=(const StoredFiles&) = default;
  ~StoredFiles() = default;
};

}  // namespace highwater::observer
