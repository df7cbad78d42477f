// Requests that brokers serve, and their responses. Only fields that affect behaviour are kept.
#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <vector>

#include <memory>
#include "kafka/protocol/aborted.hpp"
#include "kafka/protocol/batch.hpp"
#include "kafka/protocol/config.hpp"
#include "kafka/protocol/errors.hpp"
#include "kafka/protocol/features.hpp"

namespace highwater {

// The answering broker's belief, sent along with a not-leader error (KIP-951).
struct LeaderHint {
  BrokerId leader{};
  LeaderEpoch epoch{};
  HostName host{};
  TopicUuid topic = no_topic_uuid;
};

// In Kafka it is the client that compares the two ranges. Here the broker does.
struct ApiVersionsRequest {
  VersionRange versions;
};
struct ApiVersionsResponse {};

// No secret is simulated, only the round trips and their outcome.
struct SaslHandshakeRequest {};
struct SaslHandshakeResponse {};
struct SaslAuthenticateRequest {
  bool is_right = true;
};
struct SaslAuthenticateResponse {
  Error error = Error::none;
};

struct MetadataImage;

struct MetadataRequest {
  TopicList topics;
  bool allow_auto_create = false;
  bool with_configs = false;  // for which Kafka's clients send DescribeConfigs
  bool in_full = false;       // for a real client, which may want any of it
};

struct MetadataResponse {
  struct Partition {
    PartitionId partition{};
    std::optional<BrokerId> leader;  // none also if the broker believes the leader fenced
    LeaderEpoch leader_epoch{};
  };
  struct TopicEntry {
    TopicId topic{};
    Error error = Error::none;
    std::vector<Partition> partitions;  // in the topic's order
    Config config;                      // what is set on the topic itself
    TopicUuid uuid = first_topic_uuid;
  };
  std::vector<BrokerId> brokers;  // the unfenced ones
  std::vector<TopicEntry> topics;
  boost::container::flat_map<BrokerId, HostName> hosts;  // of those that have taken another name
  std::shared_ptr<const MetadataImage> image;            // if it was asked for in full
};

struct InitProducerIdRequest {
  std::optional<TransactionalId> transactional_id;
  Duration transaction_timeout{};
  std::optional<ProducerIdentity> current;  // of a producer that only wants a new epoch (KIP-360)
};
struct InitProducerIdResponse {
  Error error = Error::none;
  ProducerId producer_id = no_producer_id;
  ProducerEpoch epoch{};
  bool has_version_2 = false;  // transaction.version, which Kafka's clients learn from ApiVersions
};

// Whom a request within a transaction says that it comes from.
struct Transactor {
  TransactionalId id{};
  ProducerIdentity producer;
  // Then its writes add their own partitions, and each transaction has an epoch (KIP-890).
  bool has_version_2 = false;
  bool knows_abortable = false;  // as an error, which its requests' versions show
};

struct ProduceRequest {
  struct Partition {
    PartitionId partition{};
    Batch batch;
    TopicUuid topic = no_topic_uuid;
  };
  Acks acks = Acks::all;
  Duration timeout{};
  SmallVector<Partition, 2> partitions;
  std::optional<Transactor> transactor;
};

struct ProduceResponse {
  struct Partition {
    PartitionId partition{};
    Error error = Error::none;
    Offset base_offset;
    Offset log_start;
    std::optional<LeaderHint> current_leader;
  };
  SmallVector<Partition, 2> partitions;  // in the request's order
  Duration throttle{};
};

// Each connection has a fetch session (KIP-227). A full request replaces it. Any other lists only
// the partitions that are new or changed, and those to forget; the rest are fetched as before.
struct FetchRequest {
  struct Partition {
    PartitionId partition{};
    std::optional<LeaderEpoch> current_leader_epoch;
    Offset offset;
    std::optional<LeaderEpoch> last_fetched_epoch;  // followers only
    TopicUuid topic = no_topic_uuid;                // likewise
    Offset log_start;                               // likewise
    bool operator==(const Partition&) const = default;
  };
  struct Replica {
    BrokerId broker{};
    BrokerEpoch epoch{};
  };
  std::optional<Replica> replica;  // none: a consumer
  std::optional<RackId> rack;      // a consumer's client.rack
  bool full = true;
  ApiVersion version = 0;  // a follower's
  bool reads_committed = false;
  Duration max_wait{};
  Bytes min_bytes = 1;
  Bytes max_bytes = 0;
  Bytes partition_max_bytes = 0;
  SmallVector<Partition, 2> partitions;
  std::vector<PartitionId> forgotten;
};

// Lists the partitions with records, an error, a divergence, or a high watermark or log start that
// the session has not yet been told.
struct FetchResponse {
  struct Partition {
    PartitionId partition{};
    Error error = Error::none;
    std::uint32_t batch_count = 0;  // its share of `batches`
    Offset high_watermark;
    Offset log_start;
    std::optional<EpochEnd> diverging_epoch;
    std::optional<BrokerId> preferred_read_replica;  // instead of records (KIP-392)
    std::optional<LeaderHint> current_leader;
    bool partial = false;      // all that fitted is the beginning of one message (before KIP-74)
    bool all_in_sync = false;  // only with Fix::deleted_key_returns
    Offset last_stable;        // for a consumer
  };
  SmallVector<Partition, 2> partitions;
  // All partitions' batches, in order. A partition's first may begin below the offset asked for.
  SmallVector<Batch, 2> batches;
  bool to_replica = false;
  Duration throttle{};
  // For read_committed: those that overlap the batches, by partition.
  std::vector<std::pair<PartitionId, AbortedTransaction>> aborted;

  [[nodiscard]] std::vector<AbortedTransaction> aborted_in(PartitionId partition) const {
    std::vector<AbortedTransaction> own;
    for (const auto& [id, transaction] : aborted) {
      if (id == partition) own.push_back(transaction);
    }
    return own;
  }
};

struct ListOffsetsRequest {
  enum class Which : std::uint8_t { earliest, latest, last_stable };
  struct Partition {
    PartitionId partition{};
    std::optional<LeaderEpoch> current_leader_epoch;
    Which which = Which::latest;
  };
  bool from_replica = false;  // then "latest" is the log end, not the high watermark
  std::vector<Partition> partitions;
};

struct ListOffsetsResponse {
  struct Partition {
    PartitionId partition{};
    Error error = Error::none;
    Offset offset;
    std::optional<LeaderEpoch> leader_epoch;
  };
  std::vector<Partition> partitions;  // in the request's order
};

struct OffsetsForLeaderEpochRequest {
  struct Partition {
    PartitionId partition{};
    std::optional<LeaderEpoch> current_leader_epoch;
    LeaderEpoch epoch{};
  };
  std::vector<Partition> partitions;
};

struct OffsetsForLeaderEpochResponse {
  struct Partition {
    PartitionId partition{};
    Error error = Error::none;
    std::optional<EpochEnd> end;  // none: undefined
  };
  std::vector<Partition> partitions;  // in the request's order
};

struct DeleteRecordsRequest {
  PartitionId partition{};
  std::optional<Offset> before;  // none: the high watermark
  Duration timeout{};
};
struct DeleteRecordsResponse {
  Error error = Error::none;
  Offset low_watermark;
};

}  // namespace highwater
