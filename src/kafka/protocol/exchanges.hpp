// Which request and which response each Api has.
#pragma once

#include <boost/mp11/list.hpp>

#include "kafka/protocol/message.hpp"

namespace highwater {

template <Api of, class RequestBody, class ResponseBody>
struct Exchange {
  static constexpr Api api = of;
  using Request = RequestBody;
  using Response = ResponseBody;
};

// A message that is missing here does not compile.
using Exchanges = boost::mp11::mp_list<
    Exchange<Api::api_versions, ApiVersionsRequest, ApiVersionsResponse>,
    Exchange<Api::metadata, MetadataRequest, MetadataResponse>,
    Exchange<Api::init_producer_id, InitProducerIdRequest, InitProducerIdResponse>,
    Exchange<Api::produce, ProduceRequest, ProduceResponse>,
    Exchange<Api::consumer_fetch, FetchRequest, FetchResponse>,
    Exchange<Api::replica_fetch, FetchRequest, FetchResponse>,
    Exchange<Api::list_offsets, ListOffsetsRequest, ListOffsetsResponse>,
    Exchange<Api::offsets_for_leader_epoch, OffsetsForLeaderEpochRequest,
             OffsetsForLeaderEpochResponse>,
    Exchange<Api::find_coordinator, FindCoordinatorRequest, FindCoordinatorResponse>,
    Exchange<Api::join_group, JoinGroupRequest, JoinGroupResponse>,
    Exchange<Api::sync_group, SyncGroupRequest, SyncGroupResponse>,
    Exchange<Api::heartbeat, HeartbeatRequest, HeartbeatResponse>,
    Exchange<Api::leave_group, LeaveGroupRequest, LeaveGroupResponse>,
    Exchange<Api::consumer_group_heartbeat, ConsumerGroupHeartbeatRequest,
             ConsumerGroupHeartbeatResponse>,
    Exchange<Api::offset_commit, OffsetCommitRequest, OffsetCommitResponse>,
    Exchange<Api::offset_fetch, OffsetFetchRequest, OffsetFetchResponse>,
    Exchange<Api::create_topics, CreateTopicsRequest, CreateTopicsResponse>,
    Exchange<Api::create_partitions, CreatePartitionsRequest, CreatePartitionsResponse>,
    Exchange<Api::alter_partition_reassignments, AlterPartitionReassignmentsRequest,
             AlterPartitionReassignmentsResponse>,
    Exchange<Api::list_partition_reassignments, ListPartitionReassignmentsRequest,
             ListPartitionReassignmentsResponse>,
    Exchange<Api::incremental_alter_configs, IncrementalAlterConfigsRequest,
             IncrementalAlterConfigsResponse>,
    Exchange<Api::broker_registration, BrokerRegistrationRequest, BrokerRegistrationResponse>,
    Exchange<Api::broker_heartbeat, BrokerHeartbeatRequest, BrokerHeartbeatResponse>,
    Exchange<Api::alter_partition, AlterPartitionRequest, AlterPartitionResponse>,
    Exchange<Api::elect_leaders, ElectLeadersRequest, ElectLeadersResponse>,
    Exchange<Api::assign_replicas_to_dirs, AssignReplicasToDirsRequest,
             AssignReplicasToDirsResponse>,
    Exchange<Api::allocate_producer_ids, AllocateProducerIdsRequest, AllocateProducerIdsResponse>,
    Exchange<Api::vote, VoteRequest, VoteResponse>,
    Exchange<Api::begin_quorum_epoch, BeginQuorumEpochRequest, BeginQuorumEpochResponse>,
    Exchange<Api::end_quorum_epoch, EndQuorumEpochRequest, EndQuorumEpochResponse>,
    Exchange<Api::quorum_fetch, QuorumFetchRequest, QuorumFetchResponse>,
    Exchange<Api::fetch_snapshot, FetchSnapshotRequest, FetchSnapshotResponse>,
    Exchange<Api::leader_and_isr, LeaderAndIsrRequest, LeaderAndIsrResponse>,
    Exchange<Api::update_metadata, UpdateMetadataRequest, UpdateMetadataResponse>,
    Exchange<Api::stop_replica, StopReplicaRequest, StopReplicaResponse>,
    Exchange<Api::controlled_shutdown, ControlledShutdownRequest, ControlledShutdownResponse>,
    Exchange<Api::zookeeper, ZooKeeperRequest, ZooKeeperResponse>,
    Exchange<Api::zookeeper_election, ElectionRequest, ElectionResponse>,
    Exchange<Api::zookeeper_quorum, FollowerPacket, LeaderPacket>,
    Exchange<Api::delete_topics, DeleteTopicsRequest, DeleteTopicsResponse>,
    Exchange<Api::delete_records, DeleteRecordsRequest, DeleteRecordsResponse>,
    Exchange<Api::describe_groups, DescribeGroupsRequest, DescribeGroupsResponse>,
    Exchange<Api::update_features, UpdateFeaturesRequest, UpdateFeaturesResponse>,
    Exchange<Api::unregister_broker, UnregisterBrokerRequest, UnregisterBrokerResponse>,
    Exchange<Api::add_raft_voter, AddRaftVoterRequest, AddRaftVoterResponse>,
    Exchange<Api::remove_raft_voter, RemoveRaftVoterRequest, RemoveRaftVoterResponse>,
    Exchange<Api::alter_client_quotas, AlterClientQuotasRequest, AlterClientQuotasResponse>,
    Exchange<Api::add_partitions_to_txn, AddPartitionsToTxnRequest, AddPartitionsToTxnResponse>,
    Exchange<Api::add_offsets_to_txn, AddOffsetsToTxnRequest, AddOffsetsToTxnResponse>,
    Exchange<Api::txn_offset_commit, TxnOffsetCommitRequest, TxnOffsetCommitResponse>,
    Exchange<Api::end_txn, EndTxnRequest, EndTxnResponse>,
    Exchange<Api::write_txn_markers, WriteTxnMarkersRequest, WriteTxnMarkersResponse>,
    Exchange<Api::list_groups, ListGroupsRequest, ListGroupsResponse>,
    Exchange<Api::delete_groups, DeleteGroupsRequest, DeleteGroupsResponse>,
    Exchange<Api::offset_delete, OffsetDeleteRequest, OffsetDeleteResponse>,
    Exchange<Api::sasl_handshake, SaslHandshakeRequest, SaslHandshakeResponse>,
    Exchange<Api::sasl_authenticate, SaslAuthenticateRequest, SaslAuthenticateResponse>>;

}  // namespace highwater
