#include "kafka/kraft/metadata_log.hpp"

#include "tests/support/catch.hpp"

namespace highwater::kraft::test {
namespace {

MetadataEntry registering(std::int64_t offset, std::int32_t broker) {
  const RegisterBrokerRecord record{{.id = BrokerId{broker}}};
  return {.base_offset = MetadataOffset{offset},
          .records = std::make_shared<const std::vector<MetadataRecord>>(1, record)};
}

TEST_CASE("Logs share a snapshot only if all that it covers is the same") {
  Environment environment{.world = {1, {}}};
  Context context{environment, environment.world.add_machine("controller")};
  const auto snapshot_after_each = [&](const std::vector<MetadataEntry>& entries) {
    MetadataLog log;
    for (const MetadataEntry& entry : entries) {
      log.append(context, {&entry, 1});
      log.take_snapshot(context, log.end());
    }
    return log;
  };
  const MetadataEntry first = registering(0, 1);
  const MetadataEntry second = registering(1, 2);
  const MetadataLog leader = snapshot_after_each({first, second});
  const auto image_after = [&](const std::vector<MetadataEntry>& entries) {
    return snapshot_after_each(entries).latest_snapshot().image;
  };
  CHECK(image_after({first, second}) == leader.latest_snapshot().image);
  CHECK(image_after({first, registering(1, 3)})->find(BrokerId{3}) != nullptr);
  CHECK(image_after({registering(0, 4), second})->find(BrokerId{4}) != nullptr);
}

}  // namespace
}  // namespace highwater::kraft::test
