// How a ZooKeeper server takes its leader's history, and keeps up with it.
#include "kafka/zookeeper/ensemble_server.hpp"

#include <utility>

namespace highwater::zookeeper {
namespace {

// Learner.connectToLeader: the winner of an election may not be listening yet.
constexpr int most_connects_to_leader = 5;
constexpr Duration leader_connect_delay = 100ms;

}  // namespace

void EnsembleServer::follow(Context& context, NodeId leader) {
  connect(context, role_.emplace<Following>(
                       Following{.leader = leader, .connects_left = most_connects_to_leader}));
  wait_for_leader(context, init_ticks * tick_);
}

void EnsembleServer::connect(Context& context, Following& following) {
  --following.connects_left;
  following.connection = context.connect(following.leader, zookeeper_quorum_port,
                                         tag(Owner::quorum, Kind::leader_link));
}

void EnsembleServer::handle_as(Context& context, Following& following, const Input& input) {
  if (input.cause == Cause::connected) {
    following.connects_left = 0;
    context.send(following.connection,
                 FollowerPacket{FollowerPacket::Info{context.self(), store_.accepted_epoch}});
  } else if (input.cause == Cause::message) {
    wait_for_leader(context, (following.is_up_to_date ? sync_ticks : init_ticks) * tick_);
    hear(context, following, std::get<LeaderPacket>(*input.message));
  } else if (Kind{input.tag.kind} == Kind::tick) {
    connect(context, following);
  } else if (input.cause == Cause::disconnected && following.connects_left > 0) {
    tick_alarm_.set(context, context.now() + leader_connect_delay, tag(Owner::quorum, Kind::tick));
  } else {
    look(context);
  }
}

void EnsembleServer::hear(Context& context, Following& following, const LeaderPacket& packet) {
  std::visit(
      Overloaded{
          [&](const LeaderPacket::NewEpoch& told) { accept_epoch(context, following, told.epoch); },
          [&](const LeaderPacket::NewLeader& history) { take_history(context, history); },
          [&](LeaderPacket::UpToDate) {
            following.is_up_to_date = true;
            wait_for_leader(context, sync_ticks * tick_);
            port_.open(context);
            pass_on(context, following);
          },
          [&](const SharedTransaction& proposal) { log(context, proposal); },
          [&](const LeaderPacket::Commit& told) { commit(context, told.up_to); },
          [&](LeaderPacket::Ping) {
            context.send(following.connection,
                         FollowerPacket{FollowerPacket::Ping{port_.take_touched()}});
          },
      },
      packet.content);
}

// Learner.registerWithLeader
void EnsembleServer::accept_epoch(Context& context, const Following& following, QuorumEpoch epoch) {
  if (epoch < store_.accepted_epoch) {
    look(context);
    return;
  }
  const bool is_new = std::exchange(store_.accepted_epoch, epoch) < epoch;
  context.send(following.connection, FollowerPacket{FollowerPacket::AckEpoch{
                                         store_.current_epoch, store_.last(), is_new}});
}

// Whatever it had logged beyond the leader's history goes.
void EnsembleServer::take_history(Context& context, const LeaderPacket::NewLeader& history) {
  store_.current_epoch = store_.accepted_epoch;
  store_.tree = *history.tree;
  store_.proposals.clear();
  for (const SharedTransaction& proposal : history.uncommitted)
    store_.proposals.push_back(proposal);
  store_.synced = store_.last();
  sync(context);
}

void EnsembleServer::pass_on(Context& context, Following& following) {
  if (!following.is_up_to_date) return;
  for (SharedTransaction& write : std::exchange(following.held, {}))
    context.send(following.connection, FollowerPacket{std::move(write)});
}

void EnsembleServer::wait_for_leader(Context& context, Duration patience) {
  timeout_alarm_.set(context, context.now() + patience, tag(Owner::quorum, Kind::timeout));
}

}  // namespace highwater::zookeeper
