#pragma once

#include <string>

#include "run/result.hpp"

namespace highwater::report {

// Puts the moments of one run into sentences, in Kafka's words.
class Narrator {
 public:
  explicit Narrator(const cluster::Result& result) : result_(&result) {}

  [[nodiscard]] std::string tell(const cluster::Happening& happening) const;
  // A moment of that finding's story.
  [[nodiscard]] std::string tell(const audit::Moment& moment, const audit::Finding& finding) const;
  // What was found, in one sentence.
  [[nodiscard]] std::string tell(const audit::Finding& finding) const;

  // A moment of that episode's story.
  [[nodiscard]] std::string tell(const audit::Moment& moment, const audit::Episode& episode) const;
  [[nodiscard]] std::string tell(const audit::Episode& episode) const;

 private:
  [[nodiscard]] std::string tell_event(NodeId node, const GroupEvent& event) const;
  [[nodiscard]] std::string tell_generation(const audit::GenerationBegan& began) const;
  [[nodiscard]] std::string tell_event(NodeId mirror, const MirrorEvent& event) const;
  // In narrate_life_cycle.cpp.
  [[nodiscard]] std::string tell_event(NodeId server, const ServerChanged& changed) const;
  [[nodiscard]] std::string tell_event(NodeId broker, const DirectoryFailed& failed) const;
  [[nodiscard]] std::string tell_event(NodeId broker, const ClientThrottled& throttled) const;
  [[nodiscard]] std::string tell_event(NodeId server, const RaftThreadDied& died) const;
  [[nodiscard]] std::string tell_event(NodeId broker, const VersionRefused& refused) const;
  [[nodiscard]] std::string tell_event(NodeId coordinator, const OffsetsChanged& changed) const;
  // In narrate_transactions.cpp.
  [[nodiscard]] std::string tell_event(NodeId coordinator, const TransactionChanged& changed) const;
  [[nodiscard]] std::string tell_event(NodeId producer, const TransactionEnded& ended) const;
  [[nodiscard]] std::string tell_event(NodeId broker, const LogCleaned& cleaned) const;
  [[nodiscard]] std::string tell_marker(NodeId broker, const BatchAppended& appended) const;
  [[nodiscard]] std::string tell_contents(const audit::Finding& finding) const;

  [[nodiscard]] std::string tell_sync(NodeId mirror, const GroupOffsetSynced& synced) const;
  [[nodiscard]] std::string tell_across_clusters(const audit::Finding& finding) const;
  [[nodiscard]] std::string tell_move(NodeId node, const PositionMoved& moved) const;
  [[nodiscard]] const cluster::Layout& layout() const { return *result_->layout; }
  [[nodiscard]] bool is_real(NodeId node) const {
    return layout().node(node).kind == cluster::NodeKind::real;
  }
  [[nodiscard]] std::string_view reading_by(NodeId node) const {
    return is_real(node) ? "fetches" : "processes";
  }
  [[nodiscard]] Mode mode_of(NodeId node) const {
    return result_->scenario->at(layout().node(node).site).mode;
  }
  // That broker of the node's cluster.
  [[nodiscard]] const std::string& broker_beside(NodeId node, BrokerId broker) const {
    return layout().name_of(layout().brokers(layout().node(node).site).at(broker));
  }
  [[nodiscard]] std::string tell(const audit::Moment& moment) const;
  [[nodiscard]] std::string tell_fact(Instant at, NodeId node, const Fact& fact) const;
  [[nodiscard]] std::string tell_of_record(const audit::Moment& moment,
                                           const audit::Finding& finding) const;
  [[nodiscard]] std::string tell_absence(PartitionId partition) const;
  [[nodiscard]] std::string tell_cut(NodeId node, const LogCut& cut) const;

  const cluster::Result* result_;
};

[[nodiscard]] std::string broker_name(BrokerId broker);

// Text leaves out MirrorMaker's own partitions, and internal ones that hold no group or
// transaction.
[[nodiscard]] bool is_shown(const cluster::Result& result, PartitionId partition);
[[nodiscard]] std::string tell_answer(const cluster::Result& result, const AdminFinished& answer);
// "waiting since 14.100s for broker-2 to start"
[[nodiscard]] std::string tell_wait(const cluster::Result& result, const cluster::RollWait& wait);

[[nodiscard]] std::string_view name_of(audit::Episode::Kind kind);

// What a step did, to the nodes that its selectors came to.
[[nodiscard]] std::string tell_step(const cluster::Result& result, const StepPlayed& played,
                                    Instant at);

// "broker-2 is elected leader ..., ISR 1,2,3 -> 2,3", without the partition's name.
[[nodiscard]] std::string tell_change(const audit::PartitionChanged& change);
// The kind of change, without particulars: one partition's stands for many.
[[nodiscard]] std::string kind_of_change(const audit::PartitionChanged& change);

// As results and traces spell them: "broker-fenced", "elr".
[[nodiscard]] std::string_view name_of(ChangeReason::Trigger trigger);
[[nodiscard]] std::string_view name_of(ElectedFrom source);
[[nodiscard]] std::string_view name_of(ExitReason reason);
[[nodiscard]] std::string_view name_of(LogCut::Cause cause);

// As an application meets it: a timeout within the client has no Kafka error code.
[[nodiscard]] std::string_view tell_error(Error error);

// The settings that had a part in that finding, if any had.
[[nodiscard]] std::optional<std::string> tell_settings(const cluster::Result& result,
                                                       std::size_t index);

// Why the promise allows it, or that it does not.
[[nodiscard]] std::string_view tell_excuse(audit::Excuse excuse);

// What was expected, and what was found instead.
struct ExpectationText {
  std::string subject;
  std::string expected;
  std::string found;
};
[[nodiscard]] ExpectationText tell_expectation(const cluster::Result& result,
                                               const cluster::ExpectationResult& expectation);
[[nodiscard]] std::string tell_idle_step(const cluster::Result& result,
                                         const cluster::IdleStep& idle);

}  // namespace highwater::report
