// One client, with Kafka 4.4's default settings, on a ScriptedCluster.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "apps/consumer_app.hpp"
#include "apps/producer_app.hpp"
#include "kafka/client/admin.hpp"
#include "tests/client/scripted_cluster.hpp"

namespace highwater::client::test {

inline constexpr ClientSettings client_defaults{.connection = {.request_timeout = 30s,
                                                               .reconnect_backoff = 50ms,
                                                               .reconnect_backoff_max = 1s,
                                                               .connection_setup_timeout = 10s,
                                                               .connection_setup_timeout_max = 30s},
                                                .retry_backoff = 100ms,
                                                .retry_backoff_max = 1s,
                                                .metadata_max_age = 300s,
                                                .rebootstrap = true,
                                                .rebootstrap_trigger = 300s};

inline constexpr ProducerSettings producer_defaults{.client = client_defaults,
                                                    .acks = Acks::all,
                                                    .idempotent = true,
                                                    .retries = 2147483647,
                                                    .max_in_flight = 5,
                                                    .linger = 5ms,
                                                    .max_block = 60s,
                                                    .delivery_timeout = 120s,
                                                    .batch_size = 16384,
                                                    .buffer_memory = 33554432,
                                                    .max_request_size = 1048576,
                                                    .adaptive_partitioning = true};

inline const ConsumerSettings consumer_defaults{.client = client_defaults,
                                                .auto_offset_reset = OffsetReset::latest,
                                                .fetch_min_bytes = 1,
                                                .fetch_max_bytes = 52428800,
                                                .max_partition_fetch_bytes = 1048576,
                                                .fetch_max_wait = 500ms,
                                                .max_poll_records = 500,
                                                .api_timeout = 60s};

[[nodiscard]] constexpr std::int64_t per_second(std::int64_t records) {
  return records * 1'000'000;
}

[[nodiscard]] constexpr bool between(Duration value, Duration low, Duration high) {
  return low <= value && value <= high;
}

template <class Client>
struct Rig : ScriptedCluster {
  explicit Rig(int partition_count = 1, std::uint64_t seed = 1)
      : ScriptedCluster(partition_count, seed),
        node(environment.world.add_machine("client")),
        context(environment, node) {
    environment.world.start_process(node);
  }

  Client* operator->() { return client.get(); }

  void run_for(Duration span) {
    const Instant end = now() + span;
    while (environment.world.next_time() < end) {
      const std::optional<Input> input = environment.world.step();
      if (!input) continue;
      if (input->node != node) {
        handle(*input);
      } else if (client && !environment.exit) {
        if (input->cause == Cause::timer) ++timers;
        client->handle(context, *input);
      }
    }
    environment.world.advance_to(end);
  }

  template <class Fact>
  [[nodiscard]] std::vector<Fact> seen() const {
    std::vector<Fact> facts;
    for (const Observation& observation : environment.observations) {
      if (const auto* fact = std::get_if<Fact>(&observation.fact)) facts.push_back(*fact);
    }
    return facts;
  }

  // Since time zero.
  template <class Fact>
  [[nodiscard]] std::vector<Duration> times_of() const {
    std::vector<Duration> times;
    for (const Observation& observation : environment.observations) {
      if (std::holds_alternative<Fact>(observation.fact)) {
        times.push_back(observation.at - time_zero);
      }
    }
    return times;
  }

  template <class Fact>
  [[nodiscard]] std::int64_t records_in() const {
    std::int64_t count = 0;
    for (const Fact& fact : seen<Fact>()) count += fact.records.count;
    return count;
  }

  [[nodiscard]] std::int64_t errors(Error error) const {
    return std::ranges::count(seen<ClientSawError>(), error, &ClientSawError::error);
  }

  NodeId node;
  Context context;
  std::unique_ptr<Client> client;
  std::int64_t timers = 0;
};

using Numbers = std::vector<std::int64_t>;

// Sixteen of its records fit in a batch.
struct ProducerRig : Rig<apps::ProducerApp> {
  using Rig::Rig;

  void start_producer(const apps::ProducerProgress& progress = {}) {
    client = std::make_unique<apps::ProducerApp>(
        std::make_shared<const apps::ProducerAppSetup>(
            apps::ProducerAppSetup{bootstrap, workload, settings}),
        progress);
    client->start(context);
  }

  void send_records_singly() {
    settings.batch_size = 0;
    settings.linger = 0s;
  }

  // Leaves it connected, with one record acknowledged.
  void warm_up() {
    start_producer();
    offer(1, 1s);
  }

  void offer(std::int64_t count, Duration then_run_for) {
    client->offer(context, count);
    run_for(then_run_for);
  }

  [[nodiscard]] std::int64_t offered() const {
    std::int64_t count = 0;
    for (const RecordsOffered& fact : seen<RecordsOffered>()) count += fact.count;
    return count;
  }
  [[nodiscard]] std::int64_t acked() const { return records_in<RecordsAcked>(); }
  [[nodiscard]] std::int64_t failed() const { return records_in<RecordsFailed>(); }

  // Each record by its number, in the log's order.
  [[nodiscard]] Numbers logged(PartitionId id = p0) const {
    Numbers numbers;
    for (const Batch& batch : partitions[raw(id)].log) {
      for (auto number = batch.records.first; number < batch.records.end(); ++number) {
        numbers.push_back(number);
      }
    }
    return numbers;
  }

  [[nodiscard]] Numbers batch_counts(PartitionId id = p0) const {
    Numbers counts;
    for (const Batch& batch : partitions[raw(id)].log) counts.push_back(batch.records.count);
    return counts;
  }

  BrokerList bootstrap{b1, b2, b3};
  apps::Workload workload{.topics = {orders}, .record_size = 1000};
  ProducerSettings settings = producer_defaults;
};

struct ConsumerRig : Rig<apps::ConsumerApp> {
  using Rig::Rig;

  void start_consumer(OffsetReset reset, Duration then_run_for = 1s) {
    setup.consumer.settings.auto_offset_reset = reset;
    client =
        std::make_unique<apps::ConsumerApp>(std::make_shared<const apps::ConsumerAppSetup>(setup));
    client->start(context);
    run_for(then_run_for);
  }

  // The offsets that poll() returned, in order.
  [[nodiscard]] Numbers consumed(PartitionId id = p0) const {
    Numbers offsets;
    for (const RecordsConsumed& fact : seen<RecordsConsumed>()) {
      if (fact.partition != id) continue;
      for (int index = 0; index < fact.records.count; ++index) {
        offsets.push_back(fact.base_offset.value + index);
      }
    }
    return offsets;
  }

  apps::ConsumerAppSetup setup{
      .consumer = {.bootstrap = {b1, b2, b3}, .topics = {orders}, .settings = consumer_defaults}};
};

}  // namespace highwater::client::test
