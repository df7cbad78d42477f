#pragma once

#include <map>

#include "run/real_consumers.hpp"
#include "run/real_producers.hpp"

namespace highwater::cluster {

// A real application's place on the simulated network. It decides nothing: it has a connection for
// each of the application's, sends what that sent, and tells the audit what came back.
class Relay {
 public:
  void play(Context& context, scenario::Visit visit);
  void handle(Context& context, const Input& input);
  // The application is gone.
  void abandon(Context& context);

 private:
  struct Asked {
    NodeId account{};
    Message request;
  };
  struct Connection {
    ConnectionId id{};
    BrokerId broker{};
    bool is_open = false;
    sim::Fifo<scenario::Visit> unsent;  // until it is open
    sim::Fifo<Asked> asked;
    std::int32_t untaken = 0;  // requests under acks=0
    RealConsumers::Session fetching;
  };
  using Connections = std::map<std::uint32_t, Connection>;

  void connect(Context& context, const scenario::Visit& visit);
  void send(Context& context, Connection& connection, scenario::Visit visit);
  void receive(Context& context, Connection& connection, const Message& response);
  static void report_taken(Context& context, std::uint32_t number, Connection& connection);

  Connections connections_;
  RealProducers producers_;
  RealConsumers consumers_;
};

}  // namespace highwater::cluster
