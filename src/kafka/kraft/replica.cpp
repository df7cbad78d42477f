// The replica's thread: its queue, its turns, and its waits for the disk.
#include "kafka/kraft/replica.hpp"

#include <algorithm>
#include <utility>

#include "kafka/kraft/vocabulary.hpp"
#include "sim/assert.hpp"

namespace highwater::kraft {
namespace {

// KafkaRaftClientDriver.initiateShutdown
constexpr Duration graceful_shutdown_timeout = 5s;

QuorumSettings with_nonzero_timeouts(QuorumSettings settings) {
  for (Duration* timeout : {&settings.election_timeout, &settings.fetch_timeout,
                            &settings.request_timeout, &settings.retry_backoff}) {
    *timeout = nonzero(*timeout);
  }
  return settings;
}

// KafkaRaftManager.buildNetworkClient
ConnectionSettings quorum_connections(const ServerSettings& settings) {
  ConnectionSettings connection = settings.connection;
  connection.request_timeout = settings.quorum.request_timeout;
  connection.reconnect_backoff = 50ms;
  connection.reconnect_backoff_max = 500ms;
  return connection;
}

}  // namespace

Replica::Replica(const MemberSetup& setup, MetadataStore store)
    : voters_(setup.voters, !setup.has_dynamic_voters),
      identity_(setup.controller ? std::optional{ControllerIdentity{
                                       {}, *setup.controller, setup.disk, setup.supports}}
                                 : std::nullopt),
      volume_(setup.metadata_volume()),
      settings_(with_nonzero_timeouts(setup.settings->quorum)),
      pre_vote_(setup.rules.pre_vote),
      jitters_longest_backoff_(setup.rules.jitters_longest_backoff),
      check_quorum_(setup.rules.check_quorum),
      observer_keeps_leader_(setup.rules.observer_keeps_leader),
      announces_commits_(setup.rules.announces_commits),
      answers_divergence_at_once_(setup.rules.answers_divergence_at_once),
      fault_halts_(setup.rules.raft_fault_halts),
      store_(std::move(store)),
      election_(store_.election),
      client_(setup.voters, quorum_connections(*setup.settings), tag(Owner::quorum, Kind::client)),
      requests_(setup.voters.size()) {
  HW_ASSERT(!setup.voters.empty());
}

void Replica::start(Context& context) {
  introduce(context.self());
  store_.log.recover(context);
  // A voter vouches for its whole log, some of which a crash may have left in the page cache.
  if (is_controller()) wait_for_disk(context, DiskWait::For::log);
  restore_role(context);
}

void Replica::start_established(Context& context) {
  introduce(context.self());
  const auto leader_index = election_.leader ? voters_.find(*election_.leader) : std::nullopt;
  HW_ASSERT(leader_index.has_value());
  const Instant now = context.now();
  const MetadataOffset end = log().end().offset;
  high_watermark_ = end;
  if (leader_index != self_) {
    role_ = Follower{*leader_index, now + settings_.fetch_timeout, true};
    return;
  }
  Leader leader = new_leader(now);
  leader.epoch_start = end - 1;
  std::ranges::fill(leader.voters, Leader::Progress{.end = end, .fetched_at = now});
  role_ = std::move(leader);
}

void Replica::begin_shutdown(Context& context) {
  if (!shutdown_deadline_) shutdown_deadline_ = context.now() + graceful_shutdown_timeout;
}

void Replica::handle(Context& context, const Input& input) {
  switch (static_cast<Kind>(input.tag.kind)) {
    case Kind::client:
      client_.handle(context, input);
      for (Answer& answer : client_.answers()) inbox_.emplace_back(std::move(answer));
      client_.answers().clear();
      break;
    case Kind::disk:
      if (input.cause == Cause::disk_failed) {
        disk_waits_.clear();
        halt(context, ExitReason::disk_failure);
      } else {
        finish_disk_wait(context);
      }
      break;
    case Kind::wake: wake_alarm_.rings(context, input.tag); break;
    case Kind::linger: linger_alarm_.rings(context, input.tag); break;
    case Kind::purgatory:
      if (purgatory_alarm_.rings(context, input.tag)) expire_parked(context);
      break;
  }
}

void Replica::receive(ConnectionId connection, Message&& request) {
  if (cause_of_death_) return;
  inbox_.emplace_back(std::in_place_type<Exchange>, connection, std::move(request));
}

void Replica::poll(Context& context) {
  while (is_free()) {
    publish(context);
    inbox_has_turn_ = !inbox_has_turn_;
    if (inbox_has_turn_) {
      wake_at_ = poll_role(context);
    } else if (!inbox_.empty()) {
      auto item = inbox_.pop_front();
      std::visit([&](auto& message) { take(context, message); }, item);
    } else if (wake_at_ > context.now()) {
      wake_alarm_.set(context, wake_at_, tag(Owner::quorum, Kind::wake));
      return;
    }
  }
}

void Replica::introduce(NodeId self) {
  if (identity_) {
    identity_->node = self;
    self_ = index_of(self);
  }
  read_voters();
}

VoterIndex Replica::index_of(NodeId controller) {
  const std::size_t known = voters_.known().size();
  const VoterIndex index = voters_.learn(controller);
  if (index == known) make_room_for_controllers();
  return index;
}

void Replica::make_room_for_controllers() {
  for (const NodeId controller : voters_.known()) client_.index_of(controller);
  requests_.grow(voters_.known().size());
  if (auto* leader = std::get_if<Leader>(&role_)) leader->voters.resize(voters_.known().size());
}

// A set of voters counts from when it is in the log, and until it is truncated.
void Replica::read_voters() {
  voters_.adopt(log().voters());
  make_room_for_controllers();
  is_voter_ = self_ && voters_.includes(*self_, identity_->disk);
}

VoterIndex Replica::own_index() const {
  if (!self_) HW_UNREACHABLE();
  return *self_;
}

QuorumStatus Replica::status(Error error) const {
  return {error, election_.epoch, election_.leader};
}

Instant Replica::poll_role(Context& context) {
  if (may_stop(context)) {
    stopped_ = true;
    wait_for_disk(context, DiskWait::For::log);
    return never;
  }
  const Instant wake = std::visit([&](auto& role) { return poll_as(context, role); }, role_);
  return std::min(wake, shutdown_deadline_.value_or(never));
}

// maybeCompleteShutdown: a voter stays to help elect a leader, if there is none but itself.
bool Replica::may_stop(Context& context) const {
  if (!shutdown_deadline_) return false;
  const bool has_remote_leader = election_.leader && election_.leader != context.self();
  return context.now() >= *shutdown_deadline_ || !is_voter() || voters_.size() == 1 ||
         has_remote_leader;
}

void Replica::publish(Context& context) {
  committed_end_ = std::max(committed_end_, high_watermark_);
  const Standing present{static_cast<QuorumRole>(role_.index()), election_.epoch, election_.leader};
  if (!standing_observed_ || present != standing_) [[unlikely]]
    announce(context, present);
}

void Replica::announce(Context& context, const Standing& present) {
  standing_ = present;
  standing_observed_ = true;
  if (is_controller())
    context.observe(QuorumRoleChanged{present.role, present.epoch, present.leader});
}

// Any exception on Kafka's raft thread ends it. Before KAFKA-14644 the process lived on, with the
// leader and the metadata that it last knew of.
void Replica::halt(Context& context, ExitReason reason) {
  stopped_ = true;
  if (fault_halts_) {
    context.exit(reason);
  } else if (!cause_of_death_) {
    cause_of_death_ = context.explained(reason);
    context.observe(RaftThreadDied{*cause_of_death_});
  }
}

void Replica::take(Context& context, Exchange& request) {
  const ConnectionId connection = request.connection;
  std::visit(Overloaded{
                 [&](const QuorumFetchRequest& fetch) { serve_fetch(context, connection, fetch); },
                 [&](const OneOf<VoteRequest, BeginQuorumEpochRequest, EndQuorumEpochRequest,
                                 FetchSnapshotRequest> auto& body) {
                   reply(context, connection, serve(context, body));
                 },
                 [](const auto&) { HW_UNREACHABLE(); },
             },
             std::as_const(request.message));
}

void Replica::take(Context& context, const Answer& answer) {
  const Instant now = context.now();
  if (!requests_.expects(answer, now)) return;
  const auto on_response = Overloaded{
      [&](const QuorumFetchResponse& fetched) { return on_fetched(context, fetched); },
      [&](const FetchSnapshotResponse& fetched) { return on_fetched(context, fetched); },
      [&](const VoteResponse& vote) {
        if (!absorb(context, vote.status) || vote.status.error != Error::none)
          return Verdict::back_off;
        count_vote(context, answer.peer, vote.granted);
        return Verdict::carry_on;
      },
      [&](const BeginQuorumEpochResponse& response) {
        return absorb(context, response.status) ? Verdict::carry_on : Verdict::back_off;
      },
      [&](const EndQuorumEpochResponse& response) {
        if (!absorb(context, response.status)) return Verdict::back_off;
        if (auto* role = std::get_if<Resigned>(&role_)) role->informed.push_back(answer.peer);
        return Verdict::carry_on;
      },
      [](const auto&) -> Verdict { HW_UNREACHABLE(); },
  };
  const Verdict verdict =
      answer.response ? std::visit(on_response, *answer.response) : Verdict::back_off;
  if (!requests_.expects(answer, now)) return;  // the answer led to a new role
  // To Kafka a refusal is no failure, so a follower goes on asking a leader that has resigned, and
  // does not look for another. It does that without a pause.
  auto* follower = std::get_if<Follower>(&role_);
  const bool insists =
      verdict == Verdict::refused && follower != nullptr && follower->leader == answer.peer;
  if (insists) follower->asks_again_at = now + pause_after_refusal();
  if (insists || verdict == Verdict::carry_on) {
    requests_.reset(answer.peer);
  } else {
    requests_.back_off(answer.peer, now + (verdict == Verdict::refused ? pause_after_refusal()
                                                                       : settings_.retry_backoff));
  }
}

void Replica::reply(Context& context, ConnectionId connection, Message&& response) {
  if (is_free()) {
    respond(context, connection, std::move(response));
  } else if (!stopped_) {
    held_replies_.push_back({connection, std::move(response)});
  }
}

void Replica::wait_for_disk(Context& context, DiskWait::For what) {
  if (what == DiskWait::For::log && !log().file()) return;
  disk_waits_.push_back({what, election_});
  if (disk_waits_.size() == 1) begin_disk_wait(context);
}

void Replica::begin_disk_wait(Context& context) {
  const Tag done = tag(Owner::quorum, Kind::disk);
  const DiskWait::For what = disk_waits_.front().what;
  const std::optional<FileId> file = log().file();
  if (what == DiskWait::For::writeback) {
    context.await_writeback(done);
  } else if (what == DiskWait::For::log && file) {
    context.fsync(*file, done);
  } else {
    context.fsync_small_file(done, volume_);
  }
}

void Replica::finish_disk_wait(Context& context) {
  const DiskWait done = disk_waits_.pop_front();
  if (done.what == DiskWait::For::election) store_.election = done.election;
  if (!disk_waits_.empty()) {
    begin_disk_wait(context);
    return;
  }
  while (!held_replies_.empty()) {
    Exchange held = held_replies_.pop_front();
    respond(context, held.connection, std::move(held.message));
  }
}

bool Replica::write(Context& context, std::span<const MetadataEntry> entries) {
  switch (store_.log.append(context, entries, volume_)) {
    case sim::WriteResult::done: break;
    case sim::WriteResult::throttled: wait_for_disk(context, DiskWait::For::writeback); break;
    case sim::WriteResult::failed: halt(context, ExitReason::disk_failure); return false;
  }
  for (const MetadataEntry& entry : entries)
    entry.for_each<VotersRecord>([this](const VotersRecord&) { read_voters(); });
  return true;
}

}  // namespace highwater::kraft
