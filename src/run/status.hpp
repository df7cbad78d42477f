// The cluster as it stands at one moment.
#pragma once

#include <boost/container/flat_map.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "audit/accounts.hpp"
#include "audit/crossing/accounts.hpp"
#include "audit/group_audit.hpp"
#include "kafka/config/release.hpp"
#include "kafka/coordinator/state.hpp"
#include "kafka/protocol/metadata.hpp"

namespace highwater::cluster {

// A partition as the controller committed it, at time 0 or in one change.
struct Change {
  Instant at;
  std::shared_ptr<const PartitionState> state;
  ChangeReason reason;
};

struct PartitionStatus {
  PartitionId id{};
  std::shared_ptr<const PartitionState> state;
  std::optional<Offset> high_watermark;  // the leader's
  // By replica. For a broker that is down: its files, and the last high watermark that it had.
  boost::container::flat_map<BrokerId, Offset> log_ends;
  boost::container::flat_map<BrokerId, Offset> high_watermarks;
  Duration offline{};  // without a leader
  Duration under_min_isr{};
  Duration unwritable{};  // whatever the controller believed
  Duration unreadable{};
  std::vector<Change> history;
  std::optional<Offset> last_stable_offset;  // the leader's
};

enum class NodeState : std::uint8_t { starting, running, paused, stopping, down };

[[nodiscard]] std::string_view name_of(NodeState state);

struct LogDirStatus {
  Bytes used = 0;
  std::optional<Bytes> capacity;
  bool offline = false;
};

struct NodeStatus {
  NodeId id{};
  NodeState state = NodeState::running;
  std::optional<std::string_view> reason;  // why it is down
  bool has_lost_raft_thread = false;
  std::optional<Release> kafka;           // of a broker or controller
  SmallVector<LogDirStatus, 1> log_dirs;  // of a broker
};

struct ProducerStatus {
  NodeId id{};
  audit::Account account;
};

struct ConsumerStatus {
  NodeId id{};
  audit::Account account;
  std::int64_t lag = 0;  // committed records beyond its position
  std::vector<PartitionId> assignment;
  std::optional<Generation> generation;
};

struct ProcessorStatus {
  ConsumerStatus consumer;
  audit::RecordCounts output;
  audit::ProcessorCounts counts;  // known only after settling
};

// A group as __consumer_offsets has committed it, but for its state, which is its coordinator's.
struct GroupStatus {
  GroupId id{};
  std::optional<BrokerId> coordinator;
  std::optional<group::State> state;  // none while it has no coordinator at work
  audit::GroupBook book;
  std::vector<audit::Moment> history;  // each a GenerationBegan, at the time of its writing
};

struct SiteStatus {
  NodeId active_controller{};  // the last to have become so
  std::shared_ptr<const MetadataImage> metadata;
};

struct ClusterStatus {
  Instant at;
  NodeId active_controller{};  // of the first cluster
  std::vector<PartitionStatus> partitions;
  std::vector<NodeStatus> nodes;
  std::vector<ProducerStatus> producers;
  std::vector<ConsumerStatus> consumers;
  std::vector<GroupStatus>
      groups;  // on a cluster where none of its members began, once it has offsets
  std::vector<audit::MirrorAccount> mirrors;
  std::vector<SiteStatus> sites;
  std::vector<ProcessorStatus> processors;
};

}  // namespace highwater::cluster
