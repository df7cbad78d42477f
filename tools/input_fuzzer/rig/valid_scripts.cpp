// Each conversation is held with a real gateway, so it has the ids that it will be given again.
#include "tools/input_fuzzer/rig/player.hpp"
#include "tools/input_fuzzer/rig/records.hpp"
#include "tools/input_fuzzer/rig/script.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::rig {
namespace {

using namespace wire;
using Move = Player::Move;
using Stage = Player::Stage;

class Conversation {
 public:
  // It speaks each API that many versions after its oldest, or as near as the release has.
  Conversation(Stage stage, int level)
      : player_(stage), level_(level), script_(1, static_cast<char>(stage)) {}

  [[nodiscard]] const std::string& script() const { return script_; }
  [[nodiscard]] TopicRef topic(const std::string& name) const { return player_.rig.topic(name); }

  std::optional<std::string> play(Move move, int argument, const std::string& payload = "") {
    script_ += std::string{static_cast<char>(move), static_cast<char>(argument)} + payload;
    script_ += Player::separator;
    return player_.play(move, static_cast<std::uint8_t>(argument), payload);
  }
  // The broker that it asks from now on.
  void turn_to_leader(const std::string& name) {
    connection_ = raw(player_.rig.leader_of(name)) - 1;
  }
  void strike(int fault) { play(Move::fault, 3 * fault + connection_); }

  template <class Api>
  Api::Response ask(const Api::Request& request) {
    const ServedApi& api = api_of<Api>();
    const int newest = api.newest_in(player_.rig.cluster.setting().kafka);
    const Dialect dialect = dialect_of(api, std::min(api.oldest + level_, newest));
    if (newest < api.oldest) return {};
    const auto frame = play(Move::ask, connection_, request_bytes<Api>(request, dialect, 1, "app"));
    return frame ? response_in<Api>(*frame, dialect, 1) : typename Api::Response{};
  }
  void find_coordinator(const Text& key, std::int8_t type) {
    ask<FindCoordinator>({key, type, {key}});
    play(Move::wait, 20);
    if (type == 0 || level_ > 0)
      turn_to_leader(type == 0 ? "__consumer_offsets" : "__transaction_state");
  }

