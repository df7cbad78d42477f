// What a connection may do, and what a fault does to it.
#include "tests/wire/support.hpp"

namespace highwater::wire {
namespace {

bool is_served(Client& client) {
  return client.ask<Metadata>({}).brokers.size() == 3;
}

std::string greeting_as(const std::string& client_id) {
  return framed(request_bytes<ApiVersions>({}, {}, 1, client_id));
}

TEST_CASE("A bad frame closes its own connection, and the log says why") {
  using namespace std::string_literals;
  const auto [bytes, reason] = GENERATE(table<std::string, std::string>(
      {{"GET / HTTP/1.1\r\n", "exceeds the limit of 104857600"},
       {"\x06\x40\0\1"s, "a frame of 104857601 bytes"},
       {"\xff\xff\xff\xff", "exceeds the limit"},
       {framed(""), "runs past the end"},
       {framed("\x7f\0\0\0\0\0\0\1\0\0"s), "API 32512 is not served"},
       {framed("\0\0\0\2\0\0\0\1\0\0"s), "version 2 of Produce"},
       {framed("\0\3\0\1\0\0\0\1\0\0\0\0\0\5"s), "runs past the end"},
       {greeting_as("\xff"), "UTF-8"}}));
  Rig rig;
  Client good{rig, BrokerId{1}};
  Client bad{rig, BrokerId{1}};
  REQUIRE(is_served(good));
  bad.send_bytes(bytes);
  CHECK(bad.ending() == Ending::close);
  CHECK_THAT(rig.log,
             ContainsSubstring("broker-1 closes a connection") && ContainsSubstring(reason));
  CHECK(is_served(good));
}

TEST_CASE("A frame may come a byte at a time") {
  Rig rig;
  Client client{rig, BrokerId{1}};
  for (const char byte : greeting_as("app")) {
    CHECK(!client.next_frame(5ms));
    client.send_bytes({&byte, 1});
  }
  CHECK(client.next_frame());
}

TEST_CASE("Under acks=0 an error closes the connection, and the good partitions are written") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  REQUIRE(is_served(shop));
  Produce::Request request = writing(rig.topic("orders"), batch_of({"a"}), Acks::none);
  request.topics[0].partitions.push_back({GENERATE(1, 99), {"no batch"}});
  shop.send<Produce>(request);
  CHECK(shop.ending() == Ending::close);
  CHECK_THAT(rig.log, ContainsSubstring("under acks=0"));
  Client reader{rig, rig.leader_of("orders")};
  CHECK(read(reader, rig.topic("orders")).size() == 1);
}

TEST_CASE("What a client sent just before it left is written") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  REQUIRE(is_served(shop));
  for (int each = 0; each < 40; ++each)
    shop.send<Produce>(writing(rig.topic("orders"), batch_of({"a"}), Acks::none));
  shop.close();
  rig.wait(1s);
  Client reader{rig, rig.leader_of("orders")};
  CHECK(read(reader, rig.topic("orders")).size() == 40);
}

