#include "kafka/controller/partition_change.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "kafka/controller/broker_list.hpp"
#include "kafka/controller/candidates.hpp"
#include "sim/assert.hpp"

namespace highwater::controller {
namespace {

class PartitionChangeBuilder {
 public:
  PartitionChangeBuilder(const ClusterView& cluster, const PartitionState& before,
                         const PartitionChange& change)
      : cluster_(cluster), before_(before), change_(change), after_(before) {
    if (change.isr) after_.isr = *change.isr;
    if (change.directory) after_.directories[*change.broker] = *change.directory;
    if (change.lists) take_lists(*change.lists);
  }

  std::optional<PartitionRecord> build(PartitionId partition) && {
    populate_elr();
    if (complete_reassignment()) populate_elr();
    const std::optional<Winner> winner = elect();
    after_.leader = winner ? std::optional{winner->broker} : std::nullopt;
    const bool leader_changed = after_.leader != before_.leader;
    if (leader_changed) hand_over(winner);
    if (cluster_.rules.has(Fix::removed_replica_stays_eligible)) replace_removed_last_leader();
    // The new epoch fences a replica that has yet to hear of its removal.
    const BrokerList removed = without(before_.replicas, after_.replicas);
    if (!removed.empty()) after_.leader_epoch = next(before_.leader_epoch);
    for (const BrokerId replica : removed) after_.directories.erase(replica);
    if (!cluster_.rules.shrink_keeps_epoch && !without(before_.isr, after_.isr).empty())
      after_.leader_epoch = next(before_.leader_epoch);
    // Before KIP-966 the last member stays listed, as the only one that may lead again.
    if (after_.isr.empty() && !uses_elr()) after_.isr = before_.isr;
    // What is left from when the feature was on serves for one more election.
    if (!uses_elr()) {
      after_.elr.clear();
      after_.last_known_elr.clear();
    }
    if (change_.recovered) after_.recovering = false;
    if (after_ == before_) return std::nullopt;

    after_.partition_epoch = next(before_.partition_epoch);
    assert_sound();
    ChangeReason reason{.trigger = change_.trigger, .broker = change_.broker};
    if (leader_changed && winner) reason.elected_from = winner->source;
    return PartitionRecord{partition, std::make_shared<const PartitionState>(std::move(after_)),
                           reason};
  }

 private:
  [[nodiscard]] bool uses_elr() const { return cluster_.rules.eligible_leader_replicas; }

  void assert_sound() const {
    HW_ASSERT(after_.leader_epoch >= before_.leader_epoch);
    HW_ASSERT(after_.leader == before_.leader || after_.leader_epoch > before_.leader_epoch);
    HW_ASSERT(!after_.leader || contains(after_.isr, *after_.leader));
    HW_ASSERT(without(after_.elr, after_.isr) == after_.elr);
  }

  void take_lists(const ReplicaLists& lists) {
    after_.set_lists(lists);
    for (const BrokerId replica : without(lists.replicas, before_.replicas))
      assign_default_directory(cluster_.image, replica, after_);
  }

  // PartitionReassignmentReplicas.maybeCompleteReassignment. Kafka does not ask about min ISR.
  bool complete_reassignment() {
    if (!after_.is_reassigning()) return false;
    const BrokerList isr = without(after_.isr, after_.removing);
    const BrokerList replicas = without(after_.replicas, after_.removing);
    const bool needs_all =
        !cluster_.rules.completes_by_added_replicas ||
        (cluster_.rules.completes_shrinking_whole && after_.adding.size() < after_.removing.size());
    if (isr.empty() || !without(needs_all ? replicas : after_.adding, isr).empty()) return false;
    if (cluster_.rules.has(Fix::completion_below_min_isr) &&
        cluster_.drops_needed_copy(after_, replicas))
      return false;
    after_.isr = isr;
    after_.replicas = replicas;
    after_.adding.clear();
    after_.removing.clear();
    return true;
  }

  // maybePopulateTargetElr. Below min ISR the high watermark stands still, so whoever leaves the
  // ISR from then on still holds every committed record.
  void populate_elr() {
    if (!uses_elr()) return;
    after_.elr.clear();
    if (std::ssize(after_.isr) >= cluster_.effective_min_isr(after_)) return;
    for (const BrokerList* complete : {&before_.isr, &before_.elr}) {
      for (const BrokerId member : *complete) {
        if (stays_complete(member) && !contains(after_.isr, member) &&
            !contains(after_.elr, member))
          after_.elr.push_back(member);
      }
    }
    std::ranges::sort(after_.elr);
  }

