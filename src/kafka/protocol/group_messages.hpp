// Requests about consumer groups, and their responses.
#pragma once

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "kafka/protocol/errors.hpp"
#include "kafka/protocol/ids.hpp"

namespace highwater {

using PartitionSet = boost::container::flat_set<PartitionId>;

// Kafka's is the client id and a random UUID, or under KIP-848 the UUID alone. These sort alike.
struct MemberId {
  std::uint32_t prefix = 0;  // the place of the client id among all of them
  std::uint64_t uuid = 0;
  NodeId client{};
  auto operator<=>(const MemberId&) const = default;
};

// Stands for bytes of a real client's, which a coordinator keeps and hands back unread.
enum class Opaque : std::uint32_t {};

// Whom a request says that it comes from.
struct Credentials {
  GroupId group{};
  std::optional<MemberId> member;
  std::optional<InstanceId> instance;
  Generation generation = no_generation;

  [[nodiscard]] bool is_anonymous() const { return !member && generation == no_generation; }
  bool operator==(const Credentials&) const = default;
};

// A classic group's leader runs one of the first four. Under KIP-848 the coordinator runs `range`
// or `uniform`. Higher numbers stand for the protocols of real clients.
enum class Assignor : std::uint8_t { range, round_robin, sticky, cooperative_sticky, uniform };
using AssignorList = SmallVector<Assignor, 4>;  // the favourite first

// What an assignor is told of a member.
struct Subscriber {
  MemberId id;
  std::optional<InstanceId> instance;
  TopicList topics;
  PartitionSet owned;
  Generation generation = no_generation;  // in which it got them
  Opaque protocols{};
  bool operator==(const Subscriber&) const = default;
};

using GroupAssignment = boost::container::flat_map<MemberId, PartitionSet>;

struct CommittedOffset {
  Offset offset;  // the next to read
  std::optional<LeaderEpoch> leader_epoch;
  Instant committed_at;             // by its coordinator
  TopicUuid topic = no_topic_uuid;  // only with Fix::offset_outlives_topic
  Opaque metadata{};
};
using CommittedOffsets = boost::container::flat_map<PartitionId, CommittedOffset>;

struct FindCoordinatorRequest {
  std::variant<GroupId, TransactionalId> key;
};

struct FindCoordinatorResponse {
  Error error = Error::none;
  BrokerId coordinator{};
  HostName host{};
};

struct DescribeGroupsRequest {
  Credentials from;  // only the group
};
struct GroupContents;

struct DescribeGroupsResponse {
  Error error = Error::none;
  std::string_view state;                         // "Empty", "Stable"
  std::shared_ptr<const GroupContents> contents;  // null if there is no such group
};

struct ListGroupsRequest {};

struct ListGroupsResponse {
  Error error = Error::none;
  std::vector<std::pair<GroupId, DescribeGroupsResponse>> groups;
};

struct DeleteGroupsRequest {
  Credentials from;  // only the group
};

struct DeleteGroupsResponse {
  Error error = Error::none;
};

// --- The classic protocol

struct JoinGroupRequest {
  GroupId group{};
  bool has_member_id = false;  // if not, the coordinator draws the UUID of `subscriber.id`
  Subscriber subscriber;
  AssignorList assignors;
  Duration session_timeout{};
  Duration rebalance_timeout{};
  bool knows_member_id_required = true;  // from version 4
};

struct JoinGroupResponse {
  Error error = Error::none;
  MemberId member;
  Generation generation = no_generation;
  Assignor assignor{};
  std::vector<Subscriber> members;  // for the group's leader alone
  bool skip_assignment = false;     // a static leader has come back to a stable group (KIP-814)
  PartitionSet assigned;            // then, to any member. Kafka has no such field
  std::optional<MemberId> leader;
};

struct SyncGroupRequest {
  Credentials from;
  GroupAssignment assignment;                               // from the leader alone
  boost::container::flat_map<MemberId, Opaque> as_written;  // if that is a real client
};

struct SyncGroupResponse {
  Error error = Error::none;
  PartitionSet assignment;
  Opaque as_written{};
};

struct HeartbeatRequest {
  Credentials from;
};

struct HeartbeatResponse {
  Error error = Error::none;
};

struct LeaveGroupRequest {
  Credentials from;
};

struct LeaveGroupResponse {
  Error error = Error::none;
};

// --- KIP-848

// In place of a member epoch.
inline constexpr Generation joining_epoch{0};
inline constexpr Generation leaving_epoch{-1};
inline constexpr Generation static_leaving_epoch{-2};  // it means to come back

struct ConsumerGroupHeartbeatRequest {
  Credentials from;
  TopicList topics;
  Duration rebalance_timeout{};
  std::optional<Assignor> assignor;
  std::optional<PartitionSet> owned;  // none: as it said before
};

struct ConsumerGroupHeartbeatResponse {
  Error error = Error::none;
  Generation member_epoch = no_generation;
  Duration heartbeat_interval{};
  PartitionSet assignment;
};

// --- Offsets

struct OffsetCommitRequest {
  Credentials from;
  CommittedOffsets partitions;
  bool is_reset = false;  // by an operator; for explanations
};

struct OffsetCommitResponse {
  Error error = Error::none;
};

struct OffsetFetchRequest {
  Credentials from;  // a classic consumer names only the group
  std::vector<PartitionId> partitions;
  bool requires_stable = false;  // it would rather wait than miss those of an open transaction
  bool takes_the_rest = false;   // then it wants the others all the same, and no error for all
};

struct OffsetFetchResponse {
  Error error = Error::none;
  CommittedOffsets partitions;  // those that have one
  PartitionSet unstable;        // with `takes_the_rest`
};

struct OffsetDeleteRequest {
  Credentials from;  // only the group
  PartitionSet partitions;
};

struct OffsetDeleteResponse {
  Error error = Error::none;
  PartitionSet subscribed;  // and so kept
};

}  // namespace highwater
