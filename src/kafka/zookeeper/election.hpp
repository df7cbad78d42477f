#pragma once

#include <boost/container/flat_map.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kafka/runtime/alarm.hpp"
#include "kafka/zookeeper/vocabulary.hpp"

namespace highwater::zookeeper {

// How the servers agree on whom to try as leader: ZooKeeper's FastLeaderElection. The best vote is
// for the latest epoch, then the longest log, then the highest id. It decides nothing for good:
// the winner still has to gather a majority.
//
// ZooKeeper keeps its election connections open. Here each notification has one of its own.
class Election {
 public:
  explicit Election(std::span<const NodeId> servers);

  static void listen(Context& context);
  // lookForLeader
  void begin(Context& context, const ZkVote& own);
  void assume_settled(Context& context, const ZkVote& vote);
  // For inputs whose owner is Owner::zookeeper_election. Returns the leader when there is a new
  // one.
  std::optional<NodeId> handle(Context& context, const Input& input);

 private:
  enum class Kind : std::uint8_t { listener, peer, repeat, finalise };

  struct Peer {
    NodeId server{};
    std::optional<ConnectionId> connection;
    Instant connecting_until;
  };

  using Ballots = boost::container::flat_map<NodeId, ZkNotification>;

  [[nodiscard]] bool is_looking() const {
    return standing_.state == ZkNotification::State::looking;
  }
  void broadcast(Context& context);
  static void hang_up(Context& context, Peer& peer);
  void hear(Context& context, const ZkNotification& heard);
  void hear_candidate(Context& context, const ZkNotification& heard);
  void hear_settled(const ZkNotification& heard);
  void propose(Context& context, const ZkVote& vote);
  [[nodiscard]] bool has_majority(const Ballots& ballots, NodeId leader) const;
  [[nodiscard]] bool can_follow(const Ballots& ballots, const ZkNotification& heard) const;
  void settle(const ZkVote& vote);

  std::vector<Peer> peers_;  // itself too
  ZkNotification standing_;
  ZkVote own_vote_;
  Ballots this_round_;
  Ballots settled_;  // of servers that lead or follow
  Duration patience_{};
  Alarm repeat_;
  Alarm finalise_;
};

}  // namespace highwater::zookeeper
