// Everything that a run of a scenario has at first, or may come to have.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "scenario/flow.hpp"

namespace highwater::scenario {

struct Inventory {
  // A topic that comes up. It may come up again, with more partitions.
  struct Mention {
    // fail_over: only a producer that moves can bring it about, or what it is a copy of.
    enum class By : std::uint8_t { scenario, mirror, fail_over };

    std::string topic;
    std::int32_t partitions = 0;  // how many this can give it; none if it only names it
    By by = By::scenario;
  };

  // It takes a scenario that has not been checked, but whose sizes are within the limits.
  explicit Inventory(const Scenario& scenario);

  // Those of `topics`, then each internal topic where a client needs it and it can be created, and
  // then what the mirrors have made that are running at time 0.
  std::vector<Topic> first_topics;
  // Those first, then the clients', then the timeline's. A new last step only adds to the end.
  std::vector<Mention> mentions;
  std::vector<Server> added_brokers;      // in the timeline's order
  std::vector<Server> added_controllers;  // likewise, even those that are there already
  // Likewise in the file's. Any client may fail over, so each cluster knows each group.
  std::vector<std::string> groups;
  std::vector<Flow> flows;
  std::vector<std::string> transactional_ids;

  [[nodiscard]] TransactionalId transactional_id(std::string_view name) const;
  // The most partitions that each topic can come to have.
  [[nodiscard]] std::map<std::string, std::int32_t> sizes() const;
  // Whether it is one of MirrorMaker's own topics, or a copy of its heartbeats.
  [[nodiscard]] bool is_bookkeeping(const std::string& topic) const;
  // The bare name of the topic that this one is a copy of, by however many mirrors; or its own.
  [[nodiscard]] std::string_view original_of(std::string_view topic) const;
  // The topics of that cluster that have the same original as one of these: what a consumer reads
  // there after a fail-over.
  [[nodiscard]] std::vector<std::string> kin_on(const std::string& cluster,
                                                const std::vector<std::string>& topics) const;

  std::map<std::string, std::string, std::less<>> renamed_from;  // by bare names
};

// Whether the step can add to a inventory.
[[nodiscard]] bool brings_names(const Step& step);

}  // namespace highwater::scenario
