#include "explore/fuzz/swarm.hpp"

#include <string>

#include "explore/fuzz/swarm_config.hpp"
#include "explore/fuzz/swarm_transactions.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/settings.hpp"

namespace highwater::explore {
namespace {

void draw_machines(Dice& dice, scenario::Cluster& cluster) {
  cluster.brokers = scenario::numbered_servers(dice.one_of({2, 3, 3, 3, 3, 3, 4, 4, 5}));
  cluster.dedicated() = scenario::numbered_servers(dice.one_of({0, 0, 1, 3, 3, 3, 3, 3, 3, 5}));
  if (dice.percent(25)) {
    const auto racks = static_cast<std::size_t>(dice.between(2, 3));
    for (auto* servers : {&cluster.brokers, &cluster.dedicated()}) {
      for (std::size_t index = 0; index < servers->size(); ++index) {
        (*servers)[index].rack = std::string(1, static_cast<char>('a' + index % racks));
      }
    }
  }
  if (dice.percent(50)) {
    cluster.network.latency = dice.one_of<Duration>({50us, 1ms, 5ms, 20ms});
    cluster.network.jitter = cluster.network.latency * dice.between(0, 4) / 2;
    cluster.network.cross_rack_latency = cluster.network.latency * 2;
  }
  if (dice.percent(40)) cluster.disk.fsync = dice.one_of<Duration>({200us, 10ms, 40ms});
  if (dice.percent(10)) cluster.disk.page_cache = dice.one_of<Bytes>({100'000, 1'000'000});
  cluster.startup_time = dice.one_of<Duration>({10ms, 100ms, 1s, 3s});
}

// Short timeouts fit more failovers into a run. They stay well above the slowest round trip.
void draw_timeouts(Dice& dice, scenario::Cluster& cluster) {
  Config& config = cluster.config;
  std::int64_t session = 9000;
  if (dice.percent(80)) {
    session = dice.one_of({1500, 2000, 3000, 5000});
    set(config, keys::broker_session_timeout_ms, session);
    set(config, keys::broker_heartbeat_interval_ms, session / 3);
    set(config, keys::zookeeper_session_timeout_ms, session);
    set(config, keys::controlled_shutdown_retry_backoff_ms, session / 3);
    if (cluster.uses_zookeeper()) cluster.zookeeper_tick = session / 3 * 1ms;
  }
  maybe_set(dice, 80, config, keys::replica_lag_time_max_ms, {1000, 2000, 4000, 10'000});
  maybe_set(dice, 30, config, keys::replica_fetch_wait_max_ms, {200, 800});
  maybe_set(dice, 40, config, keys::replica_fetch_backoff_ms, {100, 300, 3000});
  maybe_set(dice, 60, config, keys::request_timeout_ms, {2000, 5000});
  maybe_set(dice, 30, config, keys::controller_quorum_fetch_timeout_ms, {1000, 4000});
  maybe_set(dice, 30, config, keys::controller_quorum_election_timeout_ms, {400, 2000});
  maybe_set(dice, 40, config, keys::controller_quorum_append_linger_ms, {0, 5, 100});
  maybe_set(dice, 50, config, keys::controller_quorum_retry_backoff_ms, {50, 200});
  maybe_set(dice, 60, config, keys::metadata_max_idle_interval_ms, {0, 2000});
  maybe_set(dice, 15, config, keys::metadata_log_max_snapshot_interval_ms, {3000, 10'000});
  // Combined servers need more, or they can exit in turn for ever: see check_registration_timeout.
  maybe_set(dice, 10, config, keys::initial_broker_registration_timeout_ms,
            {cluster.combined() ? 3 * session + 10'000 : 12'000});
  maybe_set(dice, 30, config, keys::leader_imbalance_check_interval_seconds, {2, 10});
}

void draw_storage(Dice& dice, Config& config) {
  maybe_set(dice, 15, config, keys::log_flush_interval_messages, {1, 5, 50});
  maybe_set(dice, 30, config, keys::replica_high_watermark_checkpoint_interval_ms, {1000, 20'000});
  maybe_set(dice, 30, config, keys::replica_fetch_max_bytes, {1, 4000});
  maybe_set(dice, 15, config, keys::num_replica_fetchers, {2});
  maybe_set(dice, 10, config, keys::num_io_threads, {1});
  maybe_set(dice, 10, config, keys::num_network_threads, {1});
  maybe_set(dice, 5, config, keys::queued_max_requests, {1});
  if (dice.percent(10)) config.push_back({keys::controlled_shutdown_enable, "false"});
  if (dice.percent(20)) {
    set(config, keys::log_roll_ms, dice.one_of({1000, 5000}));
    maybe_set(dice, 60, config, keys::log_retention_ms, {3000, 15'000});
    set(config, keys::log_retention_check_interval_ms, 2000);
  }
}

void draw_topic(Dice& dice, scenario::Scenario& scenario) {
  const auto brokers = static_cast<std::int32_t>(scenario.cluster.brokers.size());
  const scenario::Spread spread{
      dice.one_of({1, 1, 1, 2, 3}),
      std::min(dice.one_of({1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4, 5}), brokers)};
  const std::int32_t min_isr = std::min(dice.one_of({1, 2, 2, 2, 2, 3}), spread.replication_factor);
  scenario.topics.push_back({.name = "events", .layout = spread});
  set(scenario.topics.back().config, keys::min_insync_replicas, min_isr);
  set(scenario.cluster.config, keys::num_partitions, spread.partitions);
  set(scenario.cluster.config, keys::default_replication_factor, spread.replication_factor);
}

scenario::Producer draw_producer(Dice& dice, std::string name, std::int64_t rate) {
  scenario::Producer producer;
  producer.name = std::move(name);
  producer.topics = {"events"};
  producer.records_per_million_seconds = rate * 1'000'000;
  producer.record_size = dice.one_of<Bytes>({100, 1000, 1000, 10'000});
  if (dice.percent(40)) producer.keys = 100;
  Config& config = producer.config;
  if (dice.percent(20)) config.push_back({keys::enable_idempotence, "false"});
  maybe_set(dice, 30, config, keys::linger_ms, {0, 100});
  maybe_set(dice, 25, config, keys::batch_size, {0, 2000});
  maybe_set(dice, 20, config, keys::max_in_flight_requests_per_connection, {1, 2});
  maybe_set(dice, 30, config, keys::metadata_max_age_ms, {2000, 10'000});
  if (dice.percent(75)) {
    const std::int64_t timeout = dice.one_of({500, 1000, 3000});
    set(config, keys::request_timeout_ms, timeout);
    maybe_set(dice, 40, config, keys::delivery_timeout_ms, {timeout + 200, 4 * timeout});
  }
  return producer;
}

scenario::Consumer draw_consumer(Dice& dice) {
  scenario::Consumer consumer;
  consumer.name = "reader";
  consumer.topics = {"events"};
  if (dice.percent(70)) consumer.poll_end_offsets = dice.one_of<Duration>({200ms, 1s});
  if (dice.percent(30)) consumer.processing_time = 20ms;
  if (dice.percent(80)) consumer.config.push_back({keys::auto_offset_reset, "earliest"});
  maybe_set(dice, 60, consumer.config, keys::request_timeout_ms, {2000});
  return consumer;
}

void draw_classic_member(Dice& dice, const Rules& rules, Config& member, Config& servers) {
  const std::int64_t session = dice.one_of({2000, 4000, 10'000});
  set(member, keys::session_timeout_ms, session);
  set(member, keys::heartbeat_interval_ms, session / 3);
  set(servers, keys::group_min_session_timeout_ms, 2000);
  maybe_set(dice, 70, servers, keys::group_initial_rebalance_delay_ms, {0, 500});
  if (dice.percent(60)) {
    const bool cooperative = dice.below(3) > 0 && rules.cooperative_rebalancing;
    member.push_back({keys::partition_assignment_strategy,
                      std::string{"org.apache.kafka.clients.consumer."} +
                          (cooperative ? "CooperativeStickyAssignor" : "RoundRobinAssignor")});
  }
}

void draw_consumer_member(Dice& dice, Config& member, Config& servers) {
  member.push_back({keys::group_protocol, "consumer"});
  if (dice.percent(30)) member.push_back({keys::group_remote_assignor, "range"});
  const std::int64_t session = dice.one_of({3000, 10'000});
  for (const char* key :
       {keys::group_consumer_session_timeout_ms, keys::group_consumer_min_session_timeout_ms})
    set(servers, key, session);
  for (const char* key :
       {keys::group_consumer_heartbeat_interval_ms, keys::group_consumer_min_heartbeat_interval_ms})
    set(servers, key, session / 4);
}

void draw_group(Dice& dice, const Rules& rules, scenario::Scenario& scenario) {
  using enum scenario::Commit;
  Config& servers = scenario.cluster.config;
  set(servers, keys::offsets_topic_num_partitions, 1);
  set(servers, keys::offsets_topic_replication_factor,
      std::min<std::int64_t>(dice.one_of({1, 2, 3, 3, 3}), std::ssize(scenario.cluster.brokers)));
  maybe_set(dice, 70, servers, keys::min_insync_replicas, {2});
  maybe_set(dice, 40, servers, keys::offsets_commit_timeout_ms, {1000});

  scenario::Consumer member = draw_consumer(dice);
  member.poll_end_offsets.reset();
  member.commit =
      dice.one_of({automatic, automatic, after_processing, after_processing, before_processing});
  member.config.push_back({keys::group_id, "team"});
  if (dice.percent(60) || !rules.consumer_protocol) {
    draw_classic_member(dice, rules, member.config, servers);
  } else {
    draw_consumer_member(dice, member.config, servers);
  }
  maybe_set(dice, 70, member.config, keys::max_poll_interval_ms, {5000, 15'000});
  set(member.config, keys::max_poll_records, dice.one_of({5, 100}));
  maybe_set(dice, 60, member.config, keys::auto_commit_interval_ms, {500, 2000});
  maybe_set(dice, 40, member.config, keys::default_api_timeout_ms, {3000});
  maybe_set(dice, 70, member.config, keys::metadata_max_age_ms, {5000});
  const bool is_static = dice.percent(25);
  for (std::int64_t left = dice.between(1, 3); left > 0; --left) {
    scenario::Consumer& added = scenario.consumers.emplace_back(member);
    added.name = "member-" + std::to_string(left);
    if (is_static) added.config.push_back({keys::group_instance_id, added.name});
    if (dice.percent(25)) added.from = std::chrono::seconds{dice.between(1, 30)};
  }
}

// Every consumer is sent to a replica in the first rack.
void read_from_followers(scenario::Scenario& scenario) {
  scenario.cluster.config.push_back(
      {keys::replica_selector_class, "org.apache.kafka.common.replica.RackAwareReplicaSelector"});
  for (scenario::Consumer& consumer : scenario.consumers)
    consumer.config.push_back({keys::client_rack, "a"});
}

// Older releases have defaults that promise nothing, and lack some keys.
void fit_to_release(scenario::Scenario& scenario) {
  const auto fit = [&](Scope scope, Config& config, const Config& wanted = {}) {
    std::erase_if(config, [&](const ConfigEntry& entry) {
      return !has_effect(scenario.kafka, scenario.cluster.mode, scope, entry.key);
    });
    for (const ConfigEntry& entry : wanted) {
      if (default_in(scenario.kafka, scope, *modelled_key(scope, entry.key)) != entry.value)
        config.push_back(entry);
    }
  };
  if (config_rules_of(scenario.kafka).fetch_size_bounds_messages) {
    std::erase_if(scenario.cluster.config, [](const ConfigEntry& entry) {
      return entry.key == keys::replica_fetch_max_bytes;
    });
  }
  for (scenario::Topic& topic : scenario.topics) fit(Scope::topic, topic.config);
  fit(Scope::server, scenario.cluster.config, {{keys::unclean_leader_election_enable, "false"}});
  for (scenario::Producer& producer : scenario.producers)
    fit(Scope::producer, producer.config, {{keys::acks, "all"}});
  for (scenario::Consumer& consumer : scenario.consumers) {
    Config producing = consumer.output ? consumer.config : Config{};
    std::erase_if(producing, [](const ConfigEntry& entry) {
      return modelled_key(Scope::consumer, entry.key) != nullptr;
    });
    std::erase_if(consumer.config,
                  [&](const ConfigEntry& entry) { return contains(producing, entry); });
    fit(Scope::consumer, consumer.config);
    if (consumer.output) fit(Scope::producer, producing, {{keys::acks, "all"}});
    consumer.config.insert(consumer.config.end(), producing.begin(), producing.end());
  }
}

}  // namespace

scenario::Scenario draw_scenario(Dice& dice, const scenario::Scenario& base, Workloads workloads) {
  scenario::Scenario scenario{.name = "fuzz",
                              .kafka = base.kafka,
                              .without = base.without,
                              .with = base.with,
                              .duration = dice.one_of<Duration>({60s, 60s, 80s}),
                              .cluster = {.mode = base.cluster.mode}};
  const Rules rules = rules_of(scenario);
  draw_machines(dice, scenario.cluster);
  draw_timeouts(dice, scenario.cluster);
  draw_storage(dice, scenario.cluster.config);
  draw_topic(dice, scenario);
  const std::int64_t rate = dice.one_of({2, 4, 5, 10});
  scenario.producers.push_back(draw_producer(dice, "writer", rate));
  if (dice.percent(25)) scenario.producers.push_back(draw_producer(dice, "other-writer", 2));
  if (dice.percent(30)) scenario.consumers.push_back(draw_consumer(dice));
  const bool is_plain = workloads == Workloads::plain;
  if (dice.percent(is_plain ? 40 : 50) && rules.consumer_groups) draw_group(dice, rules, scenario);
  if (scenario.cluster.brokers.front().rack && dice.percent(50)) read_from_followers(scenario);
  if (scenario.producers.size() > 1 && dice.percent(25)) {
    scenario.producers.back().topics = {"automatic"};
    scenario.cluster.config.push_back({keys::auto_create_topics_enable, "true"});
  }
  // Lateness brings races of its own, and a fault that is aimed hits best without it.
  scenario.cluster.punctual = dice.percent(50);
  if (!is_plain) draw_transactions_and_compaction(dice, scenario);
  fit_to_release(scenario);
  return scenario;
}

}  // namespace highwater::explore
