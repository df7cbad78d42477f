// Asks a running cluster what Kafka's tools would ask it. No call changes anything.
#pragma once

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>

#include "scenario/import/remark.hpp"
#include "scenario/load/read.hpp"

namespace highwater::live {

// Its text names the cause, and quotes no setting's value.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Connection {
  std::string bootstrap_servers;
  std::optional<scenario::Source> config;  // Java's client.properties, or kcat's
  std::chrono::milliseconds timeout{};     // of each call
};

// As kafka-topics.sh, kafka-configs.sh and kafka-consumer-groups.sh would print it, so that it is
// imported just as their output is. The remarks say what could not be described.
[[nodiscard]] scenario::Source describe_cluster(const Connection& connection,
                                                importer::Remarks& remarks);

}  // namespace highwater::live
