#include "protocol/release.hpp"

#include <array>

#include "tests/support/catch.hpp"

namespace highwater {
namespace {

std::string spelling_of(std::string_view name) {
  const std::optional<Release> release = release_named(name);
  return release ? name_of(*release) : "unknown";
}

TEST_CASE("only releases that Kafka has had are known") {
  CHECK(spelling_of("4.4") == "4.4");
  CHECK(spelling_of("2.0.1") == "2.0.1");
  CHECK(spelling_of("0.10.2.1") == "0.10.2.1");
  CHECK(spelling_of("0.10") == "0.10.2");
  for (const auto* const name :
       {"0.8.1", "2.9", "4.40", "5.0", "4", "4.4.0.0", "4..4", "latest", ""}) {
    CHECK(spelling_of(name) == "unknown");
  }
}

TEST_CASE("4.4 is the release that is simulated") {
  CHECK(is_simulated(Release{}));
  CHECK(is_simulated(Release{4, 4, 0, 0}));
  CHECK_FALSE(is_simulated(Release{4, 3}));
  CHECK_FALSE(is_simulated(Release{2, 4}));
}

TEST_CASE("KIP-966 switches eligible leader replicas") {
  const std::array fixes{Fix::kip_966};
  CHECK(rules_of({}, {}, {}).eligible_leader_replicas);
  CHECK_FALSE(rules_of({}, fixes, {}).eligible_leader_replicas);
  CHECK(rules_of({}, {}, fixes).eligible_leader_replicas);
  CHECK_FALSE(is_simulated(Fix::kip_101));
}

}  // namespace
}  // namespace highwater
