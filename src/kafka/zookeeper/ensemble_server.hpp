#pragma once

#include <boost/container/flat_map.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "kafka/zookeeper/client_port.hpp"
#include "kafka/zookeeper/election.hpp"
#include "kafka/zookeeper/ensemble_store.hpp"

namespace highwater::zookeeper {

// One ZooKeeper server: its QuorumPeer, and the Zab protocol by which a write commits once a
// majority has synced it.
//
//   Looking -> Leading, Following    the election has named a leader
//   Leading, Following -> Looking    it has no majority, or has lost its leader
//
// A new leader takes an epoch above any that a majority has accepted, checks that none of them
// knows more than it does, and gives them its history. Only then does anyone serve clients.
class EnsembleServer {
 public:
  EnsembleServer(const MemberSetup& setup, EnsembleStore store);

  [[nodiscard]] bool is_member(NodeId node) const { return contains(servers_, node); }
  [[nodiscard]] const DataTree& tree() const { return store_.tree; }
  void start(Context& context);
  // At time 0 the last server leads, as it would after an election among equals. A broker
  // that is no server drops its tree, which only told it how things stood.
  void start_established(Context& context);
  // For inputs whose owner is Owner::quorum, Owner::zookeeper_election or Owner::zookeeper_port.
  void handle(Context& context, const Input& input);

  EnsembleStore release_store() && { return std::move(store_); }

 private:
  enum class Kind : std::uint8_t { listener, leader_link, disk, tick, timeout, expiry };
  // initLimit and syncLimit of ZooKeeper's sample configuration.
  static constexpr int init_ticks = 10;
  static constexpr int sync_ticks = 5;

  // How far a leader has got with the ensemble, or with one follower.
  enum class Stage : std::uint8_t {
    unknown,
    introduced,
    told_epoch,
    acked_epoch,
    synchronising,
    in_sync
  };

  struct Learner {
    ConnectionId connection{};
    Instant heard_at;
    Stage stage = Stage::unknown;
    NodeId server{};
    bool counts = false;  // towards the majority that has accepted the epoch
    Zxid logged;
  };

  struct Looking {};

  struct Leading {
    Stage stage = Stage::introduced;
    QuorumEpoch epoch{};
    Instant began;
    std::vector<Learner> learners;
    boost::container::flat_map<SessionId, Instant> expiries;
  };

  struct Following {
    NodeId leader{};
    ConnectionId connection{};
    int connects_left = 0;

    bool is_up_to_date = false;
    // At time 0 clients can come before the leader has answered.
    std::vector<SharedTransaction> held;
  };

  // In ensemble_server.cpp.
  void look(Context& context);
  void submit(Context& context, Transaction write);
  void log(Context& context, SharedTransaction proposal);
  void sync(Context& context);
  void on_synced(Context& context);
  void commit(Context& context, Zxid up_to);
  void report(Context& context, const Transaction& transaction, const Outcome& outcome);

  // In ensemble_leader.cpp.
  void lead(Context& context);
  void handle_as(Context& context, Leading& leading, const Input& input);
  [[nodiscard]] bool hear(Context& context, Leading& leading, Learner& learner,
                          const FollowerPacket& packet);
  template <class Predicate>
  [[nodiscard]] bool has_majority(const Leading& leading, Predicate counts) const;
  void advance(Context& context, Leading& leading);
  void advance(Context& context, const Leading& leading, Learner& learner);
  void begin_serving(Context& context, Leading& leading);
  void propose(Context& context, Leading& leading, Transaction write);
  void commit_acknowledged(Context& context, const Leading& leading);
  static void broadcast(Context& context, const Leading& leading, const LeaderPacket& packet);
  void tick(Context& context, Leading& leading);
  void touch(Context& context, Leading& leading, std::span<const SessionId> sessions);
  void renew(Context& context, Leading& leading, SessionId session, Duration timeout);
  void expire_sessions(Context& context, Leading& leading);

  // In ensemble_follower.cpp.
  void follow(Context& context, NodeId leader);
  static void connect(Context& context, Following& following);
  void handle_as(Context& context, Following& following, const Input& input);
  void hear(Context& context, Following& following, const LeaderPacket& packet);
  void accept_epoch(Context& context, const Following& following, QuorumEpoch epoch);
  void take_history(Context& context, const LeaderPacket::NewLeader& history);
  static void pass_on(Context& context, Following& following);
  void wait_for_leader(Context& context, Duration patience);

  std::vector<NodeId> servers_;
  Duration tick_;
  Duration tick_phase_{};  // of its machine's clock
  EnsembleStore store_;
  Election election_;
  ClientPort port_;
  std::variant<Looking, Leading, Following> role_;

  std::uint32_t term_ = 0;       // counts its roles, to tell their fsyncs apart
  std::optional<Zxid> syncing_;  // what the fsync under way covers
  Alarm tick_alarm_;
  Alarm timeout_alarm_;
  Alarm expiry_alarm_;
};

}  // namespace highwater::zookeeper
