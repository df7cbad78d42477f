// What a MirrorMaker process is told, for one direction.
#pragma once

#include <vector>

#include "kafka/client/admin.hpp"
#include "kafka/client/batch_sizes.hpp"
#include "kafka/client/consumer_setup.hpp"
#include "kafka/config/mirror_settings.hpp"

namespace highwater::mirror {

// One of the two clusters.
struct Side {
  SiteId site{};
  client::AdminSetup admin;
  ConsumerSettings reader;  // of MirrorMaker's own topics
  ProducerSettings writer;
};

// A topic that passes the filter, whether or not it exists yet.
struct CopiedTopic {
  TopicId source{};
  TopicId remote{};
  client::RecordShape shape;  // the average of its records
};

// Likewise a group, as each cluster knows it.
struct CopiedGroup {
  GroupId source{};
  GroupId target{};
};

// One of MirrorMaker's own topics. Each has one partition.
struct OwnTopic {
  SiteId site{};
  TopicId topic{};
  PartitionId partition{};
  std::int32_t replication_factor = 1;
};

struct MirrorSetup {
  MirrorSettings settings;
  Rules rules;
  Side source;
  Side target;
  ConsumerSettings consumer;
  ProducerSettings producer;
  std::vector<TransactionalId> transactional_ids;  // by task, in exactly-once mode
  client::ConsumerSetup worker;  // a member of a group on the target, which reads nothing
  Duration startup_time{};
  bool is_established = false;  // it has long been running at time 0

  std::vector<CopiedTopic> topics;
  std::vector<CopiedGroup> groups;
  std::int32_t remote_replication_factor = 1;
  // What an established mirror knows at time 0: how many partitions each of `topics` has.
  std::vector<std::int32_t> first_partitions;
  // The topic keys that the source's brokers set in their files. MirrorMaker leaves those alone.
  std::vector<std::string> set_in_source_files;
  // The applications whose records are above its producer's max.request.size.
  std::vector<NodeId> oversized;

  OwnTopic offsets;
  OwnTopic offset_syncs;
  OwnTopic checkpoints;
  std::vector<OwnTopic> heartbeats;

  [[nodiscard]] std::vector<OwnTopic> own_topics() const {
    std::vector<OwnTopic> all = heartbeats;
    all.insert(all.end(), {offsets, offset_syncs, checkpoints});
    return all;
  }
  [[nodiscard]] const Side& side_of(const OwnTopic& own) const {
    return own.site == source.site ? source : target;
  }
};

// A source partition, and the partition of the same number that its records go to.
struct CopiedPartition {
  PartitionId source{};
  PartitionId remote{};
  std::size_t topic = 0;  // in MirrorSetup::topics
  bool operator==(const CopiedPartition&) const = default;
};

}  // namespace highwater::mirror
