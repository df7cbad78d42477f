#include "kafka/config/release.hpp"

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

Rules rules_in(std::string_view release, Mode mode = Mode::zookeeper) {
  return rules_of(release_named(release).value(), mode);
}

TEST_CASE("The default rules are those of the latest release") {
  Rules latest = rules_of(all_releases().back(), Mode::kraft);
  for (const FixInfo& fix : shipped_fixes()) latest.fixes.set(fix.value, false);  // have switches
  latest.log.fixes = latest.fixes;
  CHECK(latest == Rules{});
}

TEST_CASE("A line of releases stands for its last patch") {
  CHECK_FALSE(rules_in("2.0.0").joins_within_epoch);
  CHECK(rules_in("2.0.1").joins_within_epoch);
  CHECK(rules_in("2.0").joins_within_epoch);
  CHECK_FALSE(rules_in("0.10.2").truncates_by_epoch);
  CHECK(rules_in("0.11.0.0").truncates_by_epoch);
}

TEST_CASE("ZooKeeper mode never got KRaft's fixes") {
  CHECK(rules_in("3.9", Mode::kraft).checks_member_epochs);
  CHECK_FALSE(rules_in("3.9").checks_member_epochs);
  CHECK_FALSE(has_mode(release_named("4.0").value(), Mode::zookeeper));
  CHECK_FALSE(has_mode(release_named("2.7").value(), Mode::kraft));
}

TEST_CASE("Each fix can be switched off, and on in a release that lacks it") {
  for (const FixInfo& fix : shipped_fixes()) {
    INFO(fix.name);
    const bool came_with_zookeeper = release_named("3.9").value().reaches(fix.since);
    const Mode mode = fix.only_in.value_or(came_with_zookeeper ? Mode::zookeeper : Mode::kraft);
    const std::array alone{fix.value};
    std::vector founded{fix.value};
    while (const auto earlier = info_of(founded.back()).builds_on) founded.push_back(*earlier);
    const Release late = release_named(mode == Mode::kraft ? "4.4" : "3.9").value();
    const Release early = release_named(mode == Mode::kraft ? "3.0" : "0.8.2").value();
    CHECK(rules_of(late, mode).*fix.rule);
    CHECK_FALSE(rules_of(late, mode, alone).*fix.rule);
    CHECK_FALSE(rules_of(early, mode).*fix.rule);
    CHECK(rules_of(early, mode, {}, founded).*fix.rule);
  }
}

TEST_CASE("What builds on a fix goes with it") {
  const Rules rules = rules_of({}, Mode::kraft, std::array{Fix::kip_101});
  CHECK_FALSE(rules.finds_common_epoch);
  CHECK_FALSE(rules.truncates_on_fetch);
}

}  // namespace
}  // namespace highwater
