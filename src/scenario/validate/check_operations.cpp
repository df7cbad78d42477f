// An operator's steps. What Kafka itself would refuse gets a warning at most, and is left for the
// run to show.
#include <fmt/format.h>
#include <set>

#include "kafka/protocol/names.hpp"
#include "scenario/validate/directory.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

class OperationChecker {
 public:
  OperationChecker(const Scenario& scenario, const Directory& directory) : directory_(&directory) {
    for (const Server& broker : scenario.cluster.brokers) broker_ids_.insert(broker.id);
  }

  void check(const CreateTopic& create, const Place& place) const {
    refuse_internal(create.topic.name, place / "topic");
    if (create.topic.assignment) expect_brokers(*create.topic.assignment, place / "topic");
  }

  void check(const AddPartitions& add, const Place& place) const {
    refuse_internal(add.topic, place / "topic");
    if (add.assignment) expect_brokers(*add.assignment, place / "assignment");
  }

  // ReassignPartitionsCommand.parseExecuteAssignmentArgs
  void check(const Reassign& reassign, const Place& place) const {
    if (reassign.plan && (reassign.partition || reassign.replicas)) {
      (place / "plan").error(R"(give either "plan", or "partition" and "replicas")");
    } else if (reassign.cancel && (reassign.replicas || reassign.throttle)) {
      (place / "cancel").error(R"(takes neither "replicas" nor "throttle")");
    } else if (!reassign.cancel && !reassign.plan && !(reassign.partition && reassign.replicas)) {
      place.error(R"(reassign needs "partition" and "replicas", or "plan")");
    }
    const Place moves = place / (reassign.plan ? "plan" : "partition");
    std::set<std::string> seen;
    for (const ReassignmentPlan::Move& move : reassign.moves()) {
      const std::string name = in_quotes(to_text(PartitionName{move.topic, move.partition}));
      if (!seen.insert(name).second) moves.error(name + " is given twice");
      if (std::set(move.replicas.begin(), move.replicas.end()).size() < move.replicas.size())
        moves.error(name + " is given one broker more than once");
      if (move.log_dirs && move.log_dirs->size() != move.replicas.size())
        moves.error(name + R"( must have as many "log_dirs" as "replicas")");
      if (move.partition >= directory_->size_of(move.topic)) expect_refusal(name, moves);
      expect_brokers({move.replicas}, moves);
    }
  }

  void check(const AlterConfig& alter, const Place& place) const {
    if (alter.topic && alter.broker) (place / "broker").error(R"(give either "topic" or "broker")");
    if (alter.broker) directory_->check_broker(raw(*alter.broker), place / "broker");
    if (alter.topic && directory_->size_of(*alter.topic) == 0)
      expect_refusal(in_quotes(*alter.topic), place / "topic");
  }

  void check(const AddBroker& add, const Place& place) {
    if (!broker_ids_.insert(add.id).second)
      (place / "id").error(fmt::format("there is a broker {} already", raw(add.id)));
    if (std::ssize(broker_ids_) > limits::brokers.most) place.exceeds(limits::brokers);
  }

  static void check(const auto& /*action*/, const Place& /*place*/) {}

 private:
  static void refuse_internal(const std::string& topic, const Place& place) {
    if (is_internal_topic(topic))
      place.not_simulated("creating or growing " + topic, R"(declare it under "topics")");
  }

  static void expect_refusal(const std::string& what, const Place& place) {
    place.warn(fmt::format("there is no {}, so Kafka will refuse this", what));
  }

  void expect_brokers(const Assignment& assignment, const Place& place) const {
    for (const BrokerList& replicas : assignment) {
      for (const BrokerId id : replicas) {
        if (directory_->lacks_broker(raw(id)))
          expect_refusal(fmt::format("broker {}", raw(id)), place);
      }
    }
  }

  const Directory* directory_;
  std::set<BrokerId> broker_ids_;
};

}  // namespace

void check_operations(const Scenario& scenario, const Directory& directory, const Place& root) {
  OperationChecker checker{scenario, directory};
  for (std::size_t index = 0; index < scenario.timeline.size() && !root.gave_up(); ++index) {
    std::visit([&](const auto& action) { checker.check(action, root / "timeline" / index); },
               scenario.timeline[index].action);
  }
  std::int64_t declared = 0;
  std::int64_t possible = 0;
  for (const Topic& topic : scenario.topics) declared += topic.partition_count();
  for (const auto& [topic, size] : directory.inventory().sizes()) possible += size;
  if (declared <= limits::partitions.most && possible > limits::partitions.most)
    (root / "timeline").exceeds(limits::partitions);
}

}  // namespace highwater::scenario
