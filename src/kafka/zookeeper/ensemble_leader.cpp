// How a ZooKeeper server gathers a majority, orders writes, and expires sessions.
#include "kafka/zookeeper/ensemble_server.hpp"

#include <algorithm>
#include <utility>

namespace highwater::zookeeper {

void EnsembleServer::lead(Context& context) {
  context.listen(zookeeper_quorum_port, tag(Owner::quorum, Kind::listener));
  tick_alarm_.set(context, context.now() + tick_ / 2, tag(Owner::quorum, Kind::tick));
  advance(context, role_.emplace<Leading>(
                       Leading{.epoch = next(store_.accepted_epoch), .began = context.now()}));
}

void EnsembleServer::handle_as(Context& context, Leading& leading, const Input& input) {
  auto& learners = leading.learners;
  const auto learner = std::ranges::find(learners, input.connection, &Learner::connection);
  if (input.cause == Cause::timer) {
    if (Kind{input.tag.kind} == Kind::tick) {
      tick(context, leading);
    } else {
      expire_sessions(context, leading);
    }
  } else if (input.cause == Cause::accepted) {
    learners.push_back({input.connection, context.now()});
  } else if (input.cause == Cause::disconnected) {
    learners.erase(learner);
  } else if (hear(context, leading, *learner, std::get<FollowerPacket>(*input.message))) {
    advance(context, leading);
  } else {
    look(context);
  }
}

// Returns false if the follower knows more than this server, which then must not lead.
bool EnsembleServer::hear(Context& context, Leading& leading, Learner& learner,
                          const FollowerPacket& packet) {
  learner.heard_at = context.now();
  bool may_lead = true;
  std::visit(Overloaded{
                 [&](const FollowerPacket::Info& info) {
                   // One server counts once, though its earlier connection may linger.
                   for (Learner& other : leading.learners) {
                     if (other.server == info.server) other.stage = Stage::unknown;
                   }
                   learner.server = info.server;
                   learner.stage = Stage::introduced;
                   if (leading.stage == Stage::introduced)
                     leading.epoch = std::max(leading.epoch, next(info.accepted_epoch));
                 },
                 [&](const FollowerPacket::AckEpoch& ack) {
                   if (learner.stage != Stage::told_epoch) return;
                   learner.stage = Stage::acked_epoch;
                   learner.counts = ack.counts;
                   may_lead = leading.stage != Stage::told_epoch || !ack.counts ||
                              std::pair{ack.current_epoch, ack.last} <=
                                  std::pair{store_.current_epoch, store_.last()};
                 },
                 [&](const FollowerPacket::Ack& ack) {
                   learner.logged = ack.logged;
                   if (learner.stage != Stage::synchronising) return;
                   learner.stage = Stage::in_sync;
                   if (leading.stage == Stage::in_sync)
                     context.send(learner.connection, LeaderPacket{LeaderPacket::UpToDate{}});
                 },
                 [&](const FollowerPacket::Ping& ping) { touch(context, leading, ping.touched); },
                 [&](const SharedTransaction& write) { propose(context, leading, *write); },
             },
             packet.content);
  return may_lead;
}

template <class Predicate>
bool EnsembleServer::has_majority(const Leading& leading, Predicate counts) const {
  return is_majority(1 + static_cast<std::size_t>(std::ranges::count_if(leading.learners, counts)),
                     servers_.size());
}

// Leader.lead: getEpochToPropose, waitForEpochAck and waitForNewLeaderAck.
void EnsembleServer::advance(Context& context, Leading& leading) {
  const auto has_reached = [](Stage stage) {
    return [stage](const Learner& each) { return each.stage >= stage; };
  };
  const auto has_accepted = [](const Learner& each) {
    return each.stage >= Stage::acked_epoch && each.counts;
  };
  if (leading.stage == Stage::introduced && has_majority(leading, has_reached(Stage::introduced))) {
    leading.stage = Stage::told_epoch;
    store_.accepted_epoch = leading.epoch;
  }
  if (leading.stage == Stage::told_epoch && has_majority(leading, has_accepted)) {
    leading.stage = Stage::synchronising;
    store_.current_epoch = leading.epoch;
    store_.synced = store_.last();
  }
  for (Learner& learner : leading.learners) advance(context, leading, learner);
  if (leading.stage == Stage::synchronising && has_majority(leading, has_reached(Stage::in_sync)))
    begin_serving(context, leading);
  if (leading.stage == Stage::in_sync) commit_acknowledged(context, leading);
}

// ZooKeeper sends a follower only what it lacks. The whole tree comes to the same.
void EnsembleServer::advance(Context& context, const Leading& leading, Learner& learner) {
  if (learner.stage == Stage::introduced && leading.stage >= Stage::told_epoch) {
    learner.stage = Stage::told_epoch;
    context.send(learner.connection, LeaderPacket{LeaderPacket::NewEpoch{leading.epoch}});
  } else if (learner.stage == Stage::acked_epoch && leading.stage >= Stage::synchronising) {
    learner.stage = Stage::synchronising;
    context.send(learner.connection, LeaderPacket{LeaderPacket::NewLeader{
                                         std::make_shared<const DataTree>(store_.tree),
                                         {store_.proposals.begin(), store_.proposals.end()}}});
  }
}

// Every session gets a whole timeout afresh.
void EnsembleServer::begin_serving(Context& context, Leading& leading) {
  tick_phase_ = context.random().below(tick_);
  leading.stage = Stage::in_sync;
  context.observe(QuorumRoleChanged{QuorumRole::leader, leading.epoch, context.self()});
  commit_acknowledged(context, leading);
  for (const Learner& learner : leading.learners) {
    if (learner.stage == Stage::in_sync)
      context.send(learner.connection, LeaderPacket{LeaderPacket::UpToDate{}});
  }
  for (const auto& [id, session] : store_.tree.sessions)
    renew(context, leading, id, session.timeout);
  port_.open(context);
}

void EnsembleServer::propose(Context& context, Leading& leading, Transaction write) {
  if (const auto* opened = std::get_if<Transaction::OpenSession>(&write.content)) {
    if (opened->is_new || leading.expiries.contains(write.session))
      renew(context, leading, write.session, opened->timeout - opened->silent_for);
  } else if (std::holds_alternative<Transaction::CloseSession>(write.content)) {
    leading.expiries.erase(write.session);
  }
  write.zxid = {leading.epoch, store_.last().count + 1};
  write.at = context.now();
  const auto proposal = std::make_shared<const Transaction>(std::move(write));
  broadcast(context, leading, {proposal});
  log(context, proposal);
}

void EnsembleServer::commit_acknowledged(Context& context, const Leading& leading) {
  if (store_.proposals.empty()) return;
  SmallVector<Zxid, 5> logged{store_.synced};
  for (const Learner& learner : leading.learners) {
    if (learner.stage == Stage::in_sync) logged.push_back(learner.logged);
  }
  if (!is_majority(logged.size(), servers_.size())) return;
  std::ranges::sort(logged, std::greater{});
  const Zxid on_majority = logged[servers_.size() / 2];
  if (on_majority < store_.proposals.front()->zxid) return;
  broadcast(context, leading, {LeaderPacket::Commit{on_majority}});
  commit(context, on_majority);
}

void EnsembleServer::broadcast(Context& context, const Leading& leading,
                               const LeaderPacket& packet) {
  for (const Learner& learner : leading.learners) {
    if (learner.stage >= Stage::synchronising)
      context.send(learner.connection, LeaderPacket{packet});
  }
}

// A leader that is cut off serves stale reads until its followers' time is up.
void EnsembleServer::tick(Context& context, Leading& leading) {
  std::erase_if(leading.learners, [&](const Learner& learner) {
    const int ticks = learner.stage == Stage::in_sync ? sync_ticks : init_ticks;
    const bool is_silent = context.now() - learner.heard_at > ticks * tick_;
    if (is_silent) context.close(learner.connection);
    return is_silent;
  });
  const bool goes_on =
      leading.stage == Stage::in_sync
          ? has_majority(leading,
                         [](const Learner& each) { return each.stage >= Stage::synchronising; })
          : context.now() < leading.began + init_ticks * tick_;
  if (!goes_on) {
    look(context);
    return;
  }
  broadcast(context, leading, {LeaderPacket::Ping{}});
  tick_alarm_.set(context, context.now() + tick_ / 2, tag(Owner::quorum, Kind::tick));
}

// --- Sessions, which the leader alone expires

void EnsembleServer::touch(Context& context, Leading& leading,
                           std::span<const SessionId> sessions) {
  for (const SessionId id : sessions) {
    const auto session = store_.tree.sessions.find(id);
    if (session != store_.tree.sessions.end() && leading.expiries.contains(id))
      renew(context, leading, id, session->second.timeout);
  }
}

// ExpiryQueue.roundToNextInterval
void EnsembleServer::renew(Context& context, Leading& leading, SessionId session,
                           Duration timeout) {
  const Duration due = context.now().time_since_epoch() + timeout + tick_phase_;
  const Instant expiry = leading.expiries[session] =
      time_zero + (due / tick_ + 1) * tick_ - tick_phase_;
  expiry_alarm_.set(context, std::min(expiry, expiry_alarm_.deadline()),
                    tag(Owner::quorum, Kind::expiry));
}

void EnsembleServer::expire_sessions(Context& context, Leading& leading) {
  Instant next_expiry = never;
  std::vector<SessionId> expired;
  for (const auto& [session, expiry] : leading.expiries) {
    if (expiry <= context.now()) {
      expired.push_back(session);
    } else {
      next_expiry = std::min(next_expiry, expiry);
    }
  }
  for (const SessionId session : expired)
    propose(context, leading, {.session = session, .content = Transaction::CloseSession{true}});
  expiry_alarm_.set(context, next_expiry, tag(Owner::quorum, Kind::expiry));
}

}  // namespace highwater::zookeeper
