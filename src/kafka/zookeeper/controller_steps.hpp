// The pieces of a controller's work. Kafka's controller is one thread that blocks on ZooKeeper.
// Here an event is a chain of steps, each of which makes one call at most, and no other event comes
// between.
#pragma once

#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "kafka/controller/leader_and_isr.hpp"
#include "kafka/protocol/message.hpp"

namespace highwater::zookeeper {

using Partitions = std::vector<PartitionId>;

// --- Becoming the controller

// Reads who the controller is, and resigns, takes over or stands.
struct Reelect {};
struct Claim {
  std::optional<Znode> epoch;
};
struct Load {};
struct Resign {};

// --- Brokers

struct ReadBrokers {};
struct Arrive {
  std::vector<BrokerRegistration> brokers;
};
struct Depart {
  BrokerList brokers;
};
struct AnnounceBrokers {};
struct AnswerShutdown {
  BrokerId broker{};
};

// --- Leaders and ISRs

// Tries an election for each partition that is marked offline.
struct ElectOffline {
  ChangeReason reason;
};
// Reads the state nodes, and then writes what the change makes of them.
struct Amend {
  controller::LeaderAndIsrChange change;
  Partitions partitions;
};
struct WriteAmended {
  controller::LeaderAndIsrChange change;
  Partitions partitions;
  std::vector<LeaderAndIsr> states;
};
// OfflineReplica: the broker is told to stop fetching, and leaves the ISRs.
struct Evict {
  ChangeReason reason;
  Partitions partitions;
};
struct WriteIsrs {
  AlterPartitionRequest request;
};
struct ReadIsrChanges {};
struct RefreshStates {
  Partitions partitions;
};
struct Rebalance {};
struct AnswerElection {
  ElectLeadersRequest request;
  std::vector<std::pair<PartitionId, LeaderEpoch>> before;
};

// --- Reassignments

struct StoreReplicas {
  PartitionId partition{};
  ReplicaLists lists;
  ChangeReason::Trigger trigger{};
};
// Completes it if it can. If not, one that `begins` tells the replicas of their new assignment.
struct CheckReassignment {
  PartitionId partition{};
  bool begins = false;
};
struct CheckReassignments {};
struct DeleteReplicas {
  PartitionId partition{};
  BrokerList brokers;
};

// --- Requests

struct Serve {
  ConnectionId connection{};
  Message request;
};
struct Respond {
  Message response;
};
struct AllocateProducerIds {};
// Stores an operator's change, and then tells the brokers of the partitions that it has created.
struct StoreChange {
  ZkCall writes;
  Partitions created;
};

using Step = std::variant<Reelect, Claim, Load, Resign, ReadBrokers, Arrive, Depart,
                          AnnounceBrokers, AnswerShutdown, ElectOffline, Amend, WriteAmended, Evict,
                          WriteIsrs, ReadIsrChanges, RefreshStates, Rebalance, AnswerElection,
                          StoreReplicas, CheckReassignment, CheckReassignments, DeleteReplicas,
                          Serve, Respond, AllocateProducerIds, StoreChange>;

}  // namespace highwater::zookeeper
