// An operator's requests about the quotas of clients.
#pragma once

#include <bit>
#include "wire/messages/common.hpp"

namespace highwater::wire {

// A quota is that of a user, a client id or an address, or of a user with a client id.
struct QuotaOwner {
  Text type;
  MaybeText name;  // none: the default
  void fields(auto& io) { io(type, name); }
};

struct QuotaValue {
  Text key;
  std::uint64_t bits = 0;
  [[nodiscard]] double number() const { return std::bit_cast<double>(bits); }
  void fields(auto& io) { io(key, bits); }
};

struct DescribeClientQuotas {
  enum class Match : std::int8_t { name, by_default, any };
  struct Filter {
    Text type;
    Match match{};
    MaybeText name;
    void fields(auto& io) { io(type, match, name); }
  };
  struct Request {
    std::vector<Filter> filters;
    bool is_strict = false;
    void fields(auto& io) { io(filters, is_strict); }
  };
  struct Entry {
    std::vector<QuotaOwner> owner;
    std::vector<QuotaValue> values;
    void fields(auto& io) { io(owner, values); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    MaybeText message;
    std::vector<Entry> entries;
    void fields(auto& io) { io(throttle_ms, error, message, entries); }
  };
};

struct AlterClientQuotas {
  struct Change {
    QuotaValue value;
    bool removes = false;
    void fields(auto& io) { io(value.key, value.bits, removes); }
  };
  struct Entry {
    std::vector<QuotaOwner> owner;
    std::vector<Change> changes;
    void fields(auto& io) { io(owner, changes); }
  };
  struct Request {
    std::vector<Entry> entries;
    bool validates_only = false;
    void fields(auto& io) { io(entries, validates_only); }
  };
  struct Outcome {
    Error error{};
    MaybeText message;
    std::vector<QuotaOwner> owner;
    void fields(auto& io) { io(error, message, owner); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Outcome> entries;
    void fields(auto& io) { io(throttle_ms, entries); }
  };
};

}  // namespace highwater::wire
