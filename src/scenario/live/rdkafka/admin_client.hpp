// librdkafka's handles, and its admin calls as plain ones.
#pragma once

#include <librdkafka/rdkafka.h>

#include <functional>
#include <memory>
#include <string>

#include "scenario/live/live.hpp"

namespace highwater::live {

template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<Handle, Destroyer<Destroy>>;

using Answer = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using Metadata = Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;

// The constructor and metadata() throw Failure.
class AdminClient {
 public:
  using Request = std::function<void(rd_kafka_t*, rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>;

  explicit AdminClient(const Connection& connection);
  AdminClient(const AdminClient&) = delete;
  AdminClient& operator=(const AdminClient&) = delete;
  ~AdminClient() = default;

  [[nodiscard]] Metadata metadata();
  // If the time runs out, the answer has that for its error.
  [[nodiscard]] Answer ask(const Request& request);

 private:
  std::chrono::milliseconds timeout_;
  std::string last_error_;
  bool is_turned_away_ = false;
  Owned<rd_kafka_t, rd_kafka_destroy> client_;
  Owned<rd_kafka_queue_t, rd_kafka_queue_destroy> answers_;
};

}  // namespace highwater::live
