// Everything that a scenario declares, for checking the places that refer to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "scenario/kinds.hpp"
#include "scenario/name_index.hpp"
#include "scenario/problems.hpp"
#include "scenario/scenario.hpp"
#include "scenario/stages.hpp"

namespace highwater::scenario {

// Each check reports an error at the place unless what is named exists.
class Directory {
 public:
  Directory(const Scenario& scenario, const Gaps& gaps);

  [[nodiscard]] bool lacks_broker(std::int64_t id) const;

  void check_broker(std::int64_t id, const Place& place) const;
  void check_voter(BrokerId id, const Place& place) const;
  // Null if there is no such topic.
  [[nodiscard]] const Topic* check_topic(std::string_view name, const Place& place) const;
  void check_partition(const PartitionName& partition, const Place& place) const;
  void check_partition(std::string_view name, const Place& place) const;
  void check_producer(std::string_view name, const Place& place) const;
  void check_selector(const Selector& selector, kind::Node node, const Place& place) const;
  void check_subject(const Subject& subject, const Place& place);

 private:
  void check_client(std::string_view name, const Place& place) const;
  void check_fit(const Selector& selector, kind::Node node, const Place& place) const;
  NameIndex& partitions();

  const Scenario* scenario_;
  Gaps gaps_;
  std::vector<BrokerId> brokers_;  // ascending
  std::vector<BrokerId> voters_;
  NameIndex racks_;
  NameIndex topics_;
  NameIndex producers_;
  NameIndex consumers_;
  NameIndex clients_;                    // producers, then consumers
  std::optional<NameIndex> partitions_;  // only globs need it
};

}  // namespace highwater::scenario
