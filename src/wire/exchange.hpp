// One request of a real client, from its arrival until it is answered.
#pragma once

#include <boost/mp11/algorithm.hpp>
#include <deque>
#include "wire/served_cluster.hpp"

namespace highwater::wire {

// What is known of one connection.
struct Session {
  // KIP-227. Kafka keeps them apart from connections. Here one ends with its connection, and the
  // client starts another as it does when Kafka evicts one.
  struct Fetching {
    std::int32_t id = 0;
    std::int32_t epoch = 0;
    std::map<PartitionId, TopicRef> topics;
    Bytes partition_max_bytes = 0;
    std::optional<NodeId> account;
  };

  std::uint32_t connection = 0;
  BrokerId broker{};
  NodeId machine{};
  Fetching fetching;
  std::deque<std::shared_ptr<const RecordNumbers::Attempt>> last_acknowledged;
  std::optional<SaslServer> sasl;
  bool has_named_software = false;
  bool has_bare_tokens = false;  // after version 0 of SaslHandshake
  bool is_ending = false;        // once what it has asked is answered
};

template <class Request>
using ResponseTo =
    boost::mp11::mp_at_c<MessageBody, boost::mp11::mp_find<MessageBody, Request>::value + 1>;

// Its handler turns it into the requests that a simulated client would send, and says what each
// one's response adds to its own. It stays where it is until then, so they may refer to it.
class Exchange {
 public:
  struct Call {
    scenario::Visit visit;
    std::function<void(const Message&)> on_reply;
  };

  Exchange(ServedCluster& served, Session& connection, Dialect spoken)
      : cluster(served), session(connection), dialect(spoken) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  template <class Request>
  scenario::Visit& ask(
      Request request,
      std::type_identity_t<std::function<void(const ResponseTo<Request>&)>> on_reply) {
    calls.push_back({{.account = session.machine, .request = std::move(request)},
                     [hear = std::move(on_reply)](const Message& reply) {
                       hear(std::get<ResponseTo<Request>>(reply));
                     }});
    return calls.back().visit;
  }
  [[nodiscard]] bool since(int version) const { return dialect.version >= version; }
  virtual void write(std::string& out) = 0;

  ServedCluster& cluster;
  Session& session;
  Dialect dialect;
  std::deque<Call> calls;  // that have no response yet
  std::function<void()> on_last_reply;
  std::function<void()> on_loss;         // its connection has ended first
  bool is_one_way = false;               // it gets no response
  std::optional<std::string> complaint;  // for which its connection is closed, once it is sent on
  bool holds_up_others = false;          // no further request is read meanwhile
};

template <class Api>
struct Served final : Exchange {
  using Exchange::Exchange;
  void write(std::string& out) override { Encoder{out, dialect}.field(response); }

  Api::Request request;
  Api::Response response;
};

}  // namespace highwater::wire
