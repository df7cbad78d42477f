#pragma once

#include <boost/container/flat_map.hpp>
#include <utility>

#include "audit/finding.hpp"
#include "audit/record_set.hpp"

namespace highwater::audit {

// A run of an application's records, by where it wrote them. Their copies on other clusters have
// the same origin.
struct Origin {
  PartitionId partition{};
  NodeId producer{};
  std::int64_t first = 0;
  std::int64_t end = 0;
};

// Records of any origins.
class RecordBag {
 public:
  // Returns how many of them were there already.
  std::int64_t insert(const Origin& origin) {
    return sets_[{origin.partition, origin.producer}].insert(origin.first, origin.end);
  }
  [[nodiscard]] std::int64_t size() const;
  // Calls `visit(producer, count)`, once for each partition that it wrote to.
  void for_each_producer(auto visit) const {
    for (const auto& [origin, records] : sets_) visit(origin.second, records.size());
  }

  RecordBag& operator|=(const RecordBag& other);
  friend RecordBag operator-(const RecordBag& left, const RecordBag& right);
  friend RecordBag operator&(const RecordBag& left, const RecordBag& right) {
    return left - (left - right);
  }

  // One finding like `pattern` for each origin.
  void report(Finding pattern, Findings& findings) const;

 private:
  boost::container::flat_map<std::pair<PartitionId, NodeId>, RecordSet> sets_;
};

}  // namespace highwater::audit
