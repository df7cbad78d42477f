#include "explore/fuzz/swarm_transactions.hpp"

#include "explore/fuzz/swarm_config.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/settings.hpp"

namespace highwater::explore {
namespace {

void draw_transaction_log(Dice& dice, scenario::Cluster& cluster) {
  const auto replicas =
      std::min<std::int64_t>(dice.one_of({1, 2, 3, 3, 3, 3}), std::ssize(cluster.brokers));
  set(cluster.config, keys::transaction_state_log_num_partitions, dice.one_of({1, 1, 2}));
  set(cluster.config, keys::transaction_state_log_replication_factor, replicas);
  set(cluster.config, keys::transaction_state_log_min_isr, std::min<std::int64_t>(replicas, 2));
  set(cluster.config, keys::transaction_abort_timed_out_transaction_cleanup_interval_ms,
      dice.one_of({500, 2000, 10'000}));
}

void give_transactional_id(Dice& dice, const scenario::Scenario& scenario,
                           scenario::Client& client) {
  std::erase_if(client.config, [](const ConfigEntry& entry) {
    return entry.key == keys::enable_idempotence ||
           entry.key == keys::max_in_flight_requests_per_connection;
  });
  client.config.push_back({keys::transactional_id, client.name});
  if (!scenario.kafka.reaches("1.0"))
    set(client.config, keys::max_in_flight_requests_per_connection, 1);
  set(client.config, keys::transaction_timeout_ms, dice.one_of({3000, 8000, 20'000}));
}

// One that falls silent leaves no later marker to end what it has left open.
void draw_transactional_producer(Dice& dice, const scenario::Scenario& scenario,
                                 scenario::Producer& producer) {
  give_transactional_id(dice, scenario, producer);
  producer.transaction = {.records = dice.one_of({1, 2, 3, 5, 10})};
  if (dice.percent(50)) producer.transaction->abort_every = dice.between(2, 4);
  // A write must expire before its transaction does, or the marker of the timeout fences it.
  if (scenario.kafka.reaches("2.1") && dice.percent(40)) {
    std::erase_if(producer.config, [](const ConfigEntry& entry) {
      return entry.key == keys::request_timeout_ms || entry.key == keys::delivery_timeout_ms;
    });
    set(producer.config, keys::request_timeout_ms, 500);
    set(producer.config, keys::delivery_timeout_ms, 1000);
  }
  if (dice.percent(40)) producer.until = std::chrono::seconds{dice.between(10, 45)};
}

void make_processors(Dice& dice, scenario::Scenario& scenario) {
  scenario::Topic results = scenario.topics.front();
  results.name = "results";
  scenario.topics.push_back(std::move(results));
  const bool is_transactional = dice.percent(85);
  const auto processing_time = dice.one_of<Duration>({0ms, 10ms, 50ms});
  for (scenario::Consumer& member : scenario.consumers) {
    if (!member.commit) continue;
    member.commit.reset();
    member.output = "results";
    member.processing_time = processing_time;
    if (is_transactional) give_transactional_id(dice, scenario, member);
  }
}

void draw_isolation(Dice& dice, scenario::Scenario& scenario) {
  for (scenario::Consumer& consumer : scenario.consumers) {
    if (dice.percent(80)) consumer.config.push_back({keys::isolation_level, "read_committed"});
  }
}

void draw_transactions(Dice& dice, scenario::Scenario& scenario) {
  draw_transaction_log(dice, scenario.cluster);
  const bool has_group = std::ranges::any_of(
      scenario.consumers, [](const scenario::Consumer& each) { return each.commit.has_value(); });
  const bool processes = has_group && dice.percent(75);
  if (processes) make_processors(dice, scenario);
  for (scenario::Producer& producer : scenario.producers) {
    if (dice.percent(processes ? 40 : 90)) draw_transactional_producer(dice, scenario, producer);
  }
  draw_isolation(dice, scenario);
}

// Segments roll within seconds, since the cleaner leaves the last one alone.
void draw_compaction(Dice& dice, scenario::Scenario& scenario) {
  Config& servers = scenario.cluster.config;
  set(servers, keys::log_cleaner_backoff_ms, dice.one_of({500, 3000}));
  if (!scenario::value_in(servers, keys::log_roll_ms))
    set(servers, keys::log_roll_ms, dice.one_of({1000, 4000}));
  maybe_set(dice, 70, servers, keys::log_cleaner_delete_retention_ms, {1000, 5000});
  if (dice.percent(60)) servers.push_back({keys::log_cleaner_min_cleanable_ratio, "0.01"});
  Config& topic = scenario.topics.front().config;
  topic.push_back({keys::cleanup_policy, dice.percent(20) && scenario.kafka.reaches("0.10.1")
                                             ? "compact,delete"
                                             : "compact"});
  maybe_set(dice, 15, topic, keys::min_compaction_lag_ms, {3000});
  for (scenario::Producer& producer : scenario.producers) {
    producer.keys = dice.one_of({3, 20, 100});
    if (dice.percent(60)) producer.tombstone_every = dice.one_of({2, 3, 7});
  }
}

}  // namespace

void draw_transactions_and_compaction(Dice& dice, scenario::Scenario& scenario) {
  const bool transacts = rules_of(scenario).transactions && dice.percent(80);
  if (transacts) draw_transactions(dice, scenario);
  if (!transacts || dice.percent(25)) draw_compaction(dice, scenario);
}

void draw_transactions_across(Dice& dice, scenario::Scenario& pair) {
  for (const SiteId site : pair.sites()) draw_transaction_log(dice, pair.at(site));
  for (scenario::Producer& producer : pair.producers) {
    if (dice.percent(60)) draw_transactional_producer(dice, pair, producer);
  }
  draw_isolation(dice, pair);
  for (scenario::Mirror& mirror : pair.mirrors) {
    if (dice.percent(85)) mirror.config.push_back({"consumer.isolation.level", "read_committed"});
    if (!pair.kafka.reaches("3.5") || dice.percent(25)) continue;
    mirror.config.push_back({"exactly.once.source.support", "enabled"});
    maybe_set(dice, 50, mirror.config, "producer.transaction.timeout.ms", {8000, 20'000});
    maybe_set(dice, 50, mirror.config, "producer.request.timeout.ms", {1000, 3000});
  }
}

}  // namespace highwater::explore
