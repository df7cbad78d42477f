// What nodes report as they work: the one stream that feeds the audit, the result and the trace.
// Nothing that a node does depends on who is listening.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "kafka/protocol/api.hpp"
#include "kafka/protocol/batch.hpp"
#include "kafka/protocol/errors.hpp"
#include "kafka/protocol/group_messages.hpp"
#include "kafka/protocol/metadata.hpp"
#include "kafka/protocol/transaction_records.hpp"

namespace highwater {

// --- The timeline and the life of processes

struct StepPlayed {
  std::uint32_t step = 0;       // its place in the scenario's timeline
  bool released = false;        // its `for` has run out
  bool holds = false;           // it begins a fault that lasts
  bool alters_cluster = false;  // an operator's change, which can bear on any partition
  std::vector<NodeId> nodes;
  std::vector<NodeId> peers;  // `to` or `except`
};

struct SettlingBegan {};

struct ProcessStarted {
  IncarnationId incarnation{};
  bool by_supervisor = false;
};

enum class ExitReason : std::uint8_t {
  stopped,
  killed,
  power_cut,
  disk_failure,
  registration_timeout,
  metadata_fault,         // its copy of the metadata log contradicts the quorum's
  client_error,           // an exception reached the application
  zookeeper_unreachable,  // at start-up
  already_registered,     // the session of its previous process has not yet expired
  ahead_of_leader,        // without KAFKA-7414
  displaced,              // with the fix for late-registration
  disk_full,
  unsupported_features,  // its release cannot run what the cluster has agreed to
  unknown_protocol,      // its inter.broker.protocol.version
  fenced,                // a transactional producer has had a fatal error
};

// The process gave up by itself. No signal or power cut ended it.
[[nodiscard]] constexpr bool is_own_failure(ExitReason reason) {
  return reason != ExitReason::stopped && reason != ExitReason::killed &&
         reason != ExitReason::power_cut;
}

struct ProcessEnded {
  ExitReason reason = ExitReason::stopped;
  std::optional<BrokerEpoch> marker;  // the clean-shutdown marker that a broker left
};

struct PowerLost {
  bool wiped = false;
  bool for_good = false;  // the broker has been removed
};

// The process that has just started has another release, file or address than the one before.
struct ServerChanged {
  std::string release;                                  // empty if it is the same
  std::shared_ptr<const TopicSettings> topic_defaults;  // null likewise
  bool has_moved = false;
};

// --- Brokers

enum class BrokerPhase : std::uint8_t {
  starting,    // registering, and catching up on metadata
  recovering,  // loading its logs, then waiting to be unfenced
  running,
  controlled_shutdown,
  flushing,
};

struct BrokerPhaseChanged {
  BrokerPhase phase = BrokerPhase::starting;
};

// It takes no part in these partitions until it is restarted.
struct DirectoryFailed {
  Volume volume{};
  bool is_full = false;
  std::vector<PartitionId> partitions;
};

// A client's first throttle on this broker, or its first after a minute without.
struct ClientThrottled {
  std::string client_id;
  bool fetches = false;
  Duration by{};
};

// It has closed a connection, on a request of a version that it does not know.
struct VersionRefused {
  Api api{};
  std::optional<BrokerId> sender;  // none: a client
};

struct RoleChanged {
  PartitionId partition{};
  std::optional<BrokerId> leader;
  LeaderEpoch epoch{};
  bool leads = false;
  Offset log_end;
  Offset high_watermark;
};

struct HighWatermarkMoved {
  PartitionId partition{};
  LeaderEpoch epoch{};
  bool leads = false;
  Offset high_watermark;
};

// A follower was told that its log parts from the leader's.
struct DivergenceFound {
  PartitionId partition{};
  EpochEnd leaders;
  bool needs_another_round = false;  // it does not know the epoch that the leader named
};

// Batches left the end of a replica's log.
struct LogCut {
  enum class Cause : std::uint8_t {
    divergence,    // the leader's log differs from here on
    unconfirmed,   // they are above its high watermark, and it has no epoch to go by
    out_of_range,  // the leader's log ends before this one, or starts after it
    power_cut,
    wipe,
    removed,  // the metadata no longer has the broker among the replicas
    deleted,  // with its topic
  };
  PartitionId partition{};
  Cause cause = Cause::divergence;
  std::optional<BrokerId> leader;  // whom it was following
  Offset to;
  Offset high_watermark;  // before the cut
  std::shared_ptr<const std::vector<Batch>> removed;
  TopicUuid topic = first_topic_uuid;
};

struct LogStartMoved {
  PartitionId partition{};
  Offset log_start;
  bool by_request = false;  // and not by retention
};

// The cleaner has been through a replica's log.
struct LogCleaned {
  PartitionId partition{};
  Offset up_to;
  std::int64_t removed = 0;     // records
  std::int64_t tombstones = 0;  // among them, for their age
  std::int64_t markers = 0;
};

struct IsrProposed {
  PartitionId partition{};
  BrokerList from;
  BrokerList to;
  bool by_message_lag =
      false;  // it drops a follower for replica.lag.max.messages, and not for time
};

// Within one leader epoch, a leader has taken up a committed ISR or another min ISR.
struct IsrTakenUp {
  PartitionId partition{};
  BrokerList isr;
  bool under_min_isr = false;
};

struct IsrProposalRefused {
  PartitionId partition{};
  Error error = Error::none;
};

// Metadata that is no newer than a leader's own state has replaced its pending addition, which the
// controller may still commit.
struct IsrAdditionForgotten {
  PartitionId partition{};
  BrokerId follower{};
};

// A client was told the latest offset.
struct LatestOffsetAnswered {
  PartitionId partition{};
  LeaderEpoch epoch{};
  Offset offset;
};

// --- The quorum

enum class QuorumRole : std::uint8_t {
  unattached,
  follower,
  prospective,
  candidate,
  leader,
  resigned,
};

// Voters only.
struct QuorumRoleChanged {
  QuorumRole role = QuorumRole::unattached;
  QuorumEpoch epoch{};
  std::optional<NodeId> leader;
};

// Its process lives on.
struct RaftThreadDied {
  ExitReason reason{};
};

struct ControllerActivated {
  QuorumEpoch epoch{};                         // in ZooKeeper mode, the controller epoch
  std::shared_ptr<const MetadataImage> image;  // all of it committed; null in ZooKeeper mode
};

// A replica, voter or observer, has learnt that this entry of its own log is committed. It
// reports entries in order, and again after a restart; those in a snapshot it does not. Of a
// ZooKeeper ensemble only the leader reports, and what its transactions mean to Kafka.
struct MetadataCommitted {
  MetadataEntry entry;
};

// --- Groups

// Why a group changes: from its coordinator, but for the poll timeout, which is the member's own.
struct GroupEvent {
  enum class Kind : std::uint8_t {
    member_left,
    session_expired,
    rebalance_timeout,  // it did not rejoin, sync or let go of a partition in time
    static_member_returned,
    poll_timeout,
    coordinator_loaded,
  };
  GroupId group{};
  Kind kind{};
  std::optional<NodeId> member;
};

// A coordinator has stored offsets that no member committed, or dropped some.
struct OffsetsChanged {
  enum class Cause : std::uint8_t {
    reset,
    expired_when_empty,
    expired_since_commit,
    topic_deleted,
    deleted
  };
  GroupId group{};
  Cause cause{};
  CommittedOffsets offsets;
};

// --- Transactions

// A coordinator has committed that state, or found it in its log.
struct TransactionChanged {
  enum class Cause : std::uint8_t { request, timeout, successor, loaded, loaded_uncommitted };
  TransactionalId id{};
  ProducerIdentity producer;
  TransactionState state{};
  Cause cause = Cause::request;
};

// What a producer knows of its transaction's end. RecordsAcked or RecordsFailed come with it.
struct TransactionEnded {
  enum class Outcome : std::uint8_t { committed, aborted, in_doubt };
  struct Part {
    PartitionId partition{};
    Records records;
  };
  Outcome outcome{};
  Error error = Error::none;  // none: as the application meant it to
  std::vector<Part> parts;
};

// A processor has given its producer one record for each of these.
struct RecordsProcessed {
  PartitionId input{};
  Offset base_offset;
  PartitionId partition{};
  Records records;  // its own
};

// --- Clients

// The application called send() this many times.
struct RecordsOffered {
  std::int64_t count = 0;
};

// These fell due while the application was blocked, and it has stopped before their turn came.
struct RecordsUnsent {
  std::int64_t count = 0;
};

struct RecordsAcked {
  PartitionId partition{};
  BrokerId broker{};
  Records records;
  std::optional<Offset> base_offset;  // unknown under acks=0
  // When they fell due, which is earlier if they had to wait for send() to return.
  Instant first_offered_at;
  Instant last_offered_at;
};

// The application was told that these failed, or never heard back.
struct RecordsFailed {
  std::optional<PartitionId> partition;  // none: they were never given one; only the count holds
  Records records;
  Error error = Error::none;
};

// A producer is sending these records again, where they could not keep their numbers.
struct RecordsRenumbered {
  PartitionId partition{};
  Records records;
  std::int64_t earlier = 0;  // the number that the first of them had
  PartitionId earlier_partition = partition;
};

// Once per batch, partition or request that met the error, whether or not it is retried.
struct ClientSawError {
  Error error = Error::none;
  std::optional<PartitionId> partition;
  std::optional<BrokerId> broker;
};

struct ProducerEpochBumped {
  ProducerEpoch epoch{};
  bool drops_id = false;  // instead, as before KIP-360
};

// poll() returned these to the application. In a group: it has also processed them.
struct RecordsConsumed {
  PartitionId partition{};
  Offset base_offset;
  Records records;
  Instant timestamp;  // of their batch
};

struct PositionMoved {
  enum class Cause : std::uint8_t {
    first_position,  // by auto.offset.reset
    out_of_range,
    truncation,
    committed,  // it takes over a partition where its group had got to
  };
  PartitionId partition{};
  Cause cause = Cause::first_position;
  std::optional<Offset> from;
  Offset to;
};

struct AdminFinished {
  std::uint32_t call = 0;
  Error error = Error::none;
  std::optional<Offset> offset;  // list_offsets: the answer
  std::int32_t elected = 0;      // elect: how many partitions got a new leader
  std::string message;           // Kafka's, with an error
};

// --- Mirrors

// A mirror has given its producer copies of these records.
struct RecordsMirrored {
  PartitionId partition{};
  Offset base_offset;
  Records records;
  PartitionId copied_to{};
  std::int64_t first_copy = 0;  // the mirror's own number for the first
};

struct MirrorEvent {
  enum class Kind : std::uint8_t {
    tasks_started,
    tasks_revoked,       // its worker cannot reach its group's coordinator
    record_refused,      // and so a task has failed
    found_gap,           // likewise, with the fix for mirror-skips-silently
    transaction_failed,  // likewise, in exactly-once mode
  };
  Kind kind{};
  std::optional<PartitionId> partition;
  Error error = Error::none;
};

// A mirror has committed a translated offset for a group on its target.
struct GroupOffsetSynced {
  GroupId group{};
  PartitionId source{};
  Offset upstream;
  PartitionId partition{};
  Offset downstream;
};

// The process that starts next on this node uses the cluster of the observation.
struct FailedOver {
  std::uint32_t step = 0;
  SiteId from{};
};

// --- Detail, reported only while someone asks for it

struct MessageSent {
  NodeId to{};
  Api api{};
  bool is_request = false;
  Bytes bytes = 0;
  ConnectionId connection{};
};

// The process has read the oldest unread message of that connection.
struct MessageRead {
  ConnectionId connection{};
};

// A batch in a Produce request has reached a stage of its way.
struct BatchMoved {
  enum class Stage : std::uint8_t {
    sent,
    received,  // by a network thread
    queued,
    dequeued,  // by an I/O thread
    parked,    // in purgatory
    answered,
  };
  PartitionId partition{};
  Batch batch;
  Stage stage{};
  Instant at;                 // some stages are known only a little later
  Error error = Error::none;  // of the answer
};

struct BatchAppended {
  PartitionId partition{};
  bool leads = false;
  Batch batch;
};

// A leader has heard that the controller took its proposal, and had not yet learnt so from
// metadata.
struct IsrProposalAccepted {
  PartitionId partition{};
  bool expands = false;
};

// The stages of Kafka's request metrics.
struct RequestServed {
  Api api{};
  Duration request_queue{};
  Duration local{};
  Duration remote{};
  Duration response_queue{};
  Duration response_send{};
  Bytes record_bytes = 0;  // in the response
};

using AnyFact = std::variant<
    StepPlayed, SettlingBegan, ProcessStarted, ProcessEnded, PowerLost, BrokerPhaseChanged,
    RoleChanged, HighWatermarkMoved, DivergenceFound, LogCut, LogStartMoved, IsrProposed,
    IsrTakenUp, IsrProposalRefused, IsrAdditionForgotten, LatestOffsetAnswered, QuorumRoleChanged,
    ControllerActivated, MetadataCommitted, GroupEvent, RecordsOffered, RecordsUnsent, RecordsAcked,
    RecordsFailed, ClientSawError, ProducerEpochBumped, RecordsConsumed, PositionMoved,
    AdminFinished, RecordsMirrored, MirrorEvent, GroupOffsetSynced, FailedOver, MessageSent,
    MessageRead, BatchMoved, BatchAppended, IsrProposalAccepted, RequestServed, ServerChanged,
    DirectoryFailed, ClientThrottled, VersionRefused, OffsetsChanged, LogCleaned,
    TransactionChanged, TransactionEnded, RecordsProcessed, RecordsRenumbered, RaftThreadDied>;

// Like a Message, it is copied, moved and destroyed in one file, which spares the compiler.
struct Fact : AnyFact {
  using AnyFact::AnyFact;
  Fact();
  Fact(const Fact& other);
  Fact(Fact&& other) noexcept;
  Fact& operator=(const Fact& other);
  Fact& operator=(Fact&& other) noexcept;
  ~Fact();
};

// A record's ordinary way, which nearly all facts are about. Those who look for events can skip it.
[[nodiscard]] inline bool is_routine(const Fact& fact) {
  return std::holds_alternative<HighWatermarkMoved>(fact) ||
         std::holds_alternative<RecordsOffered>(fact) ||
         std::holds_alternative<RecordsAcked>(fact) ||
         std::holds_alternative<RecordsConsumed>(fact) ||
         std::holds_alternative<RecordsMirrored>(fact);
}

struct Observation {
  Instant at;
  NodeId node{};
  Fact fact;
  SiteId site{};  // the cluster that it is about
};

}  // namespace highwater