 private:
  Player player_;
  int level_;
  int connection_ = 0;
  std::string script_;
};

const std::vector<PlainRecord> two_records{{"one", "a", began_ms, {{"h", "v"}}},
                                           {std::nullopt, "b", began_ms + 1}};

void ask_offset(Conversation& talk, const TopicRef& topic, std::int64_t timestamp) {
  talk.ask<ListOffsets>({.topics = {{topic, {{.timestamp = timestamp}}}}});
}

void talk_of_records(Conversation& talk) {
  const TopicRef orders = talk.topic("orders");
  talk.turn_to_leader("orders");
  for (const Codec codec : all_codecs)
    talk.ask<Produce>(writing(orders, batch_with(two_records, codec)));
  const std::string plain = batch_with(two_records);
  BatchHeader header = header_of(plain);
  header.attributes = raw(Codec::snappy);
  const std::string xerial = compress_as_xerial(plain.substr(batch_header_bytes));
  talk.ask<Produce>(writing(orders, seal_batch(header, xerial), Acks::leader));
  Fetch::Request fetch = reading(orders);
  fetch.session_epoch = 0;
  fetch.session = talk.ask<Fetch>(fetch).session;
  fetch.session_epoch = 1;
  fetch.forgotten = {{orders, {1}}};
  talk.ask<Fetch>(fetch);
  ask_offset(talk, orders, began_ms + 1);
  ask_offset(talk, orders, -3);
}

void talk_through_a_fault(Conversation& talk) {
  const TopicRef orders = talk.topic("orders");
  talk.ask<ApiVersions>({"rig", "1.0"});
  talk.ask<Metadata>({{{{.name = "orders"}, {.name = "fresh"}}}});
  talk.turn_to_leader("orders");
  const auto given = talk.ask<InitProducerId>({});
  const std::string batch =
      batch_with(two_records, Codec::none,
                 {.producer = given.producer, .epoch = given.epoch, .base_sequence = 0});
  talk.ask<Produce>(writing(orders, batch));
  talk.ask<Produce>(writing(orders, batch_of({"x"}), Acks::none));
  talk.strike(2);
  talk.play(Move::wait, 50);
  talk.turn_to_leader("orders");
  talk.ask<Produce>(writing(orders, batch));
  talk.ask<OffsetForLeaderEpoch>({-1, {{orders, {{0, LeaderEpoch{-1}, LeaderEpoch{0}}}}}});
  talk.ask<DeleteRecords>({{{orders, {{0, Offset{1}}}}}, 1000});
  ask_offset(talk, orders, -2);
  talk.play(Move::close, 0);
}

void talk_of_keys(Conversation& talk) {
  const TopicRef stock = talk.topic("stock");
  talk.turn_to_leader("stock");
  for (const char* key : {"c", "a", "d"}) {
    talk.ask<Produce>(writing(stock, batch_with({{"v", key}, {"w", "b"}}, Codec::lz4)));
    talk.play(Move::wait, 35);
  }
  talk.ask<Fetch>(reading(stock));
  ask_offset(talk, stock, began_ms);
}

Blob consumer_bytes(auto message) {
  Blob blob{std::string(2, '\0')};
  Encoder{blob.bytes, {}}.field(message);
  return blob;
}

void talk_of_offsets(Conversation& talk, Generation generation, const Text& member) {
  const TopicRef orders = talk.topic("orders");
  talk.ask<OffsetCommit>({.group = "billing",
                          .generation = generation,
                          .member = member,
                          .retention_ms = -1,
                          .topics = {{orders, {{0, Offset{1}, LeaderEpoch{0}, "note"}}}}});
  const ByTopic<std::int32_t, 10> wanted{{orders, {0}}};
  talk.ask<OffsetFetch>({"billing", wanted, {{.group = "billing", .topics = wanted}}});
  talk.ask<ListGroups>({});
}

void talk_in_a_classic_group(Conversation& talk) {
  const TopicRef orders = talk.topic("orders");
  talk.find_coordinator("billing", 0);
  JoinGroup::Request join{"billing",
                          10'000,
                          2000,
                          "",
                          std::nullopt,
                          "consumer",
                          {{"range", consumer_bytes(ConsumerProtocol::Subscription{{"orders"}})}}};
  auto joined = talk.ask<JoinGroup>(join);
  join.member = joined.member;
  if (joined.error == Error::member_id_required) joined = talk.ask<JoinGroup>(join);
  const Blob share = consumer_bytes(ConsumerProtocol::Share{{{orders, {0, 1}}}});
  talk.ask<SyncGroup>({"billing",
                       joined.generation,
                       joined.member,
                       std::nullopt,
                       "consumer",
                       "range",
                       {{joined.member, share}}});
  talk.ask<Heartbeat>({"billing", joined.generation, joined.member});
  talk.ask<Fetch>(reading(orders));
  talk_of_offsets(talk, joined.generation, joined.member);
  talk.ask<DescribeGroups>({{"billing"}});
  talk.ask<LeaveGroup>({"billing", joined.member, {{joined.member}}});
  talk.ask<OffsetDelete>({"billing", {{orders, {{0}}}}});
  talk.ask<DeleteGroups>({{"billing"}});
}

void talk_in_a_consumer_group(Conversation& talk) {
  talk.find_coordinator("billing", 0);
  ConsumerGroupHeartbeat::Request beat{
      .group = "billing", .member = "first", .rebalance_timeout_ms = 2000, .topics = {{"orders"}}};
  beat.regex = "st.*";
  beat.owned.emplace();
  beat.epoch = talk.ask<ConsumerGroupHeartbeat>(beat).epoch;
  beat.owned = {{talk.topic("orders"), {0, 1}}};
  talk.ask<ConsumerGroupHeartbeat>(beat);
  talk_of_offsets(talk, beat.epoch, beat.member);
  talk.ask<ConsumerGroupDescribe>({{"billing"}});
  talk.ask<ConsumerGroupHeartbeat>({"billing", beat.member, Generation{-1}});
}

void talk_in_a_transaction(Conversation& talk) {
  const TopicRef orders = talk.topic("orders");
  talk.find_coordinator("billing", 0);
  talk.find_coordinator("till", 1);
  talk.ask<InitProducerId>({"till", 5000});
  talk.play(Move::wait, 10);
  const auto [throttle, error, producer, epoch] = talk.ask<InitProducerId>({"till", 5000});
  talk.ask<AddPartitionsToTxn>({"till", producer, epoch, {{orders, {0}}}});
  talk.ask<AddOffsetsToTxn>({"till", producer, epoch, "billing"});
  talk.turn_to_leader("orders");
  const BatchHeader header{.attributes = BatchHeader::transactional_bit,
                           .producer = producer,
                           .epoch = epoch,
                           .base_sequence = 0};
  Produce::Request write = writing(orders, batch_with(two_records, Codec::none, header));
  write.transactional_id = "till";
  talk.ask<Produce>(write);
  talk.turn_to_leader("__consumer_offsets");
  talk.ask<TxnOffsetCommit>({.transactional_id = "till",
                             .group = "billing",
                             .producer = producer,
                             .epoch = epoch,
                             .topics = {{orders, {{0, Offset{1}}}}}});
  talk.find_coordinator("till", 1);
  talk.ask<EndTxn>({"till", producer, epoch, talk.script().size() % 2 == 0});
  talk.turn_to_leader("orders");
  Fetch::Request fetch = reading(orders);
  fetch.reads_committed = true;
  talk.ask<Fetch>(fetch);
}

void talk_as_an_operator(Conversation& talk) {
  const TopicRef orders = talk.topic("orders");
  const std::vector<BrokerId> pair{BrokerId{2}, BrokerId{1}};
  talk.ask<DescribeCluster>({});
  talk.ask<CreateTopics>({{{"fresh", 2, 2, {}, {{"retention.ms", "1000"}}},
                           {.name = "placed", .assignment = {{0, pair}}}},
                          1000});
  talk.ask<CreatePartitions>({{{"fresh", 3, {{pair}}}}, 1000});
  talk.ask<IncrementalAlterConfigs>(
      {{{2, "orders", {{"min.insync.replicas", 0, "1"}, {"cleanup.policy", 2, "compact"}}},
        {4, "1", {{"log.retention.ms", 0, "9000"}}}}});
  talk.ask<DescribeConfigs>({{{2, "orders", {"retention.ms"}}, {4, "1"}}});
  talk.ask<AlterPartitionReassignments>({1000, true, {{orders, {{0, pair}}}}});
  talk.ask<ListPartitionReassignments>({1000});
  talk.ask<ElectLeaders>({false, {{{orders, {0}}}}, 1000});
  talk.ask<DeleteTopics>({{{"fresh"}}, {"fresh"}, 1000});
  talk.ask<Metadata>({});
}

void talk_of_resources(Conversation& talk) {
  const TopicRef orders = talk.topic("orders");
  const QuotaValue rate{"producer_byte_rate", std::bit_cast<std::uint64_t>(50.0)};
  talk.turn_to_leader("orders");
  talk.ask<AlterConfigs>({{{2, "orders", {{"segment.bytes", "1048576"}}}}});
  talk.ask<AlterClientQuotas>({{{{{"client-id", "app"}}, {{rate}}}}});
  talk.ask<DescribeClientQuotas>({{{"client-id", DescribeClientQuotas::Match::name, "app"}}});
  talk.ask<Produce>(writing(orders, batch_with(two_records)));
  talk.ask<DescribeLogDirs>({{{{orders, {0}}}}});
  talk.ask<AlterReplicaLogDirs>({{{"/highwater/dir-0", {{orders, {0}}}}}});
  talk.ask<DescribeTopicPartitions>({{{"orders"}, {"stock"}}, 1, {{"orders", 1}}});
}

std::string logging_in(int level, const Text& mechanism, const std::vector<std::string>& tokens) {
  Conversation talk{Stage::with_sasl, level};
  talk.ask<SaslHandshake>({mechanism});
  for (const std::string& token : tokens) {
    if (level == 0) talk.play(Move::ask, 0, token);
    if (level > 0) talk.ask<SaslAuthenticate>({{token}});
  }
  talk.ask<Metadata>({});
  return talk.script();
}

// Zeros are a request with nothing in it, whatever its fields.
std::string saying_nothing(const ServedApi& api) {
  Conversation talk{Stage::plain, 0};
  for (int version = api.oldest; version <= dialect_of(api).version; ++version)
    talk.play(Move::ask, version,
              request_header(api, dialect_of(api, version), 1, "app") + std::string(48, '\0'));
  return talk.script();
}

}  // namespace

