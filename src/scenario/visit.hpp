// One thing that a real client did, as the cluster is to meet it, and its line in a recording:
//
//   MICROSECONDS CLIENT CONNECTION connect BROKER
//   MICROSECONDS CLIENT CONNECTION API ACCOUNT FIELD...
//   MICROSECONDS CLIENT CONNECTION close
//
// The line must hold all of its visit, or a replay would depart from the run that was served.
#pragma once

#include <map>

#include "base/quantity.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/protocol/message.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

// What the bytes of one batch have shown.
struct BatchNotes {
  // Records that were sent before, under other numbers.
  struct Resent {
    std::int32_t place = 0;  // in the batch
    std::int32_t count = 0;
    std::int64_t earlier = 0;
    std::optional<PartitionId> moved_from;
  };
  struct Key {
    std::uint32_t number = 0;  // equal for equal keys of one partition
    bool is_tombstone = false;
  };
  std::vector<Resent> resent;
  std::vector<Key> keys;  // on a compacted topic
};

struct Visit {
  enum class Kind : std::uint8_t { connect, request, close };

  Instant at;
  NodeId client{};
  std::uint32_t connection = 0;
  Kind kind = Kind::request;
  BrokerId broker{};
  NodeId account{};  // that its records are counted for
  Message request;
  std::vector<BatchNotes> notes;  // one for each batch of a Produce request
};

// The names in a line, both ways.
struct Cast {
  // The real clients' ids follow those of the other nodes.
  Cast(std::shared_ptr<const Names> all, std::vector<std::string> other_nodes,
       const std::vector<RealClient>& real_clients);

  template <class Id>
  using Index = std::map<std::string, Id, std::less<>>;

  std::shared_ptr<const Names> names;
  NodeId first_real;
  std::vector<std::string> node_names;
  Index<NodeId> nodes;
  Index<TopicId> topics;
  Index<GroupId> groups;
  Index<TransactionalId> transactional_ids;
};

[[nodiscard]] std::string write_visit(const Visit& visit, const Cast& cast);
[[nodiscard]] Parsed<Visit> read_visit(std::string_view line, const Cast& cast);
// Of a line that can be read.
[[nodiscard]] Instant time_of_visit(std::string_view line);

// Why no broker could be given it. `serve` answers such a request itself, as Kafka would.
[[nodiscard]] std::optional<std::string> flaw_in(const Visit& visit, const Cast& cast,
                                                 const Scenario& scenario);
[[nodiscard]] std::optional<std::string> flaw_in(const Config& config, Scope scope,
                                                 const Scenario& scenario);

}  // namespace highwater::scenario
