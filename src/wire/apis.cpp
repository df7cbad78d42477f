#include "wire/apis.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr std::int16_t never_flexible = 1000;

template <class Api>
std::unique_ptr<Exchange> begin(ServedCluster& cluster, Session& session, Decoder& decoder) {
  auto served = std::make_unique<Served<Api>>(cluster, session, decoder.dialect());
  decoder.field(served->request);
  serve(*served);
  return served;
}

}  // namespace

std::int16_t ServedApi::newest_in(const Release& release) const {
  return static_cast<std::int16_t>(
      oldest - 1 +
      std::ranges::count_if(releases, [&](const Version& each) { return release.reaches(each); }));
}

// As ApiKeys has them in each release's client. KIP-848 was a preview before 4.0, and until then
// DescribeTopicPartitions was only for KRaft and had no eligible replicas to tell.
std::span<const ServedApi> served_apis() {
  static const std::vector<ServedApi> table{
      {0,
       "Produce",
       begin<Produce>,
       3,
       9,
       {"0.11.0", "1.0", "1.0", "2.0", "2.1", "2.4", "2.8", "3.7", "3.8", "4.0", "4.1"}},
      {1,
       "Fetch",
       begin<Fetch>,
       4,
       12,
       {"0.11.0", "0.11.0", "1.0", "1.1", "2.0", "2.1", "2.1", "2.3", "2.7", "3.1", "3.5", "3.5",
        "3.7", "3.9", "4.1"}},
      {2,
       "ListOffsets",
       begin<ListOffsets>,
       1,
       6,
       {"0.11.0", "0.11.0", "2.0", "2.1", "2.2", "2.8", "3.0", "3.5", "3.9", "4.0", "4.2"}},
      {3,
       "Metadata",
       begin<Metadata>,
       0,
       9,
       {"0.11.0", "0.11.0", "0.11.0", "0.11.0", "0.11.0", "1.0", "2.0", "2.1", "2.3", "2.4", "2.8",
        "2.8", "3.1", "4.0"}},
      {8,
       "OffsetCommit",
       begin<OffsetCommit>,
       2,
       8,
       {"0.11.0", "0.11.0", "2.0", "2.1", "2.1", "2.3", "2.4", "3.7", "4.2"}},
      {9,
       "OffsetFetch",
       begin<OffsetFetch>,
       1,
       6,
       {"0.11.0", "0.11.0", "0.11.0", "2.0", "2.1", "2.4", "2.5", "3.0", "3.7", "4.2"}},
      {10,
       "FindCoordinator",
       begin<FindCoordinator>,
       0,
       3,
       {"0.11.0", "0.11.0", "2.0", "2.4", "3.0", "3.8", "3.9"}},
      {11,
       "JoinGroup",
       begin<JoinGroup>,
       0,
       6,
       {"0.11.0", "0.11.0", "0.11.0", "2.0", "2.2", "2.3", "2.4", "2.5", "3.2", "3.2"}},
      {12, "Heartbeat", begin<Heartbeat>, 0, 4, {"0.11.0", "0.11.0", "2.0", "2.3", "2.4"}},
      {13, "LeaveGroup", begin<LeaveGroup>, 0, 4, {"0.11.0", "0.11.0", "2.0", "2.4", "2.4", "3.2"}},
      {14, "SyncGroup", begin<SyncGroup>, 0, 4, {"0.11.0", "0.11.0", "2.0", "2.3", "2.4", "2.5"}},
      {15,
       "DescribeGroups",
       begin<DescribeGroups>,
       0,
       5,
       {"0.11.0", "0.11.0", "2.0", "2.3", "2.4", "2.4", "4.0"}},
      {16, "ListGroups", begin<ListGroups>, 0, 3, {"0.11.0", "0.11.0", "2.0", "2.4", "2.6", "3.8"}},
      {17, "SaslHandshake", begin<SaslHandshake>, 0, never_flexible, {"0.11.0", "1.0"}},
      {18,
       "ApiVersions",
       begin<ApiVersions>,
       0,
       3,
       {"0.11.0", "0.11.0", "2.0", "2.4", "3.9", "4.4"}},
      {19,
       "CreateTopics",
       begin<CreateTopics>,
       2,
       5,
       {"0.11.0", "2.0", "2.4", "2.4", "2.7", "2.8"}},
      {20,
       "DeleteTopics",
       begin<DeleteTopics>,
       1,
       4,
       {"0.11.0", "2.0", "2.1", "2.4", "2.7", "2.8"}},
      {21, "DeleteRecords", begin<DeleteRecords>, 0, 2, {"0.11.0", "2.0", "2.6"}},
      {22,
       "InitProducerId",
       begin<InitProducerId>,
       0,
       2,
       {"0.11.0", "2.0", "2.4", "2.5", "2.7", "3.8"}},
      {23, "OffsetForLeaderEpoch", begin<OffsetForLeaderEpoch>, 2, 4, {"2.1", "2.3", "2.8"}},
      {24, "AddPartitionsToTxn", begin<AddPartitionsToTxn>, 0, 3, {"0.11.0", "2.0", "2.7", "2.8"}},
      {25, "AddOffsetsToTxn", begin<AddOffsetsToTxn>, 0, 3, {"0.11.0", "2.0", "2.7", "2.8", "3.8"}},
      {26, "EndTxn", begin<EndTxn>, 0, 3, {"0.11.0", "2.0", "2.7", "2.8", "3.8", "4.0"}},
      {28,
       "TxnOffsetCommit",
       begin<TxnOffsetCommit>,
       0,
       3,
       {"0.11.0", "2.0", "2.1", "2.5", "3.8", "4.0", "4.4"}},
      {32, "DescribeConfigs", begin<DescribeConfigs>, 1, 4, {"1.1", "2.0", "2.6", "2.8"}},
      {33, "AlterConfigs", begin<AlterConfigs>, 0, 2, {"0.11.0", "2.0", "2.8"}},
      {34, "AlterReplicaLogDirs", begin<AlterReplicaLogDirs>, 1, 2, {"2.0", "2.8"}},
      {35, "DescribeLogDirs", begin<DescribeLogDirs>, 1, 2, {"2.0", "2.6", "3.2", "3.3", "4.3"}},
      {36, "SaslAuthenticate", begin<SaslAuthenticate>, 0, 2, {"1.0", "2.2", "2.5"}},
      {37, "CreatePartitions", begin<CreatePartitions>, 0, 2, {"1.0", "2.0", "2.5", "2.7"}},
      {42, "DeleteGroups", begin<DeleteGroups>, 0, 2, {"1.1", "2.0", "2.4", "4.4"}},
      {43, "ElectLeaders", begin<ElectLeaders>, 0, 2, {"2.2", "2.4", "2.4"}},
      {44, "IncrementalAlterConfigs", begin<IncrementalAlterConfigs>, 0, 1, {"2.3", "2.4"}},
      {45, "AlterPartitionReassignments", begin<AlterPartitionReassignments>, 0, 0, {"2.4", "4.1"}},
      {46, "ListPartitionReassignments", begin<ListPartitionReassignments>, 0, 0, {"2.4"}},
      {47, "OffsetDelete", begin<OffsetDelete>, 0, never_flexible, {"2.4"}},
      {48, "DescribeClientQuotas", begin<DescribeClientQuotas>, 0, 1, {"2.6", "2.8"}},
      {49, "AlterClientQuotas", begin<AlterClientQuotas>, 0, 1, {"2.6", "2.8"}},
      {60, "DescribeCluster", begin<DescribeCluster>, 0, 0, {"2.8", "3.7", "4.0"}},
      {68, "ConsumerGroupHeartbeat", begin<ConsumerGroupHeartbeat>, 0, 0, {"4.0", "4.0"}},
      {69, "ConsumerGroupDescribe", begin<ConsumerGroupDescribe>, 0, 0, {"4.0", "4.0"}},
      {75, "DescribeTopicPartitions", begin<DescribeTopicPartitions>, 0, 0, {"4.0"}},
  };
  return table;
}

const ServedApi* served_api(std::int16_t key) {
  const auto api = std::ranges::find(served_apis(), key, &ServedApi::key);
  return api == served_apis().end() ? nullptr : &*api;
}

}  // namespace highwater::wire
