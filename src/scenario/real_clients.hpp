// The real applications that `serve` talks to, and what they did.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kafka/protocol/batch.hpp"

namespace highwater::scenario {

// The first with some client.id is the machine behind all connections that have it. Each is also
// an account with one role, so a client.id that plays several has further entries.
struct RealClient {
  std::string name;
  std::optional<std::string> client_id;  // none: its name
  std::optional<std::string> rack;
  std::optional<Acks> acks;  // if it produces
  bool is_transactional = false;
  bool consumes = false;
  bool reads_committed = false;
  bool is_shared = false;  // by several groups, whose fetches cannot be told apart
  std::optional<std::string> group;

  [[nodiscard]] const std::string& id() const { return client_id ? *client_id : name; }
  bool operator==(const RealClient&) const = default;
};

// Its lists only grow at their ends, so the ids that follow from them stay.
struct Recording {
  struct Room {
    std::string name;
    std::int32_t partitions = 0;
    bool operator==(const Room&) const = default;
  };

  std::vector<Room> topics;  // a topic comes up again when it needs more partitions
  std::vector<std::string> groups;
  std::vector<std::string> transactional_ids;
  std::vector<std::string> visits;      // see visit.hpp
  std::optional<std::uint64_t> digest;  // at its duration

  bool operator==(const Recording&) const = default;
};

}  // namespace highwater::scenario
