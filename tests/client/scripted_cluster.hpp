// Three brokers that share one set of logs, and that a test can make misbehave request by request.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "kafka/runtime/context.hpp"

namespace highwater::client::test {

inline constexpr BrokerId b1{1};
inline constexpr BrokerId b2{2};
inline constexpr BrokerId b3{3};
inline constexpr TopicId orders{0};
inline constexpr PartitionId p0{0};
inline constexpr PartitionId p1{1};
inline constexpr PartitionId p2{2};

struct Received {
  Instant at;
  BrokerId broker{};
  ConnectionId connection{};
  Message message;
};

// What a broker does with one request.
struct Move {
  enum class Then : std::uint8_t { answer, hang_up, fall_silent };
  Then then = Then::answer;
  Error error = Error::none;
  bool appends = true;
  Duration delay{};
};

[[nodiscard]] inline Move refuse(Error error) {
  return {.error = error, .appends = false};
}
inline constexpr Move drop_connection{.then = Move::Then::hang_up, .appends = false};
inline constexpr Move append_and_drop_connection{.then = Move::Then::hang_up};
inline constexpr Move stay_silent{.then = Move::Then::fall_silent, .appends = false};
inline constexpr Move append_and_stay_silent{.then = Move::Then::fall_silent};

class ScriptedCluster {
 public:
  struct Partition {
    TopicId topic = orders;
    std::optional<BrokerId> leader;
    LeaderEpoch epoch{};
    std::vector<Batch> log;
    Offset log_start;

    [[nodiscard]] Offset end() const { return log.empty() ? log_start : log.back().end_offset(); }
  };

  // The partitions of `orders` are led by brokers 1, 2, 3, 1, and so on.
  ScriptedCluster(int partition_count, std::uint64_t seed);

  Partition& operator[](PartitionId id) { return partitions[raw(id)]; }
  [[nodiscard]] Instant now() const { return environment.world.now(); }
  void handle(const Input& input);

  void start(BrokerId broker);
  // Its connections are reset, and new ones refused.
  void crash(BrokerId broker);
  // It answers nothing.
  void power_off(BrokerId broker);
  void elect(PartitionId id, std::optional<BrokerId> leader);
  // One batch, from some other producer.
  void write(PartitionId id, std::int32_t count);

  // The next requests of this Api meet these moves, in turn.
  void script(Api api, const std::vector<Move>& moves);

  template <class Request>
  [[nodiscard]] std::vector<Received> received() const {
    std::vector<Received> matches;
    for (const Received& request : requests_) {
      if (std::holds_alternative<Request>(request.message)) matches.push_back(request);
    }
    return matches;
  }

  Environment environment;
  std::vector<Partition> partitions;
  std::vector<BrokerId> unfenced{b1, b2, b3};
  std::optional<std::vector<Partition>> stale_view;  // what Metadata says instead of the truth
  bool gives_hints = true;
  Bytes max_message_bytes = unlimited;
  ElectLeadersResponse election;
  std::function<Move(const Received&)> policy;  // for requests that have no scripted move

 private:
  struct Held {
    Received request;
    Move move;
    Instant until;
  };
  using Session = std::map<PartitionId, FetchRequest::Partition>;

  Context context_of(BrokerId broker);
  Move next_move(const Received& request);
  void update_session(const Received& request);
  void serve_held();
  bool serve(const Held& held);
  [[nodiscard]] Error leadership_error(BrokerId broker, PartitionId id,
                                       std::optional<LeaderEpoch> epoch) const;
  [[nodiscard]] std::optional<LeaderHint> hint(PartitionId id, Error error) const;
  ProduceResponse::Partition append(PartitionId id, Batch batch);

  [[nodiscard]] MetadataResponse describe(const MetadataRequest& request) const;
  ProduceResponse produce(BrokerId broker, const ProduceRequest& request, const Move& move);
  FetchResponse fetch(const Received& request, const Move& move);
  ListOffsetsResponse list(BrokerId broker, const ListOffsetsRequest& request, const Move& move);
  OffsetsForLeaderEpochResponse epoch_ends(BrokerId broker,
                                           const OffsetsForLeaderEpochRequest& request,
                                           const Move& move);

  std::vector<Received> requests_;
  std::map<Api, sim::Fifo<Move>> scripts_;
  std::map<ConnectionId, Session> sessions_;
  std::vector<Held> held_;
  ProducerId last_producer_id_{99};
};

}  // namespace highwater::client::test
