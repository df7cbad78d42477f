// What is written, and what comes back.
#include "tests/wire/support.hpp"

namespace highwater::wire {
namespace {

const std::vector<PlainRecord> varied{
    {"value", "key", began_ms - 5, {{"origin", "shop"}, {"empty", ""}, {"null", std::nullopt}}},
    {std::nullopt, "tombstone", began_ms + 7},
    {"", std::nullopt, began_ms - 900},
    {std::string(70'000, 'x'), "", 0}};

TEST_CASE("Keys, values, headers and timestamps come back as they were sent") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  for (std::int64_t offset = 0; const Codec codec : all_codecs) {
    CAPTURE(codec);
    CHECK(write(shop, rig.topic("orders"), batch_with(varied, codec)).base_offset.value == offset);
    CHECK(read(shop, rig.topic("orders"), offset) == varied);
    offset += std::ssize(varied);
  }
  CHECK(rig.verdict().records.acked == 20);
}

// With its checksum mended.
std::string altered(const std::string& batch, auto alter) {
  BatchHeader header = header_of(batch);
  alter(header);
  return seal_batch(header, batch.substr(batch_header_bytes));
}

scenario::Scenario orders_with(const std::string& config, const std::string& release = "4.4") {
  return scenario_in(R"({"kafka": ")" + release + R"(", "cluster": {"punctual": true, "config": {
    "log.retention.check.interval.ms": 1000, "log.cleaner.backoff.ms": 1000,
    "log.segment.delete.delay.ms": 0}},
    "topics": [{"name": "orders", "replication_factor": 3, "config": {)" +
                     config + "}}]}");
}

ListOffsets::Outcome offset_at(Client& client, std::int64_t timestamp,
                               std::optional<int> version = {}) {
  return only_partition(
      client.ask<ListOffsets>({.topics = {{{"orders"}, {{.timestamp = timestamp}}}}}, version));
}

TEST_CASE("A faulty batch gets Kafka's error, and its connection goes on") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  const TopicRef orders = rig.topic("orders");
  const std::string good = batch_of({"a", "b"});
  const auto error_if = [&](void (*alter)(BatchHeader&)) {
    return write(shop, orders, altered(good, alter)).error;
  };
  CHECK(error_if([](auto& its) { its.magic = 1; }) == Error::invalid_record);
  CHECK(error_if([](auto& its) { its.base_offset = Offset{5}; }) == Error::invalid_record);
  CHECK(error_if([](auto& its) { its.last_offset_delta = 5; }) == Error::invalid_record);
  CHECK(error_if([](auto& its) { its.last_offset_delta = its.count++; }) == Error::invalid_record);
  CHECK(error_if([](auto& its) { its.producer = ProducerId{1}; }) == Error::invalid_record);
  CHECK(error_if([](auto& its) { its.attributes = BatchHeader::control_bit; }) ==
        Error::invalid_record);
  CHECK(error_if([](auto& its) { its.attributes = raw(Codec::gzip); }) == Error::invalid_record);
  CHECK(error_if([](auto& its) { its.attributes = BatchHeader::transactional_bit; }) ==
        transactional_id_authorization_failed);
  CHECK(write(shop, orders, good + good).error == Error::invalid_record);
  CHECK(write(shop, orders, "").error == Error::invalid_record);
  CHECK(write(shop, orders, good.substr(0, good.size() - 1) + "x").error == Error::corrupt_message);
  CHECK(write(shop, orders, batch_of({std::string(2 << 20, 'x')})).error ==
        Error::message_too_large);
  CHECK(write(shop, orders, good, Acks{2}).error == Error::invalid_required_acks);
  CHECK(write(shop, {.id = {9}}, good).error == Error::unknown_topic_id);
  CHECK(only_partition(shop.ask<Produce>(writing(orders, batch_with(varied, Codec::zstd)), 6))
            .error == Error::unsupported_compression_type);
  const std::string crowd =
      altered(good, [](auto& its) { its.last_offset_delta = (its.count = 2'000'001) - 1; });
  CHECK_THAT(write(shop, orders, crowd).message.value(), ContainsSubstring("2,000,000 records"));
  CHECK(write(shop, orders, good).base_offset.value == 0);
}

TEST_CASE("A compacted topic says which records have no key") {
  Rig rig;
  Client shop{rig, rig.leader_of("stock")};
  const auto outcome = write(shop, rig.topic("stock"), batch_with(varied));
  CHECK(outcome.error == Error::invalid_record);
  REQUIRE(outcome.record_errors.size() == 1);
  CHECK(outcome.record_errors[0].index == 2);
}

TEST_CASE("What the cleaner leaves of a batch keeps its contents") {
  Rig rig{orders_with(
      R"("cleanup.policy": "compact", "segment.ms": 500, "min.cleanable.dirty.ratio": 0.01)")};
  Client shop{rig, rig.leader_of("orders")};
  const PlainRecord kept{"kept", "b", began_ms + 3, {{"h", "v"}}};
  const std::vector<std::vector<PlainRecord>> batches{
      {{"old", "a"}, kept, {"old", "c"}}, {{"new", "a"}, {"new", "c"}}, {{"last", "d"}}};
  for (const auto& batch : batches) {
    write(shop, rig.topic("orders"), batch_with(batch, Codec::gzip));
    rig.wait(2s);
  }
  rig.wait(30s);
  CHECK(read(shop, rig.topic("orders")) ==
        std::vector<PlainRecord>{kept, {"new", "a"}, {"new", "c"}, {"last", "d"}});
  CHECK(offset_at(shop, began_ms).offset.value == 1);
}

TEST_CASE("From 4.0 a timestamp may be an hour ahead, unless the topic says otherwise") {
  const auto error_at = [](const scenario::Scenario& scenario, std::int64_t ahead_ms) {
    Rig rig{scenario};
    Client shop{rig, rig.leader_of("orders")};
    const auto request = writing({"orders"}, batch_with({{.timestamp = began_ms + ahead_ms}}));
    return only_partition(shop.ask<Produce>(request, 9)).error;
  };
  CHECK(error_at(orders_with(""), 3'600'000) == Error::none);
  CHECK(error_at(orders_with(""), 3'600'001) == invalid_timestamp);
  CHECK(error_at(orders_with("", "3.9"), 3'600'001) == Error::none);
  CHECK(error_at(orders_with(R"("message.timestamp.after.max.ms": 5)"), 6) == invalid_timestamp);
  CHECK(error_at(orders_with(R"("message.timestamp.before.max.ms": 5)"), -6) == invalid_timestamp);
}

TEST_CASE("LogAppendTime is by the clients' clock, however fast the cluster runs") {
  Rig rig{orders_with(R"("message.timestamp.type": "LogAppendTime")"),
          {.clock = {.speed_percent = 400}}};
  rig.wait(8s);
  Client shop{rig, rig.leader_of("orders")};
  CHECK(write(shop, rig.topic("orders"), batch_with(varied, Codec::lz4)).append_time_ms ==
        began_ms + 2000);
  std::vector<PlainRecord> stamped = varied;
  for (PlainRecord& each : stamped) each.timestamp = began_ms + 2000;
  CHECK(read(shop, rig.topic("orders")) == stamped);
  Client astray{rig, BrokerId{raw(rig.leader_of("orders")) % 3 + 1}};
  const auto refused = write(astray, rig.topic("orders"), batch_of({"a"}));
  CHECK(refused.append_time_ms == -1);
  CHECK(refused.leader.value().id == rig.leader_of("orders"));
}

TEST_CASE("An offset is found by its records' timestamps, whatever their batch says") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  const auto at = [](std::int64_t time) { return PlainRecord{.timestamp = time}; };
  for (const std::string& batch : {batch_with({at(10), at(30), at(20)}, Codec::snappy),
                                   batch_with({at(50), at(40)}), batch_with({at(45), at(50)})})
    write(shop, rig.topic("orders"), altered(batch, [](auto& its) { its.largest_timestamp = -1; }));
  for (const auto& [timestamp, offset] :
       std::map<int, int>{{0, 0}, {20, 1}, {31, 3}, {51, -1}, {-1, 7}, {-2, 0}, {-3, 3}}) {
    CAPTURE(timestamp);
    CHECK(offset_at(shop, timestamp).offset.value == offset);
  }
  CHECK(offset_at(shop, 20).timestamp == 30);
  CHECK(offset_at(shop, -3, 6).error == Error::unsupported_version);
  CHECK(offset_at(shop, -7).error == Error::unsupported_version);
  const auto twice = shop.ask<ListOffsets>({.topics = {{{"orders"}, {{}, {}}}}});
  CHECK(twice.topics.at(0).partitions.at(0).error == Error::invalid_request);
}

TEST_CASE("An old client is not told of OFFSET_NOT_AVAILABLE, which it does not know") {
  Rig rig;
  const BrokerId first = rig.leader_of("orders");
  const auto& replicas =
      rig.cluster.cluster().partition(*rig.cluster.roster.find({"orders"}, 0)).replicas;
  const BrokerId next = replicas[1];
  // The last replica holds the high watermark back, under both leaders.
  rig.play(scenario::Lag{nodes("broker-" + std::to_string(raw(replicas[2]))), 20s});
  rig.wait(1s);
  Client shop{rig, first};
  write(shop, rig.topic("orders"), batch_of({"a"}), Acks::leader);
  rig.play(scenario::Stop{nodes("leader(orders-0)")});
  rig.wait(3s);
  REQUIRE(rig.leader_of("orders") == next);
  Client reader{rig, next};
  CHECK(offset_at(reader, -1, 5).error == Error::offset_not_available);
  CHECK(offset_at(reader, -1, 4).error == Error::leader_not_available);
}

TEST_CASE("A new leader says where the old one's epoch ends") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  write(shop, rig.topic("orders"), batch_of({"a", "b"}));
  rig.play(scenario::Stop{nodes("leader(orders-0)")});
  rig.wait(3s);
  Client reader{rig, rig.leader_of("orders")};
  write(reader, rig.topic("orders"), batch_of({"c"}));
  const auto end_of = [&](int epoch, int current) {
    return only_partition(reader.ask<OffsetForLeaderEpoch>(
        {-1, {{{"orders"}, {{0, LeaderEpoch{current}, LeaderEpoch{epoch}}}}}}));
  };
  CHECK(end_of(0, 1).end.value == 2);
  CHECK(end_of(1, -1).end.value == 3);
  CHECK(end_of(-1, 1).end.value == -1);
  CHECK(end_of(0, 0).error == Error::fenced_leader_epoch);
  CHECK(end_of(0, 2).error == Error::unknown_leader_epoch);
}

TEST_CASE("A fetch session tells only what has changed, and only in its turn") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  Fetch::Request request = reading(rig.topic("orders"));
  request.session_epoch = 0;
  const auto full = shop.ask<Fetch>(request);
  CHECK(only_partition(full).high_watermark.value == 0);
  request.topics.clear();
  const auto next = [&](std::int32_t session, std::int32_t epoch) {
    std::tie(request.session, request.session_epoch) = std::tie(session, epoch);
    return shop.ask<Fetch>(request);
  };
  CHECK(next(full.session, 1).topics.empty());
  write(shop, rig.topic("orders"), batch_of({"a"}));
  CHECK(next(full.session, 1).error == Error::invalid_fetch_session_epoch);
  CHECK(next(full.session + 1, 2).error == Error::fetch_session_id_not_found);
  CHECK(records_in(only_partition(next(full.session, 2)).records.bytes).size() == 1);
  request.forgotten = {{rig.topic("orders"), {0}}};
  CHECK(next(full.session, 3).topics.empty());
}

