// `serve` without sockets or a wall clock, for its tests and its fuzzer.
//
//   Rig rig;
//   Client shop{rig, rig.leader_of("orders"), "shop"};
//   const auto response = shop.ask<wire::Produce>(writing(rig.topic("orders"), batch_of({"a"})));
//   rig.play(scenario::Crash{nodes("leader(orders-0)")});
#pragma once

#include <boost/core/demangle.hpp>

#include "wire/gateway.hpp"

namespace highwater::rig {

inline constexpr std::int64_t began_ms = 1'700'000'000'000;

// Three brokers, with "orders" in two partitions and the compacted "stock" in one.
extern const std::string_view small_cluster;

// Each asserts that its text is valid.
[[nodiscard]] scenario::Scenario scenario_in(std::string_view json);
[[nodiscard]] scenario::Selectors nodes(std::string_view selector);

class Rig {
 public:
  // It fills in the options' ports, time and log.
  explicit Rig(const scenario::Scenario& scenario = scenario_in(small_cluster),
               wire::ServingOptions options = {});

  void wait(Duration time) { gateway.run_until(cluster.run.now() + time); }
  // It has happened when this returns.
  void play(scenario::Action action, std::optional<Duration> lasts = {});
  [[nodiscard]] BrokerId leader_of(const std::string& topic, std::int32_t index = 0) const;
  // By its name and by its id.
  [[nodiscard]] wire::TopicRef topic(const std::string& name) const;

  // Each ends the run. They assert that what `--record` would save is valid, and that it takes the
  // same course.
  [[nodiscard]] scenario::Scenario recording();
  cluster::Result verdict();

  std::string log;  // a line for each message
  wire::ServedCluster cluster;
  wire::Gateway gateway{cluster};
};

// Of a struct in wire/messages, which has the name of its API.
template <class Api>
[[nodiscard]] const wire::ServedApi& api_of() {
  const std::string name = boost::core::demangle(typeid(Api).name());
  const wire::ServedApi* api = row_named(wire::served_apis(), name.substr(name.rfind(':') + 1));
  HW_ASSERT(api != nullptr);
  return *api;
}

// Without a version, the newest.
[[nodiscard]] wire::Dialect dialect_of(const wire::ServedApi& api, std::optional<int> version = {});
[[nodiscard]] std::string request_header(const wire::ServedApi& api, wire::Dialect dialect,
                                         std::int32_t correlation, std::string client_id);
// Behind its size.
[[nodiscard]] std::string framed(std::string_view bytes);

// Without its size.
template <class Api>
[[nodiscard]] std::string request_bytes(typename Api::Request request, wire::Dialect dialect,
                                        std::int32_t correlation, const std::string& client_id) {
  std::string bytes = request_header(api_of<Api>(), dialect, correlation, client_id);
  wire::Encoder{bytes, dialect}.field(request);
  return bytes;
}

// Asserts that it answers that request, and has nothing left over.
template <class Api>
[[nodiscard]] Api::Response response_in(std::string_view frame, wire::Dialect dialect,
                                        std::int32_t correlation) {
  wire::ByteReader header{frame};
  HW_ASSERT(header.fixed<std::int32_t>() == correlation);
  wire::Decoder in{header.rest(), dialect};
  if (api_of<Api>().key != wire::ServedApi::api_versions) in.read_tags();
  typename Api::Response response;
  in.field(response);
  HW_ASSERT(in.rest().empty());
  return response;
}

// One connection.
class Client {
 public:
  static constexpr Duration usual_patience = 60s;

  Client(Rig& rig, BrokerId broker, std::string client_id = "app")
      : rig_(&rig), id_(rig.gateway.open(broker).value()), client_id_(std::move(client_id)) {}

  // Without a version, the newest. Asserts that there is a response.
  template <class Api>
  Api::Response ask(Api::Request request, std::optional<int> version = {}) {
    send<Api>(std::move(request), version);
    return receive<Api>().value();
  }
  template <class Api>
  void send(Api::Request request, std::optional<int> version = {}) {
    const wire::Dialect dialect = dialect_of(api_of<Api>(), version);
    send_bytes(framed(request_bytes<Api>(request, dialect, ++correlation_, client_id_)));
    if constexpr (requires { request.acks; }) {
      if (request.acks == 0) return;
    }
    asked_.emplace_back(dialect, correlation_);
  }
  // To the oldest request that has none yet. Time passes until it is there, or the connection ends.
  template <class Api>
  std::optional<typename Api::Response> receive(Duration patience = usual_patience) {
    const std::optional<std::string> frame = next_frame(patience);
    if (!frame) return std::nullopt;
    const auto [dialect, correlation] = asked_.front();
    asked_.pop_front();
    return response_in<Api>(*frame, dialect, correlation);
  }

  void send_bytes(std::string_view bytes) { rig_->gateway.receive(id_, bytes); }
  // Without its size.
  std::optional<std::string> next_frame(Duration patience = usual_patience);
  [[nodiscard]] bool may_send() const { return rig_->gateway.wants_input(id_); }
  [[nodiscard]] wire::Gateway::Ending ending() const { return rig_->gateway.ending(id_); }
  void close() { rig_->gateway.forget(id_); }

 private:
  Rig* rig_;
  wire::Gateway::Id id_;
  std::string client_id_;
  std::int32_t correlation_ = 0;
  std::deque<std::pair<wire::Dialect, std::int32_t>> asked_;
  std::string received_;
};

}  // namespace highwater::rig
