// An operator's requests, which any broker passes on to the controller, and their responses.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kafka/protocol/config.hpp"
#include "kafka/protocol/errors.hpp"
#include "kafka/protocol/ids.hpp"
#include "kafka/protocol/metadata.hpp"

namespace highwater {

struct Refusal {
  Error error = Error::none;
  std::string message;
};

// Kafka answers for each item of a request. The others go ahead when one is refused.
template <class Request>
struct AdminResponse {
  Error error = Error::none;  // of the whole request
  std::optional<Refusal> first_refusal;

  void refuse(Refusal refusal) {
    if (!first_refusal) first_refusal = std::move(refusal);
  }
};

struct CreateTopicsRequest {
  struct Topic {
    TopicId topic{};
    std::optional<std::int32_t> partitions;  // none: the controller's default
    std::optional<std::int32_t> replication_factor;
    Assignment assignment;  // if there is one, the two above do not count
    Config config;
  };
  std::vector<Topic> topics;
  bool validates_only = false;
};
using CreateTopicsResponse = AdminResponse<CreateTopicsRequest>;

struct CreatePartitionsRequest {
  TopicId topic{};
  std::int32_t count = 0;  // the new total
  Assignment assignment;   // of the new ones; may be empty
  bool validates_only = false;
};
using CreatePartitionsResponse = AdminResponse<CreatePartitionsRequest>;

struct AlterPartitionReassignmentsRequest {
  struct Partition {
    TopicPartition partition;
    std::optional<BrokerList> replicas;  // none: cancel
  };
  std::vector<Partition> partitions;
};
using AlterPartitionReassignmentsResponse = AdminResponse<AlterPartitionReassignmentsRequest>;

// Kafka's tool asks separately for the replicas of partitions that are at rest. Here those that
// `also` names come in the same answer.
struct ListPartitionReassignmentsRequest {
  std::vector<TopicPartition> also;
};

struct ListPartitionReassignmentsResponse {
  struct Partition {
    TopicPartition partition;
    BrokerList sources;  // its replicas, but for those being added
    BrokerList adding;
  };
  Error error = Error::none;
  std::vector<Partition> partitions;
};

struct IncrementalAlterConfigsRequest {
  // With neither a topic nor a broker, it is the default for all brokers.
  struct Resource {
    std::optional<TopicId> topic;
    std::optional<BrokerId> broker;
    Config set;
    std::vector<std::string> deleted;
  };
  std::vector<Resource> resources;
  bool validates_only = false;
};
using IncrementalAlterConfigsResponse = AdminResponse<IncrementalAlterConfigsRequest>;

// In ZooKeeper mode Kafka holds its answer until every replica is gone. Here the client asks again.
struct DeleteTopicsRequest {
  TopicId topic{};
  bool only_asks = false;  // whether that has happened
};
struct DeleteTopicsResponse : AdminResponse<DeleteTopicsRequest> {
  bool is_under_way = false;
};

// An upgrade or a safe downgrade, whichever that level takes.
struct UpdateFeaturesRequest {
  Feature feature{};
  FeatureLevel level = 0;
};
using UpdateFeaturesResponse = AdminResponse<UpdateFeaturesRequest>;

struct UnregisterBrokerRequest {
  BrokerId broker{};
};
using UnregisterBrokerResponse = AdminResponse<UnregisterBrokerRequest>;

struct AddRaftVoterRequest {
  BrokerId controller{};
  DiskId disk{};
};
using AddRaftVoterResponse = AdminResponse<AddRaftVoterRequest>;

// Kafka's names a directory too, which an operator looks up in the set of voters.
struct RemoveRaftVoterRequest {
  BrokerId controller{};
};
using RemoveRaftVoterResponse = AdminResponse<RemoveRaftVoterRequest>;

struct AlterClientQuotasRequest {
  std::optional<std::string> client_id;  // none: the default
  ClientQuota quota;
};
using AlterClientQuotasResponse = AdminResponse<AlterClientQuotasRequest>;

}  // namespace highwater
