#include "scenario/operations.hpp"

#include <algorithm>

namespace highwater::scenario {

std::vector<std::string> TopicEntry::names() const {
  if (!count) return {name};
  std::vector<std::string> all;
  all.reserve(static_cast<std::size_t>(std::max(*count, 0)));
  for (std::int32_t copy = 0; copy < *count; ++copy)
    all.push_back(to_text(PartitionName{name, copy}));
  return all;
}

std::vector<ReassignmentPlan::Move> Reassign::moves() const {
  if (plan) return plan->partitions;
  if (!partition) return {};
  return {{partition->topic, partition->index, replicas.value_or(BrokerList{})}};
}

}  // namespace highwater::scenario
