// What ZooKeeper's clients and servers say to each other.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>
#include "kafka/protocol/znode.hpp"

namespace highwater {

// --- Clients

struct ZooKeeperRequest {
  struct Connect {
    std::optional<SessionId> session;  // none: a new one
    Duration timeout{};
    std::int64_t attempt = 0;
    Zxid last_seen;
    FolderSet watches;
    Duration silent_for{};  // at time 0 it has long been connected, and is between two pings
  };
  struct Ping {};
  struct Close {};

  std::variant<Connect, Ping, ZkCall, Close> content;
};

struct ZooKeeperResponse {
  enum class Kind : std::uint8_t { connected, expired, pong, results, notification };

  Kind kind = Kind::pong;
  Zxid zxid;
  SessionId session{};  // when connected
  Duration timeout{};   // likewise, as the server has granted it
  Folder changed{};     // of a notification
  ZkResults results;
};

// --- Electing a leader

// The better of two is the greater.
struct ZkVote {
  QuorumEpoch epoch{};
  Zxid last;
  NodeId leader{};

  auto operator<=>(const ZkVote&) const = default;
};

struct ZkNotification {
  enum class State : std::uint8_t { looking, following, leading };

  NodeId from{};
  State state = State::looking;
  std::int64_t round = 0;
  ZkVote vote;
};

struct ElectionRequest : ZkNotification {};
struct ElectionResponse : ZkNotification {};

// --- Zab

struct Transaction {
  struct OpenSession {
    Duration timeout{};
    bool is_new = false;
    Duration silent_for{};
  };
  struct CloseSession {
    bool expired = false;
  };

  Zxid zxid;
  Instant at;
  SessionId session{};
  std::int64_t attempt = 0;
  std::optional<ConnectionId> origin;  // where some server is to answer
  std::variant<OpenSession, CloseSession, ZkCall> content;
};

using SharedTransaction = std::shared_ptr<const Transaction>;

// From a follower to its leader.
struct FollowerPacket {
  struct Info {
    NodeId server{};
    QuorumEpoch accepted_epoch{};
  };
  struct AckEpoch {
    QuorumEpoch current_epoch{};
    Zxid last;
    bool counts = true;  // not if it had accepted that epoch before, perhaps from another leader
  };
  struct Ack {
    Zxid logged;
  };
  struct Ping {
    std::vector<SessionId> touched;
  };

  // A transaction is a client's write, passed on.
  std::variant<Info, AckEpoch, Ack, Ping, SharedTransaction> content;
};

struct LeaderPacket {
  struct NewEpoch {
    QuorumEpoch epoch{};
  };
  struct NewLeader {
    std::shared_ptr<const DataTree> tree;
    std::vector<SharedTransaction> uncommitted;
  };
  struct UpToDate {};
  struct Commit {
    Zxid up_to;
  };
  struct Ping {};

  // A transaction is a proposal.
  std::variant<NewEpoch, NewLeader, UpToDate, Commit, Ping, SharedTransaction> content;
};

}  // namespace highwater
