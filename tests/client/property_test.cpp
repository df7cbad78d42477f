// What must hold under any settings, and any mix of errors, disconnects and silence.
#include <numeric>

#include "tests/client/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::client::test {

namespace {

template <class T>
T one_of(sim::Random& random, const std::vector<T>& choices) {
  return choices[random.index_in(choices)];
}

void draw_settings(sim::Random& random, ClientSettings& settings) {
  settings.connection.request_timeout = one_of<Duration>(random, {20ms, 700ms, 2s});
  settings.connection.reconnect_backoff_max = one_of<Duration>(random, {0s, 1s, 1s});
  settings.retry_backoff = one_of<Duration>(random, {0s, 100ms, 100ms});
  settings.metadata_max_age = one_of<Duration>(random, {50ms, 300s, forever});
  settings.rebootstrap = random.below(2) == 0;
  settings.rebootstrap_trigger = one_of<Duration>(random, {1s, forever});
}

void draw_settings(sim::Random& random, ProducerRig& rig) {
  ProducerSettings& settings = rig.settings;
  draw_settings(random, settings.client);
  settings.acks = one_of<Acks>(random, {Acks::all, Acks::all, Acks::all, Acks::leader, Acks::none});
  settings.idempotent = settings.acks == Acks::all;
  settings.retries = one_of<std::int32_t>(random, {2, 2147483647, 2147483647});
  settings.max_in_flight = one_of<std::int32_t>(random, {1, 2, 5});
  settings.linger = one_of<Duration>(random, {0ms, 5ms, 100ms});
  settings.max_block = one_of<Duration>(random, {0s, 300ms, forever});
  settings.delivery_timeout = one_of<Duration>(random, {2100ms, 20s});
  settings.batch_size = one_of<Bytes>(random, {0, 4000, 16384});
  settings.buffer_memory = one_of<Bytes>(random, {40'000, 1'000'000});
  settings.compressed = random.below(2) == 0;
  rig.max_message_bytes = one_of<Bytes>(random, {2500, unlimited});
  rig.workload.compressed_percent = 50;
  rig.workload.records_per_million_seconds = per_second(one_of<int>(random, {5, 60}));
  rig.workload.sync = random.below(5) == 0;
  if (random.below(2) == 0) rig.workload.keys = 50;
}

// Five seconds of trouble, after which all is well.
template <class SomeRig>
void shake(SomeRig& rig, sim::Random& random, const std::vector<Move>& moves,
           const std::function<void()>& each_round) {
  rig.policy = [&](const Received&) {
    return random.below(8) == 0 ? one_of(random, moves) : Move{};
  };
  for (int round = 0; round < 10; ++round) {
    const auto id = static_cast<PartitionId>(random.index_in(rig.partitions));
    rig.elect(id, one_of<std::optional<BrokerId>>(random, {b1, b2, b3, std::nullopt}));
    const BrokerId victim = one_of(random, rig.unfenced);
    const bool crashes = random.below(3) == 0;
    if (crashes) rig.crash(victim);
    each_round();
    rig.run_for(500ms);
    if (crashes) rig.start(victim);
  }
  rig.policy = nullptr;
  for (PartitionId id{}; raw(id) < rig.partitions.size(); id = next(id)) {
    if (!rig[id].leader) rig.elect(id, b1);
  }
}

void shake_producer(ProducerRig& rig, std::uint64_t seed) {
  sim::Random random{seed};
  draw_settings(random, rig);
  rig.start_producer();
  const std::vector<Move> moves{drop_connection,
                                append_and_drop_connection,
                                stay_silent,
                                append_and_stay_silent,
                                refuse(Error::not_enough_replicas),
                                refuse(Error::kafka_storage_error),
                                {.error = Error::not_enough_replicas_after_append},
                                {.error = Error::request_timed_out, .delay = 10ms}};
  shake(rig, random, moves, [&] { rig->offer(rig.context, random.below(30)); });
  rig->close(rig.context);
  for (int second = 0; second < 100 && !rig.environment.exit; ++second) rig.run_for(1s);
}

bool counts_from_zero(const Numbers& numbers) {
  Numbers expected(numbers.size());
  std::iota(expected.begin(), expected.end(), 0);
  return numbers == expected;
}

// Every record given to the partition is answered once, and lies where its answer says.
void check_answers(const ProducerRig& rig, PartitionId id) {
  Numbers answered;
  const auto add = [&](const Records& records) {
    for (auto number = records.first; number < records.end(); ++number) answered.push_back(number);
  };
  const Numbers logged = rig.logged(id);
  bool all_in_place = true;
  for (const RecordsAcked& ack : rig.seen<RecordsAcked>()) {
    if (ack.partition != id) continue;
    add(ack.records);
    if (ack.base_offset) all_in_place &= logged.at(ack.base_offset->value) == ack.records.first;
  }
  for (const RecordsFailed& failure : rig.seen<RecordsFailed>()) {
    if (failure.partition == id) add(failure.records);
  }
  std::ranges::sort(answered);
  CHECK(counts_from_zero(answered));
  CHECK(all_in_place);
}

// Within an epoch, records are written once and in order. Those that expired unsent leave gaps.
void check_idempotence(const std::vector<Batch>& log) {
  const auto slip = std::ranges::adjacent_find(log, [](const Batch& one, const Batch& other) {
    return one.producer_epoch == other.producer_epoch && one.records.end() > other.records.first;
  });
  CHECK(slip == log.end());
}

}  // namespace

TEST_CASE("Whatever happens, a producer answers every record exactly once") {
  std::int64_t bumps = 0;
  std::int64_t expiries = 0;
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    CAPTURE(seed);
    ProducerRig rig(4, seed);
    shake_producer(rig, seed);
    CHECK(rig.environment.exit == ExitReason::stopped);
    CHECK(rig.offered() == rig.acked() + rig.failed());
    for (const PartitionId id : {p0, p1, p2, PartitionId{3}}) {
      check_answers(rig, id);
      if (!rig.settings.idempotent) continue;
      check_idempotence(rig[id].log);
      if (rig.failed() == 0) CHECK(counts_from_zero(rig.logged(id)));
    }
    // These logs lose nothing, so only a batch that was given up can call for a new epoch.
    if (rig.failed() == 0) CHECK(rig.seen<ProducerEpochBumped>().empty());
    bumps += std::ssize(rig.seen<ProducerEpochBumped>());
    expiries += rig.errors(Error::delivery_timeout);
  }
  CHECK(bumps > 0);
  CHECK(expiries > 0);
}

TEST_CASE("Whatever happens short of truncation, a consumer reads every record once, in order") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    ConsumerRig rig(4, seed);
    sim::Random random{seed};
    draw_settings(random, rig.setup.consumer.settings.client);
    rig.setup.consumer.settings.fetch_max_wait =
        rig.setup.consumer.settings.client.connection.request_timeout * 3 / 4;
    rig.setup.consumer.settings.max_poll_records = one_of<std::int32_t>(random, {1, 3, 500});
    rig.setup.processing_time = one_of<Duration>(random, {0ms, 30ms});
    if (random.below(2) == 0) rig.setup.poll_end_offsets = 1s;
    rig.start_consumer(OffsetReset::earliest, 0s);
    shake(rig, random, {drop_connection, stay_silent, refuse(Error::unknown_leader_epoch)}, [&] {
      for (const PartitionId id : {p0, p1, p2, PartitionId{3}}) rig.write(id, 4);
    });
    rig.run_for(12s);
    // A call for end offsets waits behind a parked fetch, and may do so after every record.
    if (rig.setup.poll_end_offsets) {
      for (int left = 160; left > 0 && rig.records_in<RecordsConsumed>() < 160; --left)
        rig.run_for(rig.setup.consumer.settings.fetch_max_wait + 100ms);
    }
    for (const PartitionId id : {p0, p1, p2, PartitionId{3}}) {
      CHECK(rig.consumed(id).size() == 40);
      CHECK(counts_from_zero(rig.consumed(id)));
    }
  }
}

