#include "audit/record_set.hpp"

#include <algorithm>

namespace highwater::audit {

std::int64_t RecordSet::insert(std::int64_t first, std::int64_t end) {
  if (first >= end) return 0;
  if (!runs_.empty() && runs_.back().end == first) {
    runs_.back().end = end;
    return 0;
  }
  const auto from = std::ranges::lower_bound(runs_, first, {}, &Run::end);
  const auto to = std::ranges::upper_bound(runs_, end, {}, &Run::first);
  Run joined{first, end};
  std::int64_t known = 0;
  for (auto run = from; run != to; ++run) {
    known += std::min(end, run->end) - std::max(first, run->first);
    joined = {std::min(joined.first, run->first), std::max(joined.end, run->end)};
  }
  runs_.insert(runs_.erase(from, to), joined);
  return known;
}

bool RecordSet::overlaps(std::int64_t first, std::int64_t end) const {
  const auto run = std::ranges::upper_bound(runs_, first, {}, &Run::end);
  return run != runs_.end() && run->first < end;
}

std::int64_t RecordSet::size() const {
  std::int64_t total = 0;
  for (const Run& run : runs_) total += run.end - run.first;
  return total;
}

RecordSet operator-(const RecordSet& left, const RecordSet& right) {
  RecordSet rest;
  auto other = right.runs_.begin();
  for (auto [first, end] : left.runs_) {
    for (; other != right.runs_.end() && other->first < end; ++other) {
      rest.insert(first, other->first);
      first = std::max(first, other->end);
      if (other->end > end) break;  // it may reach into the next run too
    }
    rest.insert(first, end);
  }
  return rest;
}

RecordSet& RecordSet::operator|=(const RecordSet& other) {
  for (const Run& run : other.runs_) insert(run.first, run.end);
  return *this;
}

RecordSet RecordSet::within(std::int64_t first, std::int64_t end) const {
  RecordSet part;
  for (auto run = std::ranges::upper_bound(runs_, first, {}, &Run::end);
       run != runs_.end() && run->first < end; ++run)
    part.insert(std::max(run->first, first), std::min(run->end, end));
  return part;
}

}  // namespace highwater::audit
