#include "kafka/client/partitioner.hpp"

#include <array>
#include <string>

#include "tests/client/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::client::test {

TEST_CASE("murmur2 gives the hashes in Kafka's UtilsTest") {
  CHECK(murmur2("21") == -973932308);
  CHECK(murmur2("foobar") == -790332482);
  CHECK(murmur2("a-little-bit-long-string") == -985981536);
  CHECK(murmur2("a-little-bit-longer-string") == -1486304829);
  CHECK(murmur2("lkjh234lh9fiuh90y23oiuhsafujhadof229phr9h19h89h8") == -58897971);
  CHECK(murmur2("abc") == 479470107);
}

TEST_CASE("A key's hash is masked, not negated") {
  CHECK(partition_for_key("21", 12) == 0);  // the absolute value would give 8
  CHECK(partition_for_key("foobar", 12) == 6);
  CHECK(partition_for_key("a-little-bit-longer-string", 12) == 11);
  CHECK(partition_for_key("abc", 12) == 3);
  for (const std::int64_t key : {std::int64_t{0}, std::int64_t{417}, unlimited}) {
    CHECK(partition_for_key(key, 1009) == partition_for_key("key-" + std::to_string(key), 1009));
  }
}

// CRC-32 gives 0xCBF43926 for the first key, and FNV-1a the negative 0xBF9CF968 for the second.
TEST_CASE("librdkafka takes a key's CRC-32 as unsigned, and sarama negates its FNV-1a") {
  CHECK(partition_for_key("123456789", 1009, KeyHash::crc32) == 0xCBF43926U % 1009);
  CHECK(partition_for_key("foobar", 1009, KeyHash::fnv1a) == (0x100000000 - 0xBF9CF968) % 1009);
}

TEST_CASE("Keyed records wait for a partition without a leader, and never move") {
  const auto home = static_cast<PartitionId>(partition_for_key("key-0", 3));
  for (const bool ignores_keys : {false, true}) {
    ProducerRig rig(3);
    rig.workload.keys = 1;
    rig.settings.partitioner_ignores_keys = ignores_keys;
    rig.elect(home, std::nullopt);
    rig.start_producer();
    rig.offer(100, 10s);
    CHECK(rig.acked() == (ignores_keys ? 100 : 0));

    rig.elect(home, b1);
    rig.run_for(2s);
    CHECK(rig.logged(home).size() == (ignores_keys ? 0 : 100));
  }
}

TEST_CASE("An explicit partition beats the key, and one that does not exist times out") {
  for (const int index : {0, 1, 2, 3}) {
    ProducerRig rig(3);
    rig.workload.keys = 1000;
    rig.workload.partition = index;
    rig.start_producer();
    rig.offer(20, 61s);
    if (index < 3) CHECK(rig.logged(static_cast<PartitionId>(index)).size() == 20);
    CHECK(rig.errors(Error::max_block_timeout) == (index < 3 ? 0 : 1));
  }
}

TEST_CASE("Records without a key stay with one partition for batch.size bytes") {
  ProducerRig rig(3);
  rig.workload.records_per_million_seconds = per_second(100);
  rig.workload.from = time_zero + 1s;
  rig.start_producer();
  rig.run_for(10s);

  // Each travels alone, as 1,070 bytes, so the sixteenth passes 16,384.
  const auto acks = rig.seen<RecordsAcked>();
  for (std::size_t index = 1; index < acks.size(); ++index) {
    if (acks[index].partition != acks[index - 1].partition) CHECK(index % 16 == 0);
  }
  for (const PartitionId id : {p0, p1, p2}) CHECK(rig.logged(id).size() > 100);
}

TEST_CASE("In a burst the partitioner switches only between full batches") {
  ProducerRig rig(3);
  rig.start_producer();
  rig.run_for(1s);
  rig.offer(3200, 1s);
  CHECK(rig.acked() == 3200);
  CHECK(rig.seen<RecordsAcked>().size() == 200);
}

TEST_CASE("A partition weighs the longest queue plus one, less its own") {
  const std::vector slots{Slot{0}, Slot{1}, Slot{2}, Slot{3}};
  const TopicView topic{.partitions = slots, .available = {slots[0], slots[1], slots[2]}};
  const std::vector<QueueLength> queues{{Slot{1}, 3}, {Slot{2}, 1}};
  sim::Random random{1};
  std::array<int, 4> picks{};
  for (int draw = 0; draw < 8000; ++draw) {
    ++picks.at(raw(next_sticky_partition(topic, queues, random)));
  }
  CHECK(std::abs(picks[0] - 4000) < 150);
  CHECK(std::abs(picks[1] - 1000) < 150);
  CHECK(std::abs(picks[2] - 3000) < 150);
  CHECK(picks[3] == 0);
}

TEST_CASE("The adaptive partitioner sends less to a slow broker") {
  const auto share_of_slow_broker = [](bool adaptive) {
    ProducerRig rig(3);
    rig.settings.adaptive_partitioning = adaptive;
    rig.workload.records_per_million_seconds = per_second(4000);
    rig.workload.records = 8000;
    rig.policy = [](const Received& request) {
      const bool slow = request.broker == b1 && api_of(request.message) == Api::produce;
      return Move{.delay = slow ? 100ms : 0ms};
    };
    rig.start_producer();
    rig.run_for(60s);
    REQUIRE(rig.acked() == 8000);
    return rig.logged(p0).size();
  };
  CHECK(share_of_slow_broker(false) > 2000);
  CHECK(share_of_slow_broker(true) < 1200);
}

TEST_CASE("Before KIP-794 a batch is filled, and the next goes to another partition") {
  ProducerRig rig(2);
  rig.settings.client.rules.sticks_by_bytes = false;
  rig.start_producer();
  rig.offer(64, 1s);
  CHECK(rig.batch_counts(p0) == Numbers{16, 16});
  CHECK(rig.batch_counts(p1) == Numbers{16, 16});

  for (int record = 0; record < 4; ++record) rig.offer(1, 1s);
  CHECK(rig.batch_counts(p0) == Numbers{16, 16, 1, 1});
}

}  // namespace highwater::client::test