TEST_CASE("Settings of zero let time pass") {
  ProducerRig producer;
  producer.settings = {.acks = Acks::all, .idempotent = true, .buffer_memory = 10'000};
  producer.settings.max_request_size = 10'000;
  producer.settings.client.rebootstrap = true;
  producer.bootstrap = {b1, BrokerId{7}};
  producer.workload.records_per_million_seconds = per_second(100);
  producer.start_producer();
  producer.run_for(1s);
  CHECK(producer.offered() == 100);
  CHECK(producer.timers < 10'000);

  ConsumerRig consumer;
  consumer.setup.consumer.settings = {.client = {.connection = client_defaults.connection}};
  consumer.setup.poll_end_offsets = 0s;
  consumer.write(p0, 3);
  consumer.start_consumer(OffsetReset::earliest);
  CHECK(consumer.consumed() == Numbers{0, 1, 2});
  CHECK(consumer.timers < 10'000);
}

TEST_CASE("Jitter and the choice of partitions come from the seed alone") {
  const auto outcome = [](std::uint64_t seed) {
    ProducerRig rig(3, seed);
    rig.script(Api::produce, {refuse(Error::not_enough_replicas), drop_connection});
    rig.start_producer();
    rig.offer(2000, 2s);
    return std::pair{rig.logged(p0).size(), rig.environment.world.digest()};
  };
  CHECK(outcome(1) == outcome(1));
  CHECK(outcome(1).first != outcome(2).first);
}

TEST_CASE("A copy of a producer goes on as the original would") {
  const auto outcome = [](bool copied) {
    ProducerRig rig(3);
    rig.script(Api::produce, {drop_connection, stay_silent});
    rig.start_producer();
    rig.offer(500, 50ms);
    if (copied) rig.client = std::make_unique<apps::ProducerApp>(*rig.client);
    rig.run_for(40s);
    REQUIRE(rig.acked() == 500);
    return rig.environment.world.digest();
  };
  CHECK(outcome(true) == outcome(false));
}

}  // namespace highwater::client::test
