#include "explore/fuzz/swarm.hpp"
#include "explore/fuzz/known_bugs.hpp"
#include "kafka/config/catalogue.hpp"
#include "scenario/settings.hpp"

#include <string>

namespace highwater::explore {
namespace {

void set(Config& config, const char* key, std::int64_t value) {
  config.push_back({key, std::to_string(value)});
}

// Leaves the key at Kafka's default, or gives it one of the values.
void maybe_set(Dice& dice, std::int64_t percent, Config& config, const char* key,
               std::initializer_list<std::int64_t> values) {
  if (dice.percent(percent)) set(config, key, dice.one_of(values));
}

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
    set(config, "broker.session.timeout.ms", session);
    set(config, "broker.heartbeat.interval.ms", session / 3);
    set(config, "zookeeper.session.timeout.ms", session);
    set(config, "controlled.shutdown.retry.backoff.ms", session / 3);
    if (cluster.uses_zookeeper()) cluster.zookeeper_tick = session / 3 * 1ms;
  }
  maybe_set(dice, 80, config, "replica.lag.time.max.ms", {1000, 2000, 4000, 10'000});
  maybe_set(dice, 30, config, "replica.fetch.wait.max.ms", {200, 800});
  maybe_set(dice, 40, config, "replica.fetch.backoff.ms", {100, 300, 3000});
  maybe_set(dice, 60, config, "request.timeout.ms", {2000, 5000});
  maybe_set(dice, 30, config, "controller.quorum.fetch.timeout.ms", {1000, 4000});
  maybe_set(dice, 30, config, "controller.quorum.election.timeout.ms", {400, 2000});
  maybe_set(dice, 40, config, "controller.quorum.append.linger.ms", {0, 5, 100});
  maybe_set(dice, 50, config, "controller.quorum.retry.backoff.ms", {50, 200});
  maybe_set(dice, 60, config, "metadata.max.idle.interval.ms", {0, 2000});
  maybe_set(dice, 15, config, "metadata.log.max.snapshot.interval.ms", {3000, 10'000});
  // Combined servers need more, or they can exit in turn for ever: see check_registration_timeout.
  maybe_set(dice, 10, config, "initial.broker.registration.timeout.ms",
            {cluster.combined() ? 3 * session + 10'000 : 12'000});
  maybe_set(dice, 30, config, "leader.imbalance.check.interval.seconds", {2, 10});
}

void draw_storage(Dice& dice, Config& config) {
  maybe_set(dice, 15, config, "log.flush.interval.messages", {1, 5, 50});
  maybe_set(dice, 30, config, "replica.high.watermark.checkpoint.interval.ms", {1000, 20'000});
  maybe_set(dice, 30, config, "replica.fetch.max.bytes", {1, 4000});
  maybe_set(dice, 15, config, "num.replica.fetchers", {2});
  maybe_set(dice, 10, config, "num.io.threads", {1});
  maybe_set(dice, 10, config, "num.network.threads", {1});
  maybe_set(dice, 5, config, "queued.max.requests", {1});
  if (dice.percent(10)) config.push_back({"controlled.shutdown.enable", "false"});
  if (dice.percent(20)) {
    set(config, "log.roll.ms", dice.one_of({1000, 5000}));
    maybe_set(dice, 60, config, "log.retention.ms", {3000, 15'000});
    set(config, "log.retention.check.interval.ms", 2000);
  }
}

void draw_topic(Dice& dice, scenario::Scenario& scenario) {
  const auto brokers = static_cast<std::int32_t>(scenario.cluster.brokers.size());
  const scenario::Spread spread{
      dice.one_of({1, 1, 1, 2, 3}),
      std::min(dice.one_of({1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4, 5}), brokers)};
  const std::int32_t min_isr = std::min(dice.one_of({1, 2, 2, 2, 2, 3}), spread.replication_factor);
  scenario.topics.push_back({.name = "events", .layout = spread});
  set(scenario.topics.back().config, "min.insync.replicas", min_isr);
  set(scenario.cluster.config, "num.partitions", spread.partitions);
  set(scenario.cluster.config, "default.replication.factor", spread.replication_factor);
}

scenario::Producer draw_producer(Dice& dice, std::string name, std::int64_t rate) {
  scenario::Producer producer;
  producer.name = std::move(name);
  producer.topics = {"events"};
  producer.records_per_million_seconds = rate * 1'000'000;
  producer.record_size = dice.one_of<Bytes>({100, 1000, 1000, 10'000});
  if (dice.percent(40)) producer.keys = 100;
  Config& config = producer.config;
  if (dice.percent(20)) config.push_back({"enable.idempotence", "false"});
  maybe_set(dice, 30, config, "linger.ms", {0, 100});
  maybe_set(dice, 25, config, "batch.size", {0, 2000});
  maybe_set(dice, 20, config, "max.in.flight.requests.per.connection", {1, 2});
  maybe_set(dice, 30, config, "metadata.max.age.ms", {2000, 10'000});
  if (dice.percent(75)) {
    const std::int64_t timeout = dice.one_of({500, 1000, 3000});
    set(config, "request.timeout.ms", timeout);
    maybe_set(dice, 40, config, "delivery.timeout.ms", {timeout + 200, 4 * timeout});
  }
  return producer;
}

scenario::Consumer draw_consumer(Dice& dice) {
  scenario::Consumer consumer;
  consumer.name = "reader";
  consumer.topics = {"events"};
  if (dice.percent(70)) consumer.poll_end_offsets = dice.one_of<Duration>({200ms, 1s});
  if (dice.percent(30)) consumer.processing_time = 20ms;
  if (dice.percent(80)) consumer.config.push_back({"auto.offset.reset", "earliest"});
  maybe_set(dice, 60, consumer.config, "request.timeout.ms", {2000});
  return consumer;
}

void draw_classic_member(Dice& dice, const Rules& rules, std::int64_t least_session, Config& member,
                         Config& servers) {
  const std::int64_t session =
      std::max<std::int64_t>(dice.one_of({2000, 4000, 10'000}), least_session);
  set(member, "session.timeout.ms", session);
  set(member, "heartbeat.interval.ms", session / 3);
  set(servers, "group.min.session.timeout.ms", 2000);
  maybe_set(dice, 70, servers, "group.initial.rebalance.delay.ms", {0, 500});
  if (dice.percent(60)) {
    const bool cooperative = dice.below(3) > 0 && rules.cooperative_rebalancing;
    member.push_back({"partition.assignment.strategy",
                      std::string{"org.apache.kafka.clients.consumer."} +
                          (cooperative ? "CooperativeStickyAssignor" : "RoundRobinAssignor")});
  }
}

void draw_consumer_member(Dice& dice, std::int64_t least_session, Config& member, Config& servers) {
  member.push_back({"group.protocol", "consumer"});
  if (dice.percent(30)) member.push_back({"group.remote.assignor", "range"});
  const std::int64_t session = std::max<std::int64_t>(dice.one_of({3000, 10'000}), least_session);
  for (const char* key :
       {"group.consumer.session.timeout.ms", "group.consumer.min.session.timeout.ms"})
    set(servers, key, session);
  for (const char* key :
       {"group.consumer.heartbeat.interval.ms", "group.consumer.min.heartbeat.interval.ms"})
    set(servers, key, session / 4);
}

void draw_group(Dice& dice, const Rules& rules, scenario::Scenario& scenario) {
  using enum scenario::Commit;
  Config& servers = scenario.cluster.config;
  set(servers, "offsets.topic.num.partitions", 1);
  set(servers, "offsets.topic.replication.factor",
      std::min<std::int64_t>(dice.one_of({1, 2, 3, 3, 3}), std::ssize(scenario.cluster.brokers)));
  maybe_set(dice, 70, servers, "min.insync.replicas", {2});
  maybe_set(dice, 40, servers, "offsets.commit.timeout.ms", {1000});

  scenario::Consumer member = draw_consumer(dice);
  member.poll_end_offsets.reset();
  member.commit =
      dice.one_of({automatic, automatic, after_processing, after_processing, before_processing});
  member.config.push_back({"group.id", "team"});
  const std::int64_t least_session = safe_member_session(scenario) / 1ms;
  if (dice.percent(60) || !rules.consumer_protocol) {
    draw_classic_member(dice, rules, least_session, member.config, servers);
  } else {
    draw_consumer_member(dice, least_session, member.config, servers);
  }
  maybe_set(dice, 70, member.config, "max.poll.interval.ms", {5000, 15'000});
  set(member.config, "max.poll.records", dice.one_of({5, 100}));
  maybe_set(dice, 60, member.config, "auto.commit.interval.ms", {500, 2000});
  maybe_set(dice, 40, member.config, "default.api.timeout.ms", {3000});
  maybe_set(dice, 70, member.config, "metadata.max.age.ms", {5000});
  const bool is_static = dice.percent(25);
  for (std::int64_t left = dice.between(1, 3); left > 0; --left) {
    scenario::Consumer& added = scenario.consumers.emplace_back(member);
    added.name = "member-" + std::to_string(left);
    if (is_static) added.config.push_back({"group.instance.id", added.name});
    if (dice.percent(25)) added.from = std::chrono::seconds{dice.between(1, 30)};
  }
}

// Every consumer is sent to a replica in the first rack.
void read_from_followers(scenario::Scenario& scenario) {
  scenario.cluster.config.push_back(
      {"replica.selector.class", "org.apache.kafka.common.replica.RackAwareReplicaSelector"});
  for (scenario::Consumer& consumer : scenario.consumers)
    consumer.config.push_back({"client.rack", "a"});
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
    std::erase_if(scenario.cluster.config,
                  [](const ConfigEntry& entry) { return entry.key == "replica.fetch.max.bytes"; });
  }
  fit(Scope::server, scenario.cluster.config, {{"unclean.leader.election.enable", "false"}});
  for (scenario::Producer& producer : scenario.producers)
    fit(Scope::producer, producer.config, {{"acks", "all"}});
  for (scenario::Consumer& consumer : scenario.consumers) fit(Scope::consumer, consumer.config);
}

}  // namespace

scenario::Scenario draw_scenario(Dice& dice, const scenario::Scenario& base) {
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
  if (dice.percent(40) && rules.consumer_groups) draw_group(dice, rules, scenario);
  if (scenario.cluster.brokers.front().rack && dice.percent(50)) read_from_followers(scenario);
  if (scenario.producers.size() > 1 && dice.percent(25)) {
    scenario.producers.back().topics = {"automatic"};
    scenario.cluster.config.push_back({"auto.create.topics.enable", "true"});
  }
  fit_to_release(scenario);
  return scenario;
}

}  // namespace highwater::explore
