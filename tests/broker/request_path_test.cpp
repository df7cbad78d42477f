#include "tests/broker/rig.hpp"

namespace highwater::broker {
namespace {

TEST_CASE("Requests queue for the I/O threads, in order of arrival") {
  Rig rig{R"({"cluster": {"config": {"num.io.threads": 2}, "service_time": {"io": "100ms"}}})"};
  const std::array clients{rig.connect(), rig.connect(), rig.connect()};
  for (const ConnectionId client : clients) rig.say(client, ApiVersionsRequest{});
  rig.wait(190ms);
  CHECK(rig.received(clients[0]).size() == 1);
  CHECK(rig.received(clients[1]).size() == 1);
  CHECK(rig.received(clients[2]).empty());
  rig.wait(10ms);
  CHECK(rig.received(clients[2]).size() == 1);
}

TEST_CASE("A full request queue blocks a network thread, and the responses that it has to write") {
  const int capacity = GENERATE(1, 2);
  Rig rig{R"({"topics": [{"name": "t", "assignment": [[1]]}],
              "cluster": {"service_time": {"io": "200ms"},
                          "config": {"num.io.threads": 1, "num.network.threads": 1,
                                     "queued.max.requests": )" +
          std::to_string(capacity) + "}}}"};
  const ConnectionId consumer = rig.connect();
  const std::array others{rig.connect(), rig.connect(), rig.connect()};
  rig.say(consumer, Rig::consumer_fetch(0));  // parks at 200 ms, and is due at 700 ms
  rig.wait(650ms);
  for (const ConnectionId other : others) rig.say(other, ApiVersionsRequest{});
  rig.wait(100ms);
  CHECK(rig.received(consumer).empty() == (capacity == 1));
  rig.wait(110ms);
  CHECK(rig.received(consumer).size() == 1);
  rig.wait(400ms);
  for (const ConnectionId other : others) CHECK(rig.received(other).size() == 1);
}

TEST_CASE("A cold read holds up every connection of its network thread, and no other") {
  Rig rig{R"({"topics": [{"name": "t", "assignment": [[1]]}],
              "cluster": {"disk": {"page_cache": "1MiB"}, "config": {"num.network.threads": 2}}})"};
  const ConnectionId consumer = rig.connect();
  const ConnectionId producer = rig.connect();
  const ConnectionId neighbour = rig.connect();
  for (int batch = 0; batch < 40; ++batch) rig.send(producer, Rig::produce(Acks::leader, 0, 1000));
  rig.wait(1s);
  rig.slow_disk(1s);

  rig.say(consumer, Rig::consumer_fetch(0));
  rig.say(neighbour, ApiVersionsRequest{});
  rig.say(producer, ApiVersionsRequest{});
  rig.wait(900ms);
  CHECK(rig.received(producer).size() == 41);
  CHECK(rig.received(neighbour).empty());
  rig.wait(200ms);
  CHECK(rig.received(neighbour).size() == 1);
  CHECK_FALSE(rig.last<FetchResponse>(consumer).batches.empty());
}

TEST_CASE("Under acks=0 there is no response, and an error closes the connection") {
  Rig rig{R"({"topics": [{"name": "t", "assignment": [[1], [2]]}]})"};
  const ConnectionId producer = rig.connect();
  rig.say(producer, Rig::produce(Acks::none, 0));
  CHECK_FALSE(rig.is_closed(producer));
  rig.send(producer, Rig::produce(Acks::none, 1));
  rig.say(producer, Rig::produce(Acks::none, 0));
  CHECK(rig.is_closed(producer));
  CHECK(rig.received(producer).empty());
  CHECK(rig.partition().log.end_offset().value == 1);

  const ConnectionId successor = rig.connect();
  rig.say(successor, Rig::produce(Acks::leader, 1));
  const auto& refusal = rig.last<ProduceResponse>(successor).partitions.at(0);
  CHECK(refusal.error == Error::not_leader_or_follower);
  CHECK(refusal.current_leader.value().leader == BrokerId{2});
}

TEST_CASE("A parked produce holds back its connection until it times out, and stays in the log") {
  Rig rig{R"({"topics": [{"name": "t", "assignment": [[1, 2], [1]]}]})"};
  const ConnectionId producer = rig.connect();
  rig.say(producer, Rig::produce(Acks::all, 0));
  rig.say(producer, Rig::produce(Acks::all, 1));
  rig.wait(29900ms);
  CHECK(rig.received(producer).empty());
  rig.wait(200ms);
  REQUIRE(rig.received(producer).size() == 2);
  const auto& first = std::get<ProduceResponse>(rig.received(producer).front().message);
  CHECK(first.partitions.at(0).error == Error::request_timed_out);
  CHECK(rig.last<ProduceResponse>(producer).partitions.at(0).error == Error::none);

  rig.say(rig.connect(), rig.follower_fetch(2, 1));
  CHECK(rig.partition().log.high_watermark().value == 1);
}

TEST_CASE("Under flush.messages neither a batch nor its retry is acknowledged before the fsync") {
  Rig rig{R"({"topics": [{"name": "t", "assignment": [[1]], "config": {"flush.messages": 1}}]})"};
  ProduceRequest request = Rig::produce(Acks::leader);
  request.partitions.front().batch.producer_id = ProducerId{7};
  const std::array attempts{rig.connect(), rig.connect(), rig.connect()};
  rig.slow_disk(1s);
  for (const ConnectionId attempt : attempts) rig.say(attempt, request);
  rig.wait(900ms);
  for (const ConnectionId attempt : attempts) CHECK(rig.received(attempt).empty());
  rig.wait(200ms);
  for (const ConnectionId attempt : attempts) CHECK(rig.received(attempt).size() == 1);
  CHECK(rig.disk().extent(rig.partition().log.stored().file).durable == 100);
  CHECK(rig.partition().log.end_offset().value == 1);
}

}  // namespace
}  // namespace highwater::broker
