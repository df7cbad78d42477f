#include "audit/crossing/record_bag.hpp"

namespace highwater::audit {

std::int64_t RecordBag::size() const {
  std::int64_t total = 0;
  for (const auto& [origin, records] : sets_) total += records.size();
  return total;
}

RecordBag& RecordBag::operator|=(const RecordBag& other) {
  for (const auto& [origin, records] : other.sets_) sets_[origin] |= records;
  return *this;
}

RecordBag operator-(const RecordBag& left, const RecordBag& right) {
  RecordBag rest;
  for (const auto& [origin, records] : left.sets_) {
    const auto other = right.sets_.find(origin);
    RecordSet own = other != right.sets_.end() ? records - other->second : records;
    if (!own.empty()) rest.sets_.emplace(origin, std::move(own));
  }
  return rest;
}

void RecordBag::report(Finding pattern, Findings& findings) const {
  for (const auto& [origin, records] : sets_) {
    if (records.empty()) continue;
    pattern.partition = origin.first;
    pattern.count = records.size();
    pattern.record = Records{origin.second, 1, records.front()};
    findings.add(pattern);
  }
}

}  // namespace highwater::audit
