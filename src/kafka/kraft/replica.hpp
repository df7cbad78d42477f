#pragma once

#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "kafka/kraft/metadata_store.hpp"
#include "kafka/kraft/request_manager.hpp"
#include "kafka/kraft/roles.hpp"
#include "kafka/kraft/vocabulary.hpp"
#include "kafka/kraft/voter_set.hpp"

namespace highwater::kraft {

// One replica of the metadata log, voter or observer: Kafka's KafkaRaftClient.
//
// Like that class it is one thread, which takes turns between polling its role and handling one
// message. A step changes memory at once and queues the fsyncs that it needs. Until they are done
// the thread takes no further step, holds back its replies, and shows nothing of the change.
class Replica {
 public:
  // What the rest of the process can see.
  struct Standing {
    QuorumRole role = QuorumRole::unattached;
    QuorumEpoch epoch{};
    std::optional<NodeId> leader;
    bool operator==(const Standing&) const = default;
  };

  Replica(const MemberSetup& setup, MetadataStore store);

  void start(Context& context);
  void start_established(Context& context);
  void begin_shutdown(Context& context);
  [[nodiscard]] bool has_shut_down() const { return stopped_ && disk_waits_.empty(); }
  // If its thread has died, and the process has not.
  [[nodiscard]] std::optional<ExitReason> cause_of_death() const { return cause_of_death_; }
  MetadataStore release_store() && { return std::move(store_); }

  // These three only take note. poll() does the work, and must follow.
  void handle(Context& context, const Input& input);
  void receive(ConnectionId connection, Message&& request);
  // Null unless it leads in `epoch`. The entry is valid until the next call.
  const MetadataEntry* append(Instant now, QuorumEpoch epoch,
                              std::shared_ptr<const std::vector<MetadataRecord>> records);
  void poll(Context& context);

  [[nodiscard]] bool is_voter() const { return is_voter_; }
  [[nodiscard]] bool is_controller() const { return identity_.has_value(); }
  // Only of a controller that has started.
  [[nodiscard]] const ControllerIdentity& identity() const { return identity_.value(); }
  // Of each controller that it knows, while it leads.
  [[nodiscard]] std::span<const Leader::Progress> progress() const;
  [[nodiscard]] const VoterSet& voter_set() const { return voters_; }
  [[nodiscard]] const Standing& standing() const { return standing_; }
  // None until this process has learnt a high watermark.
  [[nodiscard]] std::optional<MetadataOffset> committed_end() const { return committed_end_; }
  // Whether it leads and has committed an entry of its own epoch, and so all earlier ones.
  [[nodiscard]] bool has_committed_as_leader() const;
  [[nodiscard]] const MetadataLog& log() const { return store_.log; }
  void take_snapshot(Context& context, QuorumLogEnd id) { store_.log.take_snapshot(context, id); }

 private:
  enum class Kind : std::uint8_t { client, disk, wake, linger, purgatory };

  struct Exchange {
    ConnectionId connection{};
    Message message;
  };
  struct DiskWait {
    enum class For : std::uint8_t { election, log, snapshot, writeback };
    For what = For::log;
    ElectionState election;
  };
  struct ParkedFetch {
    ConnectionId connection{};
    QuorumFetchRequest request;
    Instant deadline;
    // What it would have been told on arrival, and is told if nothing happens.
    QuorumStatus status;
    std::optional<MetadataOffset> high_watermark;
  };
  // Whether the voter that answered may be asked again at once.
  enum class Verdict : std::uint8_t { carry_on, back_off, refused };

  // The thread, in replica.cpp. A poll returns when it should next run.
  [[nodiscard]] bool is_free() const { return disk_waits_.empty() && !stopped_; }
  void introduce(NodeId self);
  VoterIndex index_of(NodeId controller);
  void make_room_for_controllers();
  void read_voters();
  [[nodiscard]] VoterIndex own_index() const;
  [[nodiscard]] QuorumStatus status(Error error = Error::none) const;
  Instant poll_role(Context& context);
  [[nodiscard]] bool may_stop(Context& context) const;
  void publish(Context& context);
  [[gnu::noinline]] void announce(Context& context, const Standing& present);
  void halt(Context& context, ExitReason reason);
  void take(Context& context, Exchange& request);
  void take(Context& context, const Answer& answer);
  void reply(Context& context, ConnectionId connection, Message&& response);
  template <class Request>
  Instant ask(Context& context, VoterIndex voter, const Request& request);
  void wait_for_disk(Context& context, DiskWait::For what);
  void begin_disk_wait(Context& context);
  void finish_disk_wait(Context& context);
  bool write(Context& context, std::span<const MetadataEntry> entries);

