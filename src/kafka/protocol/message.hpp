#pragma once

#include <variant>

#include "kafka/protocol/admin_messages.hpp"
#include "kafka/protocol/api.hpp"
#include "kafka/protocol/broker_messages.hpp"
#include "kafka/protocol/controller_messages.hpp"
#include "kafka/protocol/group_messages.hpp"
#include "kafka/protocol/pushed_messages.hpp"
#include "kafka/protocol/quorum_messages.hpp"
#include "kafka/protocol/transaction_messages.hpp"
#include "kafka/protocol/zookeeper_messages.hpp"

namespace highwater {

// Each request is followed by its response. A server answers a connection's requests in order, so
// there are no correlation ids.
using MessageBody = std::variant<
    ApiVersionsRequest, ApiVersionsResponse, MetadataRequest, MetadataResponse,
    InitProducerIdRequest, InitProducerIdResponse, ProduceRequest, ProduceResponse, FetchRequest,
    FetchResponse, ListOffsetsRequest, ListOffsetsResponse, OffsetsForLeaderEpochRequest,
    OffsetsForLeaderEpochResponse, FindCoordinatorRequest, FindCoordinatorResponse,
    JoinGroupRequest, JoinGroupResponse, SyncGroupRequest, SyncGroupResponse, HeartbeatRequest,
    HeartbeatResponse, LeaveGroupRequest, LeaveGroupResponse, ConsumerGroupHeartbeatRequest,
    ConsumerGroupHeartbeatResponse, OffsetCommitRequest, OffsetCommitResponse, OffsetFetchRequest,
    OffsetFetchResponse, CreateTopicsRequest, CreateTopicsResponse, CreatePartitionsRequest,
    CreatePartitionsResponse, AlterPartitionReassignmentsRequest,
    AlterPartitionReassignmentsResponse, ListPartitionReassignmentsRequest,
    ListPartitionReassignmentsResponse, IncrementalAlterConfigsRequest,
    IncrementalAlterConfigsResponse, BrokerRegistrationRequest, BrokerRegistrationResponse,
    BrokerHeartbeatRequest, BrokerHeartbeatResponse, AlterPartitionRequest, AlterPartitionResponse,
    ElectLeadersRequest, ElectLeadersResponse, AssignReplicasToDirsRequest,
    AssignReplicasToDirsResponse, AllocateProducerIdsRequest, AllocateProducerIdsResponse,
    VoteRequest, VoteResponse, BeginQuorumEpochRequest, BeginQuorumEpochResponse,
    EndQuorumEpochRequest, EndQuorumEpochResponse, QuorumFetchRequest, QuorumFetchResponse,
    FetchSnapshotRequest, FetchSnapshotResponse, LeaderAndIsrRequest, LeaderAndIsrResponse,
    UpdateMetadataRequest, UpdateMetadataResponse, StopReplicaRequest, StopReplicaResponse,
    ControlledShutdownRequest, ControlledShutdownResponse, ZooKeeperRequest, ZooKeeperResponse,
    ElectionRequest, ElectionResponse, FollowerPacket, LeaderPacket, DeleteTopicsRequest,
    DeleteTopicsResponse, DeleteRecordsRequest, DeleteRecordsResponse, DescribeGroupsRequest,
    DescribeGroupsResponse, UpdateFeaturesRequest, UpdateFeaturesResponse, UnregisterBrokerRequest,
    UnregisterBrokerResponse, AddRaftVoterRequest, AddRaftVoterResponse, RemoveRaftVoterRequest,
    RemoveRaftVoterResponse, AlterClientQuotasRequest, AlterClientQuotasResponse,
    AddPartitionsToTxnRequest, AddPartitionsToTxnResponse, AddOffsetsToTxnRequest,
    AddOffsetsToTxnResponse, TxnOffsetCommitRequest, TxnOffsetCommitResponse, EndTxnRequest,
    EndTxnResponse, WriteTxnMarkersRequest, WriteTxnMarkersResponse, ListGroupsRequest,
    ListGroupsResponse, DeleteGroupsRequest, DeleteGroupsResponse, OffsetDeleteRequest,
    OffsetDeleteResponse, SaslHandshakeRequest, SaslHandshakeResponse, SaslAuthenticateRequest,
    SaslAuthenticateResponse>;

// Copying, moving and destroying so wide a variant takes many seconds to compile, so that is done
// in one file.
struct Message : MessageBody {
  using MessageBody::MessageBody;
  Message();
  Message(const Message& other);
  Message(Message&& other) noexcept;
  Message& operator=(const Message& other);
  Message& operator=(Message&& other) noexcept;
  ~Message();
};

[[nodiscard]] inline bool is_request(const Message& message) {
  return message.index() % 2 == 0;
}

[[nodiscard]] Api api_of(const Message& message);
// The response to a request of that Api with nothing in it but an error, which it must have.
[[nodiscard]] Message error_response(Api api, Error error);
// The error of a response as a whole. None if it has no such field.
[[nodiscard]] Error error_in(const Message& response);

// Close to the real encoding's size: records count in full, the rest by a flat rate.
[[nodiscard]] Bytes wire_size(const Message& message);

}  // namespace highwater
