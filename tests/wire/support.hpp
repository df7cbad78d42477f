#pragma once

#include "tests/support/catch.hpp"
#include "tools/input_fuzzer/rig/records.hpp"
#include "wire/errors.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {

using namespace rig;
using Ending = Gateway::Ending;

// Each is about the first partition.
inline Produce::Outcome write(Client& client, const TopicRef& topic, std::string batch,
                              Acks acks = Acks::all) {
  return only_partition(client.ask<Produce>(writing(topic, std::move(batch), acks)));
}

inline std::vector<PlainRecord> read(Client& client, const TopicRef& topic,
                                     std::int64_t offset = 0) {
  return records_in(only_partition(client.ask<Fetch>(reading(topic, offset))).records.bytes);
}

}  // namespace highwater::wire
