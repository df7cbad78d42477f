#include "audit/accounts.hpp"

namespace highwater::audit {

RecordCounts& RecordCounts::operator+=(const RecordCounts& other) {
  for (const auto& [name, field] : record_count_fields) this->*field += other.*field;
  return *this;
}

Account& Account::operator+=(const Account& other) {
  records += other.records;
  for (const auto& [error, count] : other.errors) errors[error] += count;
  latency += other.latency;
  longest_stall = std::max(longest_stall, other.longest_stall);
  return *this;
}

}  // namespace highwater::audit
