#include "audit/accounts.hpp"

namespace highwater::audit {

RecordCounts& RecordCounts::operator+=(const RecordCounts& other) {
  for (const auto& [name, field] : record_count_fields) this->*field += other.*field;
  return *this;
}

}  // namespace highwater::audit
