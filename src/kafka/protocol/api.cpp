#include "kafka/protocol/api.hpp"

#include <array>

namespace highwater {
namespace {

constexpr auto api_table = std::to_array<ApiName>({
    {"ApiVersions", only(Api::api_versions)},
    {"Metadata", only(Api::metadata)},
    {"InitProducerId", only(Api::init_producer_id)},
    {"Produce", only(Api::produce)},
    {"FetchConsumer", only(Api::consumer_fetch)},
    {"FetchFollower", only(Api::replica_fetch)},
    {"ListOffsets", only(Api::list_offsets)},
    {"OffsetForLeaderEpoch", only(Api::offsets_for_leader_epoch)},
    {"FindCoordinator", only(Api::find_coordinator)},
    {"JoinGroup", only(Api::join_group)},
    {"SyncGroup", only(Api::sync_group)},
    {"Heartbeat", only(Api::heartbeat)},
    {"LeaveGroup", only(Api::leave_group)},
    {"ConsumerGroupHeartbeat", only(Api::consumer_group_heartbeat)},
    {"OffsetCommit", only(Api::offset_commit)},
    {"OffsetFetch", only(Api::offset_fetch)},
    {"CreateTopics", only(Api::create_topics)},
    {"CreatePartitions", only(Api::create_partitions)},
    {"AlterPartitionReassignments", only(Api::alter_partition_reassignments)},
    {"ListPartitionReassignments", only(Api::list_partition_reassignments)},
    {"IncrementalAlterConfigs", only(Api::incremental_alter_configs)},
    {"BrokerRegistration", only(Api::broker_registration)},
    {"BrokerHeartbeat", only(Api::broker_heartbeat)},
    {"AlterPartition", only(Api::alter_partition)},
    {"ElectLeaders", only(Api::elect_leaders)},
    {"AssignReplicasToDirs", only(Api::assign_replicas_to_dirs)},
    {"AllocateProducerIds", only(Api::allocate_producer_ids)},
    {"Vote", only(Api::vote)},
    {"BeginQuorumEpoch", only(Api::begin_quorum_epoch)},
    {"EndQuorumEpoch", only(Api::end_quorum_epoch)},
    {"FetchMetadata", only(Api::quorum_fetch)},
    {"FetchSnapshot", only(Api::fetch_snapshot)},
    {"LeaderAndIsr", only(Api::leader_and_isr)},
    {"UpdateMetadata", only(Api::update_metadata)},
    {"StopReplica", only(Api::stop_replica)},
    {"ControlledShutdown", only(Api::controlled_shutdown)},
    {"ZooKeeper", only(Api::zookeeper)},
    {"ZooKeeperElection", only(Api::zookeeper_election)},
    {"ZooKeeperQuorum", only(Api::zookeeper_quorum)},
    {"DeleteTopics", only(Api::delete_topics)},
    {"DeleteRecords", only(Api::delete_records)},
    {"DescribeGroups", only(Api::describe_groups)},
    {"UpdateFeatures", only(Api::update_features)},
    {"UnregisterBroker", only(Api::unregister_broker)},
    {"AddRaftVoter", only(Api::add_raft_voter)},
    {"RemoveRaftVoter", only(Api::remove_raft_voter)},
    {"AlterClientQuotas", only(Api::alter_client_quotas)},
    {"AddPartitionsToTxn", only(Api::add_partitions_to_txn)},
    {"AddOffsetsToTxn", only(Api::add_offsets_to_txn)},
    {"TxnOffsetCommit", only(Api::txn_offset_commit)},
    {"EndTxn", only(Api::end_txn)},
    {"WriteTxnMarkers", only(Api::write_txn_markers)},
    {"ListGroups", only(Api::list_groups)},
    {"DeleteGroups", only(Api::delete_groups)},
    {"OffsetDelete", only(Api::offset_delete)},
    {"SaslHandshake", only(Api::sasl_handshake)},
    {"SaslAuthenticate", only(Api::sasl_authenticate)},
    {"Fetch", only(Api::consumer_fetch) | only(Api::replica_fetch) | only(Api::quorum_fetch)},
});

constexpr bool is_indexed_by_api() {
  for (std::size_t index = 0; index + 1 < api_table.size(); ++index) {
    if (api_table[index].apis != only(static_cast<Api>(index))) return false;
  }
  return true;
}
static_assert(is_indexed_by_api());

}  // namespace

std::string_view name_of(Api api) {
  return api_table.at(static_cast<std::size_t>(api)).name;
}

std::span<const ApiName> api_names() {
  return api_table;
}

}  // namespace highwater
