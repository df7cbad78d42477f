// What is written, and what comes back.
#include "tests/wire/support.hpp"

namespace highwater::wire {
namespace {

const std::vector<PlainRecord> varied{
    {"value", "key", began_ms - 5, {{"origin", "shop"}, {"empty", ""}, {"null", std::nullopt}}},
    {std::nullopt, "tombstone", began_ms + 7},
    {"", std::nullopt, began_ms - 900},
    {std::string(70'000, 'x'), "", 0}};

TEST_CASE("Keys, values, headers and timestamps come back as they were sent") {
  Rig rig;
  Client shop{rig, rig.leader_of("orders")};
  for (std::int64_t offset = 0; const Codec codec : all_codecs) {
    CAPTURE(codec);
    CHECK(write(shop, rig.topic("orders"), batch_with(varied, codec)).base_offset.value == offset);
    CHECK(read(shop, rig.topic("orders"), offset) == varied);
    offset += std::ssize(varied);
  }
  CHECK(rig.verdict().records.acked == 20);
}

}  // namespace
}  // namespace highwater::wire
