// The moments at which the fuzzer aims its faults.
#pragma once

#include <optional>

#include "run/cluster.hpp"

namespace highwater::explore {

struct Cue {
  enum class Kind : std::uint8_t {
    // Traffic, which goes on all the time.
    append,
    commit,
    acknowledgement,
    message,
    transaction,  // a coordinator has logged its next state
    // Turns of the protocol, which follow from some earlier fault.
    election,
    isr_change,
    registration,
    fencing,
    new_role,
    isr_shrinking,  // as a leader proposes it
    isr_growing,
    truncation,
    broker_phase,
    quorum_role,
    failover,
    config_change,
    group_change,  // or a transaction times out, or changes hands
    crossing,      // a mirror starts or stops copying, or a client fails over
  };

  Kind kind{};
  NodeId node{};               // whom it is about
  std::optional<NodeId> peer;  // of a message, or the follower that a proposal is about
  std::optional<PartitionId> partition;
  Api api{};  // of a message

  [[nodiscard]] bool is_turn() const;
};

[[nodiscard]] std::optional<Cue> cue_in(const Observation& observation,
                                        const cluster::Cluster& cluster);

// A hash of the cue and of the protocol's state around it: who leads, who is in the ISR and the
// ELR, who is down or suspect, and whose log is behind or ahead. Ids, offsets and times are left
// out.
[[nodiscard]] std::uint64_t protocol_state(const Cue& cue, const cluster::Cluster& cluster,
                                           PartitionId partition);

// The request that does the job of one of KRaft's, in the mode of the partition's cluster.
[[nodiscard]] Api in_mode_of(const cluster::Cluster& cluster, PartitionId partition, Api api);

}  // namespace highwater::explore
