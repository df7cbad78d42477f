#include "kafka/zookeeper/election.hpp"

#include <algorithm>

namespace highwater::zookeeper {
namespace {

// finalizeWait: how long a vote with a majority waits for a better one.
constexpr Duration finalise_wait = 200ms;
// zookeeper.cnxTimeout. It also bounds the pause between notifications, for which ZooKeeper leans
// on TCP's retransmissions.
constexpr Duration election_connect_timeout = 5s;

}  // namespace

Election::Election(std::span<const NodeId> servers) {
  for (const NodeId server : servers) peers_.push_back({server});
}

void Election::listen(Context& context) {
  context.listen(zookeeper_election_port, tag(Owner::zookeeper_election, Kind::listener));
}

void Election::begin(Context& context, const ZkVote& own) {
  standing_ = {context.self(), ZkNotification::State::looking, standing_.round + 1};
  own_vote_ = own;
  this_round_.clear();
  settled_.clear();
  patience_ = finalise_wait;
  propose(context, own);
  // A standalone server holds no election.
  if (peers_.size() == 1)
    finalise_.set(context, context.now(), tag(Owner::zookeeper_election, Kind::finalise));
}

void Election::assume_settled(Context& context, const ZkVote& vote) {
  standing_ = {.from = context.self(), .round = 1};
  settle(vote);
}

std::optional<NodeId> Election::handle(Context& context, const Input& input) {
  const bool was_looking = is_looking();
  switch (static_cast<Kind>(input.tag.kind)) {
    case Kind::listener:
      if (input.cause != Cause::message) break;
      hear(context, std::get<ElectionRequest>(*input.message));
      context.send(input.connection, ElectionResponse{standing_});
      context.close(input.connection);
      break;
    case Kind::peer:
      if (input.cause == Cause::connected) {
        peers_[input.tag.index].connecting_until = {};
        context.send(input.connection, ElectionRequest{standing_});
        break;
      }
      hang_up(context, peers_[input.tag.index]);
      if (input.cause == Cause::message) hear(context, std::get<ElectionResponse>(*input.message));
      break;
    case Kind::repeat:
      if (!repeat_.rings(context, input.tag)) break;
      patience_ = std::min(2 * patience_, election_connect_timeout);
      broadcast(context);
      break;
    case Kind::finalise:
      if (finalise_.rings(context, input.tag)) settle(standing_.vote);
      break;
  }
  return was_looking && !is_looking() ? std::optional{standing_.vote.leader} : std::nullopt;
}

void Election::broadcast(Context& context) {
  for (std::size_t index = 0; index < peers_.size(); ++index) {
    Peer& peer = peers_[index];
    if (peer.server == context.self() || context.now() < peer.connecting_until) continue;
    hang_up(context, peer);
    peer.connection = context.connect(peer.server, zookeeper_election_port,
                                      tag(Owner::zookeeper_election, Kind::peer, index));
    peer.connecting_until = context.now() + election_connect_timeout;
  }
  repeat_.set(context, context.now() + patience_, tag(Owner::zookeeper_election, Kind::repeat));
}

void Election::hang_up(Context& context, Peer& peer) {
  if (peer.connection) context.close(*peer.connection);
  peer = {peer.server};
}

void Election::hear(Context& context, const ZkNotification& heard) {
  if (!is_looking()) return;
  if (heard.state == ZkNotification::State::looking) {
    hear_candidate(context, heard);
  } else {
    hear_settled(heard);
  }
}

void Election::hear_candidate(Context& context, const ZkNotification& heard) {
  if (heard.round < standing_.round) return;
  if (heard.round > standing_.round) {
    standing_.round = heard.round;
    this_round_.clear();
    propose(context, std::max(heard.vote, own_vote_));
  } else if (heard.vote > standing_.vote) {
    propose(context, heard.vote);
  }
  this_round_[heard.from] = heard;
  if (!finalise_.is_set() && has_majority(this_round_, standing_.vote.leader))
    finalise_.set(context, context.now() + finalise_wait,
                  tag(Owner::zookeeper_election, Kind::finalise));
}

void Election::hear_settled(const ZkNotification& heard) {
  const bool same_round = heard.round == standing_.round;
  if (same_round) this_round_[heard.from] = heard;
  settled_[heard.from] = heard;
  if (!(same_round && can_follow(this_round_, heard)) && !can_follow(settled_, heard)) return;
  standing_.round = heard.round;
  settle(heard.vote);
}

void Election::propose(Context& context, const ZkVote& vote) {
  standing_.vote = vote;
  this_round_[standing_.from] = standing_;
  finalise_.clear();
  broadcast(context);
}

bool Election::has_majority(const Ballots& ballots, NodeId leader) const {
  const auto votes = std::ranges::count_if(
      ballots, [leader](const auto& each) { return each.second.vote.leader == leader; });
  return is_majority(static_cast<std::size_t>(votes), peers_.size());
}

// checkLeader: a majority can go on naming a leader that has died, so it must say so itself.
bool Election::can_follow(const Ballots& ballots, const ZkNotification& heard) const {
  const NodeId leader = heard.vote.leader;
  if (!has_majority(ballots, leader)) return false;
  if (leader == standing_.from) return heard.round == standing_.round;
  const auto own_word = ballots.find(leader);
  return own_word != ballots.end() && own_word->second.state == ZkNotification::State::leading;
}

void Election::settle(const ZkVote& vote) {
  using enum ZkNotification::State;
  standing_.vote = vote;
  standing_.state = vote.leader == standing_.from ? leading : following;
  repeat_.clear();
  finalise_.clear();
}

}  // namespace highwater::zookeeper
