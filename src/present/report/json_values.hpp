// How the simulator's values appear in JSON. For this folder's sources only: the library is slow
// to compile.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "audit/accounts.hpp"
#include "kafka/protocol/errors.hpp"
#include "kafka/protocol/ids.hpp"

namespace highwater::report {

using Json = nlohmann::ordered_json;

// In milliseconds.
inline Json json_of(Duration time) {
  if (time % 1ms == Duration{}) return time / 1ms;
  return static_cast<double>(time.count()) / 1000;
}
inline Json json_of(Instant at) {
  return json_of(at.time_since_epoch());
}
inline Json json_of(Offset offset) {
  return offset.value;
}
inline Json json_of(BrokerId broker) {
  return raw(broker);
}
inline Json json_of(Generation generation) {
  return raw(generation);
}

inline Json json_of(Error error) {
  return error == Error::none ? Json{} : Json(name_of(error));
}
inline Json json_of(const BrokerList& brokers) {
  Json list = Json::array();
  for (const BrokerId broker : brokers) list.push_back(raw(broker));
  return list;
}
template <class Value>
Json json_of(const std::optional<Value>& value) {
  return value ? json_of(*value) : Json{};
}

inline Json counts_json(const audit::RecordCounts& records) {
  Json json = Json::object();
  for (const auto& [name, field] : audit::record_count_fields)
    json[std::string{name}] = records.*field;
  return json;
}

template <class Range, class Convert>
Json json_array(const Range& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

inline std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace highwater::report
