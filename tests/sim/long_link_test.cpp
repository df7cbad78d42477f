#include "sim/long_link.hpp"

#include "tests/support/catch.hpp"

namespace highwater::sim::test {
namespace {

using namespace std::chrono_literals;

const Location east_site{SiteId{0}};
const Location west_site{SiteId{1}};
const Instant link_start{};

TEST_CASE("flows share a long link's bandwidth") {
  LongLink link{east_site, west_site, {.bandwidth = {1'000'000}}};
  CHECK(link.transmit(1, link_start, 500'000) == link_start + 500ms);
  CHECK(link.transmit(2, link_start, 500'000) == link_start + 1s);
  SECTION("and a small message has a fair share, rather than the last place in the queue") {
    CHECK(link.transmit(3, link_start, 1000) == link_start + 3ms);
  }
  SECTION("but it never overtakes its own flow") {
    CHECK(link.transmit(2, link_start, 1000) > link_start + 1s);
  }
}

TEST_CASE("a connection sends one window in each round trip of a long link") {
  const LongLink link{east_site, west_site, {.latency = 50ms, .window = 100'000}};
  Instant paced_until;
  CHECK(link.pace(paced_until, link_start, 100'000) == link_start);
  CHECK(link.pace(paced_until, link_start, 300'000) == link_start + 300ms);
}

TEST_CASE("a long link joins whole sites or racks, in one direction") {
  const LongLink link{{SiteId{0}, 7}, west_site, {}};
  CHECK(link.joins({SiteId{0}, 7}, {SiteId{1}, 2}));
  CHECK_FALSE(link.joins({SiteId{0}, 8}, west_site));
  CHECK_FALSE(link.joins(west_site, {SiteId{0}, 7}));
}

}  // namespace
}  // namespace highwater::sim::test