TEST_CASE("A client that reads nothing is no longer read from, and holds up nobody") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders"), "shop"};
  const std::string large = batch_of({std::string(900'000, 'x')});
  write(shop, rig.topic("orders"), large);
  Client slow{rig, rig.leader_of("orders"), "slow"};
  const std::string fetch = framed(request_bytes<Fetch>(
      reading(rig.topic("orders")), dialect_of(rig::api_of<Fetch>()), 1, "slow"));
  std::size_t sent = 0;
  for (int second = 0; second < 10; ++second) {
    rig.wait(1s);
    for (; slow.may_send() && sent < (8U << 20U); sent += fetch.size()) slow.send_bytes(fetch);
  }
  CHECK(sent < (2U << 20U));
  CHECK(write(shop, rig.topic("orders"), batch_of({"a"})).error == Error::none);
  // All that waited for it is a mebibyte, and the response that went beyond that.
  CHECK(rig.gateway.take_output(1).size() < 3 * large.size());
  CHECK(slow.next_frame().value().size() > large.size());
}

TEST_CASE("A thousand connections are served at once, and there may be 4,096") {
  Rig rig;
  std::vector<Client> clients;
  for (int each = 0; each < 1000; ++each) {
    clients.emplace_back(rig, rig.leader_of("orders"), "shop-" + std::to_string(each % 20));
    clients.back().send<Produce>(writing(rig.topic("orders"), batch_of({std::to_string(each)})));
  }
  std::set<Offset> offsets;
  for (Client& each : clients) offsets.insert(only_partition(*each.receive<Produce>()).base_offset);
  CHECK(offsets.size() == 1000);
  while (clients.size() < 4096) clients.emplace_back(rig, BrokerId{1});
  CHECK(!rig.gateway.open(BrokerId{1}));
  CHECK_THAT(rig.log, ContainsSubstring("4,096 already"));
  clients.back().close();
  CHECK(rig.gateway.open(BrokerId{1}));
  CHECK(rig.verdict().records.acked == 1000);
}

TEST_CASE("A crash resets a connection, and a new one too") {
  Rig rig;
  Client client{rig, BrokerId{2}};
  REQUIRE(is_served(client));
  rig.play(scenario::Crash{nodes("broker-2")});
  rig.wait(200ms);
  CHECK(client.ending() == Ending::reset);
  Client later{rig, BrokerId{2}};
  later.send<Metadata>({});
  CHECK(!later.receive<Metadata>(5ms));
  CHECK(later.ending() == Ending::reset);
}

TEST_CASE("A dead broker's port refuses, and one without power is silent") {
  Rig rig;
  rig.wait(1ms);
  rig.play(scenario::Crash{nodes("broker-2")}, 5s);
  rig.play(scenario::PowerOff{nodes("broker-3")}, 5s);
  rig.wait(200ms);
  CHECK(rig.cluster.welcome_at(BrokerId{1}) == Welcome::accepted);
  CHECK(rig.cluster.welcome_at(BrokerId{2}) == Welcome::refused);
  CHECK(rig.cluster.welcome_at(BrokerId{3}) == Welcome::silence);
  rig.wait(60s);
  CHECK(rig.cluster.welcome_at(BrokerId{2}) == Welcome::accepted);
  CHECK(rig.cluster.welcome_at(BrokerId{3}) == Welcome::accepted);
}

TEST_CASE("A record that comes again after its acknowledgement and a reset is a duplicate") {
  const bool is_same_record = GENERATE(true, false);
  Rig rig;
  Client before{rig, rig.leader_of("orders")};
  REQUIRE(write(before, rig.topic("orders"), batch_with({{"a"}})).error == Error::none);
  rig.play(scenario::Crash{nodes("leader(orders-0)")}, 30s);
  rig.wait(20s);
  Client after{rig, rig.leader_of("orders")};
  const PlainRecord again{.value = "a", .timestamp = began_ms + (is_same_record ? 0 : 1)};
  REQUIRE(write(after, rig.topic("orders"), batch_with({again})).error == Error::none);
  const audit::RecordCounts records = rig.verdict().records;
  CHECK(records.acked == (is_same_record ? 1 : 2));
  CHECK(records.duplicated == (is_same_record ? 1 : 0));
}

TEST_CASE("A request behind a fetch that a power cut has swallowed brings the reset") {
  Rig rig;
  Client client{rig, rig.leader_of("orders")};
  Fetch::Request waiting = reading(rig.topic("orders"));
  waiting.max_wait_ms = 5000;
  waiting.min_bytes = 1;
  client.send<Fetch>(waiting);
  rig.wait(1s);
  rig.play(scenario::PowerOff{nodes("leader(orders-0)")}, 5s);
  rig.wait(60s);
  REQUIRE(client.ending() == Ending::none);
  client.send<Fetch>(waiting);
  rig.wait(1s);
  CHECK(client.ending() == Ending::reset);
}

TEST_CASE("A power cut leaves a connection silent, until the machine is back to reset it") {
  Rig rig;
  Client client{rig, BrokerId{2}};
  REQUIRE(is_served(client));
  rig.play(scenario::PowerOff{nodes("broker-2")}, 20s);
  client.send<Metadata>({});
  CHECK(!client.receive<Metadata>(19s));
  CHECK(client.ending() == Ending::none);
  CHECK(!client.receive<Metadata>());
  CHECK(client.ending() == Ending::reset);
}

TEST_CASE("A cut stalls all of the client that it names, by any of its names, and no other") {
  Rig rig;
  Client writer{rig, rig.leader_of("orders"), "shop"};
  Client reader{rig, rig.leader_of("orders"), "shop"};
  Client other{rig, rig.leader_of("orders"), "other"};
  write(writer, rig.topic("orders"), batch_of({"a"}));
  REQUIRE(read(reader, rig.topic("orders")).size() == 1);
  rig.play(scenario::Isolate{nodes(GENERATE("shop", "shop:consumer"))}, 5s);
  writer.send<Produce>(writing(rig.topic("orders"), batch_of({"b"})));
  reader.send<Fetch>(reading(rig.topic("orders")));
  CHECK(is_served(other));
  CHECK(!writer.receive<Produce>(2s));
  CHECK(!reader.receive<Fetch>(2s));
  CHECK(only_partition(writer.receive<Produce>().value()).base_offset.value == 1);
  CHECK(reader.receive<Fetch>());
  const cluster::Result result = rig.verdict();
  CHECK(result.layout->name_of(result.status.producers.at(0).id) == "shop");
  CHECK(result.layout->name_of(result.status.consumers.at(0).id) == "shop:consumer");
}

TEST_CASE("A step that brings a topic keeps what real clients have done") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  write(shop, rig.topic("orders"), batch_of({"a"}));
  rig.play(scenario::CreateTopic{{.name = "fresh"}});
  rig.play(scenario::AddPartitions{"orders", 5});
  rig.wait(1s);
  CHECK(shop.ask<Metadata>({{{{.name = "orders"}}}}).topics.at(0).partitions.size() == 5);
  CHECK(read(shop, rig.topic("orders")).size() == 1);
  CHECK(rig.verdict().records.acked == 1);
}

}  // namespace
}  // namespace highwater::wire
