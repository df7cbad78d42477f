#pragma once

#include "wire/apis.hpp"

namespace highwater::wire {

// Between the bytes of real connections and the simulated network. It has no sockets and no clock:
// its owner moves the bytes, and says how far to play.
class Gateway {
 public:
  using Id = std::uint32_t;
  // socket.request.max.bytes, and before authentication sasl.server.max.receive.size.
  static constexpr Bytes largest_frame = Bytes{100} << 20U;
  static constexpr Bytes largest_early_frame = Bytes{512} << 10U;
  static constexpr std::size_t most_connections = 4096;

  // What its socket is to do, once all the output is written.
  enum class Ending : std::uint8_t { none, close, reset };

  explicit Gateway(ServedCluster& cluster) : cluster_(&cluster) {}

  // None if there are too many.
  std::optional<Id> open(BrokerId broker);
  [[nodiscard]] bool wants_input(Id id) const;
  void receive(Id id, std::string_view bytes);
  // The caller asks again only when it has written this. Until then few requests are read.
  std::string take_output(Id id);
  [[nodiscard]] Ending ending(Id id) const { return connections_.at(id).ending; }
  // Its socket is gone, and so is the id.
  void forget(Id id);

  // Returns the connections of which one of the answers above may have changed.
  std::set<Id> run_until(Instant until);

 private:
  struct Pending {
    std::unique_ptr<Exchange> exchange;
    std::optional<std::int32_t> correlation;  // none for a bare SASL token
    bool has_header_tags = false;
  };
  struct Connection {
    Session session;
    bool is_relayed = false;  // it has its simulated twin
    std::string input;
    std::size_t read = 0;  // of the input
    std::deque<Pending> pending;
    std::size_t untaken = 0;  // requests under acks=0
    Instant next_nudge;
    std::string output;
    Ending ending = Ending::none;
  };

  [[nodiscard]] bool is_authenticated(const Session& session) const;
  [[nodiscard]] static bool has_room(const Connection& connection);
  // None unless it is all there.
  [[nodiscard]] std::optional<std::string_view> next_frame(const Connection& connection) const;
  void read_requests(Id id, bool is_last = false);
  Pending begin(Id id, std::string_view frame);
  Pending begin_bare_token(Session& session, std::string_view token);
  void relay(Id id, Pending pending);
  void nudge(Id id);
  void play(Id id, scenario::Visit& visit);
  void deliver(const Delivery& delivery);
  static void respond(Connection& connection);
  void refuse(Id id, std::string_view why);
  void end(Id id, Ending how);

  ServedCluster* cluster_;
  std::map<Id, Connection> connections_;
  Id next_id_ = 0;
  std::vector<Delivery> deliveries_;
};

}  // namespace highwater::wire
