#include "tools/input_fuzzer/rig/player.hpp"

#include <boost/crc.hpp>

#include "tools/input_fuzzer/rig/script.hpp"
#include "wire/messages/records.hpp"

namespace highwater::rig {
namespace {

constexpr std::string_view old_cluster = R"({"kafka": "2.8",
  "cluster": {"mode": "zookeeper", "punctual": true, "config": {
    "offsets.topic.num.partitions": 1, "transaction.state.log.num.partitions": 1}},
  "topics": [{"name": "orders", "partitions": 2, "replication_factor": 3},
             {"name": "stock", "config": {"cleanup.policy": "compact"}}]})";

// With simulated clients, a backlog, and logs that are soon cleaned.
constexpr std::string_view crowded_cluster = R"({
  "cluster": {"controllers": 1, "racks": ["a", "b", "c"], "config": {
    "offsets.topic.num.partitions": 1, "transaction.state.log.num.partitions": 1,
    "replica.selector.class": "org.apache.kafka.common.replica.RackAwareReplicaSelector",
    "log.cleaner.backoff.ms": 1000, "log.retention.check.interval.ms": 1000}},
  "topics": [{"name": "orders", "partitions": 2, "replication_factor": 3, "size": "20KB",
              "config": {"retention.ms": 5000, "message.timestamp.type": "LogAppendTime"}},
             {"name": "stock", "replication_factor": 2, "config": {
               "cleanup.policy": "compact", "segment.ms": 500, "min.cleanable.dirty.ratio": 0}}],
  "producers": [{"name": "checkout", "topic": "orders", "rate": 1}],
  "consumers": [{"name": "ledger", "topic": "orders", "config": {"group.id": "billing"}}]})";

scenario::Scenario scenario_of(Player::Stage stage) {
  static const std::array read{scenario_in(small_cluster), scenario_in(small_cluster),
                               scenario_in(old_cluster), scenario_in(crowded_cluster)};
  scenario::Scenario chosen = read.at(raw(stage));
  if (stage == Player::Stage::with_sasl) chosen.cluster.sasl = scenario::Sasl::plain;
  return chosen;
}

wire::ServingOptions options_of(Player::Stage stage) {
  wire::ServingOptions options;
  if (stage == Player::Stage::with_sasl) options.users = {{"ann", "sesame"}};
  if (stage == Player::Stage::crowded) options.most_stored = 1500;
  return options;
}

// No mutation would get past a checksum.
std::string with_sealed_batches(std::string_view frame) try {
  std::int16_t key = 0;
  std::int16_t version = 0;
  std::int32_t correlation = 0;
  wire::Text client_id;
  wire::Decoder header{frame, {}};
  header(key, version, correlation, client_id);
  if (key != wire::ServedApi::produce) return std::string{frame};
  const wire::Dialect dialect = dialect_of(api_of<wire::Produce>(), version);
  wire::Decoder body{header.rest(), dialect};
  wire::Produce::Request request;
  body.read_tags();
  body.field(request);
  for (auto& [topic, partitions] : request.topics) {
    for (auto& [index, batch] : partitions) {
      const wire::BatchHeader own = wire::header_of(batch.bytes);
      batch.bytes = wire::seal_batch(own, batch.bytes.substr(batch_header_bytes));
    }
  }
  return request_bytes<wire::Produce>(request, dialect, correlation, client_id);
} catch (const wire::BadRequest&) {
  return std::string{frame};
}

}  // namespace

Player::Player(Stage stage) : rig(scenario_of(stage), options_of(stage)) {}

Client& Player::connection(std::uint8_t number) {
  std::optional<Client>& client = connections_.at(number % connections_.size());
  if (client && client->ending() != wire::Gateway::Ending::none)
    std::exchange(client, std::nullopt)->close();
  return client ? *client : client.emplace(rig, BrokerId{1 + number % 3});
}

Duration Player::allowed(Duration time) const {
  return std::clamp<Duration>(time_zero + 70s - rig.cluster.run.now(), {}, time);
}

void Player::play_fault(std::uint8_t number) {
  const scenario::Selectors broker = nodes("broker-" + std::to_string(1 + number % 3));
  const std::array<scenario::Action, 8> faults{
      scenario::Crash{broker},   scenario::PowerOff{broker},
      scenario::Stop{broker},    scenario::Wipe{broker},
      scenario::Isolate{broker}, scenario::Isolate{broker, nodes("clients")},
      scenario::Pause{broker},   scenario::Cut{nodes("clients"), broker}};
  rig.play(faults.at(number / 3 % faults.size()), (1 + number / 24 * 3) * Duration{1s});
}

std::optional<std::string> Player::play(Move move, std::uint8_t argument,
                                        std::string_view payload) {
  switch (move) {
    case Move::ask: {
      Client& client = connection(argument);
      client.send_bytes(framed(with_sealed_batches(payload)));
      return client.next_frame(allowed(4s));
    }
    case Move::send: connection(argument).send_bytes(framed(payload)); break;
    case Move::bytes: connection(argument).send_bytes(payload); break;
    case Move::close:
      connection(argument).close();
      connections_.at(argument % connections_.size()).reset();
      break;
    case Move::wait: rig.wait(allowed(argument * argument * Duration{1ms})); break;
    case Move::fault: play_fault(argument); break;
    case Move::count: HW_UNREACHABLE();
  }
  return std::nullopt;
}

void try_script(std::string_view bytes) {
  if (bytes.empty()) return;
  boost::crc_32_type lot;
  lot.process_bytes(bytes.data(), bytes.size());
  const auto pick = []<class Kind>(char byte, Kind count) {
    return static_cast<Kind>(static_cast<std::uint8_t>(byte) % raw(count));
  };
  Player player{pick(bytes.front(), Player::Stage::count)};
  for (bytes.remove_prefix(1); !bytes.empty();) {
    const std::string_view move = bytes.substr(0, bytes.find(Player::separator));
    bytes.remove_prefix(std::min(move.size() + Player::separator.size(), bytes.size()));
    if (move.size() >= 2)
      player.play(pick(move[0], Player::Move::count), static_cast<std::uint8_t>(move[1]),
                  move.substr(2));
  }
  player.rig.wait(10ms);
  // Playing it again, and settling, cost several times more than all of that.
  if (lot.checksum() % 16 == 0) {
    player.rig.verdict();
  } else if (lot.checksum() % 4 == 0) {
    std::ignore = player.rig.recording();
  }
}

}  // namespace highwater::rig
