// What ZooKeeper and its controller make of a broker's copy of the metadata: Kafka's
// ZkMetadataCache. It can lack any partition, and list a topic of which it knows only the config.
#pragma once

#include "kafka/membership/notice.hpp"

namespace highwater::broker {

void apply_configs(const membership::ConfigsRead& configs, const Names& names,
                   MetadataImage& metadata);
// Learns of the partition's topic, but not of the partition's state.
void learn_topic(const PushedPartition& pushed, MetadataImage& metadata);
void apply_update(const UpdateMetadataRequest& update, MetadataImage& metadata);

}  // namespace highwater::broker