  // Elections, in replica_election.cpp.
  void restore_role(Context& context);
  Instant draw_election_deadline(Context& context) const;
  Instant draw_fetch_deadline(Context& context) const;
  Instant inherited_election_deadline(Context& context) const;
  void enter(Role role);
  void enter_durably(Context& context, Role role, const ElectionState& election);
  [[nodiscard]] std::optional<NodeId> vote_in(QuorumEpoch epoch) const;
  void become_unattached(Context& context, QuorumEpoch epoch);
  void become_follower(Context& context, QuorumEpoch epoch, NodeId leader);
  void stand(Context& context);
  void become_prospective(Context& context);
  void become_candidate(Context& context, QuorumEpoch epoch);
  void abandon_pre_vote(Context& context);
  void learn(Context& context, QuorumEpoch epoch, std::optional<NodeId> leader);
  bool absorb(Context& context, const QuorumStatus& heard);
  Instant poll_as(Context& context, Unattached& unattached);
  Instant poll_as(Context& context, Prospective& prospective);
  Instant poll_as(Context& context, Candidate& candidate);
  Instant poll_as(Context& context, Resigned& resigned);
  [[nodiscard]] Duration election_backoff(sim::Random& random, int losses) const;
  Instant back_off_and_stand(Context& context, Candidate& candidate);
  Instant canvass(Context& context, const Ballot& ballot, bool pre_vote);
  [[nodiscard]] bool can_grant(const VoteRequest& request) const;
  void record_vote(Context& context, NodeId candidate);
  VoteResponse serve(Context& context, const VoteRequest& request);
  BeginQuorumEpochResponse serve(Context& context, const BeginQuorumEpochRequest& request);
  EndQuorumEpochResponse serve(Context& context, const EndQuorumEpochRequest& request);
  void count_vote(Context& context, VoterIndex voter, bool granted);

  // Leading, in replica_leader.cpp.
  [[nodiscard]] Leader new_leader(Instant now) const;
  [[nodiscard]] Instant next_quorum_deadline(Instant now) const;
  void become_leader(Context& context);
  void resign(Context& context, const Leader& leader);
  Instant poll_as(Context& context, Leader& leader);
  void announce(Context& context, Leader& leader);
  void drain(Context& context, Leader& leader);
  [[nodiscard]] Error check_leads(QuorumEpoch epoch) const;
  void note_progress(Instant now, const QuorumFetchRequest& request);
  void check_in(Instant now, Leader& leader, VoterIndex voter) const;
  [[nodiscard]] bool counts(const Leader& leader, VoterIndex voter) const;
  void advance_high_watermark(const Leader& leader);
  QuorumFetchResponse read(Instant now, const QuorumFetchRequest& request);
  [[nodiscard]] bool is_worth_sending(const QuorumFetchResponse& response,
                                      const QuorumFetchRequest& request) const;
  void serve_fetch(Context& context, ConnectionId connection, const QuorumFetchRequest& request);
  FetchSnapshotResponse serve(Context& context, const FetchSnapshotRequest& request);
  void release_parked(Context& context);
  void refuse_parked(Context& context);
  void expire_parked(Context& context);

  // Following, in replica_follower.cpp.
  Instant poll_as(Context& context, Follower& follower);
  Instant fetch_from_best_voter(Context& context, const Follower& follower);
  [[nodiscard]] Duration pause_after_refusal() const;
  Instant ask_around(Context& context);
  [[nodiscard]] QuorumFetchRequest fetch_request(NodeId self) const;
  Verdict on_fetched(Context& context, const QuorumFetchResponse& response);
  Verdict on_fetched(Context& context, const FetchSnapshotResponse& response);
  [[nodiscard]] MetadataOffset known_committed() const;
  Verdict truncate(Context& context, QuorumLogEnd leader_epoch_end);
  void replicate(Context& context, const QuorumFetchResponse& response);
  void install(Context& context, const Snapshot& snapshot);

  VoterSet voters_;
  std::optional<ControllerIdentity> identity_;
  std::optional<VoterIndex> self_;  // of a controller
  bool is_voter_ = false;
  Volume volume_;
  QuorumSettings settings_;
  bool pre_vote_;
  bool jitters_longest_backoff_;
  bool check_quorum_;
  bool observer_keeps_leader_;
  bool announces_commits_;
  bool answers_divergence_at_once_;
  bool fault_halts_;
  MetadataStore store_;

  ElectionState election_;  // ahead of the store's while that is being written
  Role role_;
  std::optional<MetadataOffset> high_watermark_;  // a new leader has none
  Standing standing_;
  bool standing_observed_ = false;
  std::optional<MetadataOffset> committed_end_;

  PeerClient client_;
  RequestManager requests_;
  Instant ask_around_at_;
  std::vector<ParkedFetch> parked_;  // oldest first

  sim::Fifo<std::variant<Exchange, Answer>> inbox_;
  bool inbox_has_turn_ = false;
  Instant wake_at_;
  sim::Fifo<DiskWait> disk_waits_;
  sim::Fifo<Exchange> held_replies_;
  std::optional<Instant> shutdown_deadline_;
  bool stopped_ = false;
  std::optional<ExitReason> cause_of_death_;

  Alarm wake_alarm_;
  Alarm linger_alarm_;
  Alarm purgatory_alarm_;
};

// maybeSendRequest
template <class Request>
Instant Replica::ask(Context& context, VoterIndex voter, const Request& request) {
  if (requests_.is_ready(voter, context.now())) {
    const RequestId id = client_.send(context, voter, request);
    requests_.await(voter, id, context.now() + settings_.request_timeout);
  }
  return requests_.ready_at(voter);
}

}  // namespace highwater::kraft
