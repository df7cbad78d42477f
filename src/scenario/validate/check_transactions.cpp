// What transactions, processors and compaction need of a scenario.
#include <fmt/format.h>
#include <map>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/settings.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {

namespace {

bool is_compacted(const Scenario& scenario, const std::string& name) {
  const auto topic = std::ranges::find(scenario.topics, name, &Topic::name);
  const auto own =
      topic != scenario.topics.end() ? value_in(topic->config, keys::cleanup_policy) : std::nullopt;
  const std::string_view policy =
      own.value_or(value_in(scenario.cluster.config, keys::log_cleanup_policy).value_or(""));
  return lower_case(policy).find("compact") != std::string::npos;
}

// Whether some input comes round to that topic again.
bool feeds(const Scenario& scenario, const std::string& from,
           const std::vector<std::string>& inputs) {
  std::vector<std::string> reached{from};
  for (std::size_t index = 0; index < reached.size(); ++index) {
    for (const Consumer& each : scenario.consumers) {
      if (each.output && contains(each.topics, reached[index]) && !contains(reached, *each.output))
        reached.push_back(*each.output);
    }
  }
  return std::ranges::find_first_of(reached, inputs) != reached.end();
}

bool may_move_transactions(const Scenario& whole) {
  return std::ranges::any_of(
             whole.timeline,
             [](const Step& step) { return std::holds_alternative<FailOver>(step.action); }) &&
         std::ranges::any_of(whole.producers, [](const Producer& each) {
           return transactional_id_of(each).has_value();
         });
}

class TransactionChecker {
 public:
  TransactionChecker(const Scenario& scenario, bool is_one_of_several)
      : scenario_(&scenario), is_one_of_several_(is_one_of_several) {}

  void check(const Producer& producer, const Place& place) {
    check_id(producer, place / "config" / keys::transactional_id);
    if (producer.transaction && !value_in(producer.config, keys::transactional_id)) {
      (place / "transaction").error("needs a transactional.id in the producer's config");
    } else if (producer.transaction && producer.library != Library::java) {
      (place / "transaction").not_simulated("a transaction of another library than Java's");
    }
    if (producer.tombstone_every && !producer.keys)
      (place / "tombstone_every").error(R"(needs "keys")");
    for (const std::string& topic : producer.topics) {
      if (!is_compacted(*scenario_, topic)) continue;
      if (is_one_of_several_ && producer.keys) {
        (place / "keys")
            .report(Severity::caveat,
                    "compaction is not simulated where clusters have names: every record of a key "
                    "is kept");
      } else if (!producer.keys) {
        (place / "topic")
            .warn(fmt::format(
                R"({} is compacted, so each record is taken to have a key of its own; give "keys" to have them repeat)",
                topic));
      }
    }
  }

  void check(const Consumer& processor, const Place& place) {
    if (is_one_of_several_) place.not_simulated("a processor where clusters have names");
    check_id(processor, place / "config" / keys::transactional_id);
    if (feeds(*scenario_, *processor.output, processor.topics))
      (place / "output").error("comes round to its own input, so the run would never end");
    if (equal_ignoring_case(value_in(processor.config, keys::enable_auto_commit).value_or(""),
                            "true"))
      (place / "config" / keys::enable_auto_commit)
          .error("a processor commits for itself, once its output is stored");
  }

  void check_state_topic(const Place& root, bool may_get_producers) const {
    constexpr std::string_view key = keys::transaction_state_log_replication_factor;
    const std::int64_t factor = server_number(scenario_->cluster.config, key);
    if ((owners_.empty() && !may_get_producers) ||
        factor <= std::ssize(scenario_->cluster.brokers) ||
        std::ranges::count(scenario_->topics, transaction_topic_name, &Topic::name) > 0)
      return;
    (root / "cluster" / "config" / key)
        .report(
            Severity::caveat,
            fmt::format(
                "{} is {}, so no transaction has a coordinator until there are that many brokers",
                key, factor));
  }

 private:
  void check_id(const Client& client, const Place& place) {
    const auto id = value_in(client.config, keys::transactional_id);
    if (!id || client.library != Library::java || !rules_of(*scenario_).transactions) return;
    if (id->empty()) {
      place.error("cannot be empty");
      return;
    }

    const auto [owner, is_new] = owners_.emplace(*id, client.name);
    if (!is_new)
      place.warn(
          fmt::format("{} has it too, so the two fence each other while both run", owner->second));
  }

  const Scenario* scenario_;
  bool is_one_of_several_;
  std::map<std::string_view, std::string> owners_;
};

}  // namespace

void check_transactions(const Scenario& scenario, const Scenario& whole, const Place& root) {
  TransactionChecker checker{scenario, whole.names_clusters()};
  for (std::size_t index = 0; index < scenario.producers.size() && !root.gave_up(); ++index)
    checker.check(scenario.producers[index], root / "producers" / index);
  for (std::size_t index = 0; index < scenario.consumers.size() && !root.gave_up(); ++index) {
    if (scenario.consumers[index].output)
      checker.check(scenario.consumers[index], root / "consumers" / index);
  }
  checker.check_state_topic(root, may_move_transactions(whole));
}

}  // namespace highwater::scenario
