// One broker's port.
#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "wire/served_cluster.hpp"

namespace highwater::serve {

// Libraries tell a refused connection from one that is accepted and then reset: kafkajs takes the
// second for a live broker, and asks no other. So the port does what its broker's would.
class Door {
 public:
  using Acceptor = boost::asio::ip::tcp::acceptor;

  // Both throw boost::system::system_error.
  Door(boost::asio::io_context& io, BrokerId broker, const Acceptor::endpoint_type& endpoint)
      : broker_(broker), acceptor_(io, endpoint), endpoint_(acceptor_.local_endpoint()) {}
  // Any wait for a connection ends as aborted.
  void give(wire::Welcome welcome);

  [[nodiscard]] BrokerId broker() const { return broker_; }
  [[nodiscard]] std::int32_t port() const { return endpoint_.port(); }
  [[nodiscard]] wire::Welcome welcome() const { return welcome_; }
  Acceptor& acceptor() { return acceptor_; }

 private:
  BrokerId broker_;
  Acceptor acceptor_;
  Acceptor::endpoint_type endpoint_;
  wire::Welcome welcome_ = wire::Welcome::accepted;
};

}  // namespace highwater::serve
