#pragma once

#include <variant>

#include "protocol/api.hpp"
#include "protocol/broker_messages.hpp"
#include "protocol/controller_messages.hpp"
#include "protocol/quorum_messages.hpp"

namespace highwater {

// Each request is followed by its response. A server answers a connection's requests in order, so
// there are no correlation ids.
using Message = std::variant<
    ApiVersionsRequest, ApiVersionsResponse, MetadataRequest, MetadataResponse,
    InitProducerIdRequest, InitProducerIdResponse, ProduceRequest, ProduceResponse, FetchRequest,
    FetchResponse, ListOffsetsRequest, ListOffsetsResponse, OffsetsForLeaderEpochRequest,
    OffsetsForLeaderEpochResponse, BrokerRegistrationRequest, BrokerRegistrationResponse,
    BrokerHeartbeatRequest, BrokerHeartbeatResponse, AlterPartitionRequest, AlterPartitionResponse,
    ElectLeadersRequest, ElectLeadersResponse, AssignReplicasToDirsRequest,
    AssignReplicasToDirsResponse, AllocateProducerIdsRequest, AllocateProducerIdsResponse,
    VoteRequest, VoteResponse, BeginQuorumEpochRequest, BeginQuorumEpochResponse,
    EndQuorumEpochRequest, EndQuorumEpochResponse, QuorumFetchRequest, QuorumFetchResponse,
    FetchSnapshotRequest, FetchSnapshotResponse>;

[[nodiscard]] inline bool is_request(const Message& message) {
  return message.index() % 2 == 0;
}

[[nodiscard]] Api api_of(const Message& message);

// Close to the real encoding's size: records count in full, the rest by a flat rate.
[[nodiscard]] Bytes wire_size(const Message& message);

}  // namespace highwater