  // A replica that is removed deletes its log, and Kafka keeps it eligible all the same.
  [[nodiscard]] bool stays_complete(BrokerId member) const {
    if (change_.leaving_lost_data && member == change_.leaving) return false;
    return !cluster_.rules.has(Fix::removed_replica_stays_eligible) ||
           contains(after_.replicas, member);
  }

  // Likewise as the last known leader. One that held all that it did takes its place.
  void replace_removed_last_leader() {
    BrokerList& last = after_.last_known_elr;
    if (last.empty() || contains(after_.replicas, last.front())) return;
    const BrokerList& complete = after_.isr.empty() ? after_.elr : after_.isr;
    last.assign(complete.begin(), complete.begin() + (complete.empty() ? 0 : 1));
  }

  // LeaderAcceptor. It goes by the directory that the replica had before this change.
  [[nodiscard]] bool is_acceptable(BrokerId broker) const {
    const BrokerRegistration* registration = cluster_.image.find(broker);
    return broker != change_.leaving && registration != nullptr &&
           contains(before_.replicas, broker) &&
           (broker == change_.joining || registration->is_active()) &&
           registration->directories.can_hold(before_.directory_of(broker));
  }

  [[nodiscard]] auto acceptor() const {
    return [this](BrokerId broker) { return is_acceptable(broker); };
  }

  // isValidNewLeader
  [[nodiscard]] std::optional<Winner> elect_cleanly(const BrokerList& replicas) const {
    return after_.isr.empty() ? elect_first(replicas, after_.elr, ElectedFrom::elr, acceptor())
                              : elect_first(replicas, after_.isr, ElectedFrom::isr, acceptor());
  }

  // canElectLastKnownLeader. It does not ask whether unclean elections are enabled.
  [[nodiscard]] std::optional<Winner> elect_last_known_leader() const {
    if (!uses_elr() || !after_.isr.empty() || !after_.elr.empty()) return std::nullopt;
    if (before_.last_known_elr.size() != 1) return std::nullopt;
    const BrokerId last_leader = before_.last_known_elr.front();
    if (!is_acceptable(last_leader)) return std::nullopt;
    return Winner{last_leader, ElectedFrom::last_known_leader};
  }

  // electPreferredLeader and electAnyLeader
  [[nodiscard]] std::optional<Winner> elect() const {
    if (change_.election == Election::preferred) {
      if (const auto winner = elect_cleanly({after_.replicas.front()})) return winner;
    }
    if (before_.leader) {
      if (const auto winner = elect_cleanly({*before_.leader})) return winner;
    }
    if (const auto winner = elect_cleanly(after_.replicas)) return winner;
    if (const auto winner = elect_last_known_leader()) return winner;
    return change_.election == Election::unclean ? elect_uncleanly(after_.replicas, acceptor())
                                                 : std::nullopt;
  }

  // tryElection and maybeUpdateLastKnownLeader
  void hand_over(const std::optional<Winner>& winner) {
    after_.leader_epoch = next(before_.leader_epoch);
    if (!winner) {
      if (uses_elr() && before_.leader && before_.last_known_elr.empty()) {
        after_.last_known_elr.push_back(*before_.leader);
      }
      return;
    }
    after_.last_known_elr.clear();
    if (winner->source == ElectedFrom::isr) return;
    after_.isr.assign(1, winner->broker);
    if (winner->source == ElectedFrom::elr) {
      after_.elr.erase(std::ranges::find(after_.elr, winner->broker));
    } else {
      after_.elr.clear();
      after_.recovering = true;
    }
  }

  const ClusterView& cluster_;
  const PartitionState& before_;
  const PartitionChange& change_;
  PartitionState after_;
};

}  // namespace

std::optional<PartitionRecord> change_partition(const ClusterView& cluster, PartitionId partition,
                                                const PartitionChange& change) {
  const PartitionState* before = cluster.image.find(partition);
  HW_ASSERT(before != nullptr);
  return PartitionChangeBuilder{cluster, *before, change}.build(partition);
}

void assign_default_directory(const MetadataImage& image, BrokerId replica, PartitionState& state) {
  const DirectoryId directory = image.find(replica)->directories.for_new_replica();
  if (directory != DirectoryId{}) state.directories[replica] = directory;
}

}  // namespace highwater::controller