TEST_CASE("A fetch gets its first batch whatever its limit, and no more") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  write(shop, rig.topic("orders"), batch_of({"a", "b"}));
  write(shop, rig.topic("orders"), batch_of({"c"}));
  Fetch::Request request = reading(rig.topic("orders"), 1);
  request.topics[0].partitions[0].max_bytes = 1;
  CHECK(records_in(only_partition(shop.ask<Fetch>(request)).records.bytes).size() == 2);
  CHECK(only_partition(shop.ask<Fetch>(reading(rig.topic("orders"), 4))).error ==
        Error::offset_out_of_range);
}

TEST_CASE("A topic's old id reads nothing of the next topic of that name") {
  Rig rig;
  const TopicRef old = rig.topic("orders");
  Client admin{rig, BrokerId{1}};
  admin.ask<DeleteTopics>({{{"orders"}}, {}, 1000});
  admin.ask<CreateTopics>({{{"orders"}}, 1000});
  rig.wait(1s);
  Client shop{rig, rig.leader_of("orders")};
  REQUIRE(write(shop, rig.topic("orders"), batch_of({"a"})).error == Error::none);
  CHECK(only_partition(shop.ask<Fetch>(reading(old))).error == Error::unknown_topic_id);
  CHECK(rig.verdict().records.consumed == 0);
}

TEST_CASE("A full store refuses writes, until retention has made room") {
  const Acks acks = GENERATE(Acks::all, Acks::none);
  Rig rig{orders_with(R"("retention.ms": 2000, "segment.ms": 500)"), {.most_stored = 10'000}};
  const std::string batch = batch_of({std::string(3000, 'x')});
  Client shop{rig, rig.leader_of("orders")};
  for (int each = 0; each < 2; ++each)
    shop.send<Produce>(writing(rig.topic("orders"), batch, acks));
  if (acks == Acks::all) CHECK((shop.receive<Produce>() && shop.receive<Produce>()));
  rig.wait(60s);
  // The store has not looked at the logs while they held those two.
  const auto error = [&] { return write(shop, rig.topic("orders"), batch).error; };
  for (int each = 0; each < 3; ++each) CHECK(error() == Error::none);
  CHECK(error() == Error::policy_violation);
  CHECK_THAT(rig.log, ContainsSubstring("--max-stored"));
  CHECK(read(shop, rig.topic("orders"), 2).size() == 3);
}

}  // namespace
}  // namespace highwater::wire