std::vector<std::string> valid_scripts() {
  using namespace std::string_literals;
  constexpr int top = 100;
  std::vector<std::string> scripts;
  const auto add = [&](void (*hold)(Conversation&), int levels) {
    const auto on = [&](Stage stage, int level) {
      Conversation talk{stage, level};
      hold(talk);
      scripts.push_back(talk.script());
    };
    for (int level = 0; level < levels; ++level) on(Stage::plain, level);
    for (const Stage stage : {Stage::plain, Stage::with_zookeeper, Stage::crowded}) on(stage, top);
  };
  // With as many levels as their APIs have versions before the newest.
  add(talk_of_records, 14);
  add(talk_through_a_fault, 13);
  add(talk_of_keys, 0);
  add(talk_in_a_classic_group, 9);
  add(talk_in_a_consumer_group, 1);
  add(talk_in_a_transaction, 6);
  add(talk_as_an_operator, 5);
  add(talk_of_resources, 4);
  for (const int level : {0, 1, 2}) {
    scripts.push_back(logging_in(level, "PLAIN", {"\0ann\0sesame"s}));
    scripts.push_back(logging_in(level, level == 0 ? "SCRAM-SHA-512" : "SCRAM-SHA-256",
                                 {"n,a=ann,n=ann,r=nonce", "c=biws,r=nonce,p=cHJvb2Y="}));
  }
  for (const ServedApi& api : served_apis()) scripts.push_back(saying_nothing(api));
  return scripts;
}

}  // namespace highwater::rig
