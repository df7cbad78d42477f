#include "base/quantity.hpp"

#include <limits>

#include "base/words.hpp"
#include "sim/random.hpp"
#include "tests/support/catch.hpp"

namespace highwater {
namespace {

std::int64_t amount(Unit unit, std::string_view text) {
  const Parsed<std::int64_t> parsed = parse_quantity(unit, text);
  INFO(text << ": " << parsed.problem);
  REQUIRE(parsed.value.has_value());
  return parsed.value.value_or(0);
}

bool is_refused_for(Unit unit, std::string_view text, std::string_view cause) {
  const Parsed<std::int64_t> parsed = parse_quantity(unit, text);
  return !parsed.value && parsed.problem.find(cause) != std::string::npos;
}

TEST_CASE("a duration may have a fraction, blanks, several units and any letter case") {
  CHECK(amount(Unit::time, "250us") == 250);
  CHECK(amount(Unit::time, "250\u00b5s") == 250);
  CHECK(amount(Unit::time, "1.5 s") == 1'500'000);
  CHECK(amount(Unit::time, "1m30s") == 90'000'000);
  CHECK(amount(Unit::time, " 1 Hour 2 MIN ") == 3'720'000'000);
  CHECK(amount(Unit::time, "0") == 0);
}

TEST_CASE("a duration that could mean two things is refused") {
  CHECK(is_refused_for(Unit::time, "10", "lacks a unit"));
  CHECK(is_refused_for(Unit::time, "1m30", "lacks a unit"));
  CHECK(is_refused_for(Unit::time, "1s1m", "not a duration"));
  CHECK(is_refused_for(Unit::time, "1,5s", "without commas"));
  CHECK(is_refused_for(Unit::time, "-1s", "negative"));
  CHECK(is_refused_for(Unit::time, "3 weeks", "unknown unit"));
  CHECK(is_refused_for(Unit::time, "0.1us", "shorter than"));
  CHECK(is_refused_for(Unit::time, "", "not a duration"));
}

TEST_CASE("KB is 1000 bytes and KiB 1024") {
  CHECK(amount(Unit::size, "1KB") == 1000);
  CHECK(amount(Unit::size, "1 kib") == 1024);
  CHECK(amount(Unit::size, "1.5GiB") == 1'610'612'736);
  CHECK(amount(Unit::size, "512") == 512);
  CHECK(is_refused_for(Unit::size, "1M", "not a size"));
  CHECK(is_refused_for(Unit::size, "1.5", "whole number"));
}

TEST_CASE("a bandwidth says whether it counts bits or bytes") {
  CHECK(amount(Unit::bandwidth, "200MB/s") == 200'000'000);
  CHECK(amount(Unit::bandwidth, "1gb/s") == 1'000'000'000);
  CHECK(amount(Unit::bandwidth, "1 Gbit/s") == 125'000'000);
  CHECK(amount(Unit::bandwidth, "8Mbps") == 1'000'000);
  CHECK(is_refused_for(Unit::bandwidth, "100Mb/s", "bits or bytes"));
  CHECK(is_refused_for(Unit::bandwidth, "1000", "not a bandwidth"));
}

TEST_CASE("numbers are read exactly") {
  CHECK(amount(Unit::count, "3.0") == 3);
  CHECK(amount(Unit::count, "1e3") == 1000);
  CHECK(amount(Unit::count, "9007199254740993") == 9'007'199'254'740'993);
  CHECK(is_refused_for(Unit::count, "2.5", "whole number"));
  CHECK(amount(Unit::rate, "0.5") == 500'000);
  CHECK(amount(Unit::rate, "0.666666666666666666666666666666") == 666'667);
  CHECK(is_refused_for(Unit::rate, "1e-9", "too small"));
  CHECK(amount(Unit::chance, "5%") == amount(Unit::chance, "0.05"));
  CHECK(amount(Unit::percent, "0.25") == 25);
  CHECK(amount(Unit::milliseconds, "2.5") == 2500);
  CHECK(amount(Unit::milliseconds, "2s") == 2'000'000);
}

TEST_CASE("a huge number becomes the largest one instead of wrapping round") {
  constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
  CHECK(amount(Unit::count, "18446744073709551617") == largest);
  CHECK(amount(Unit::count, "1e99999999999999999999") == largest);
  CHECK(amount(Unit::time, "99999999999999999999999999999999d23h") == largest);
  CHECK(amount(Unit::size, "99999999999999999999999999999999TiB") == largest);
  CHECK(scale_up(largest, largest, 2) == largest);
  CHECK(scale_up(10, 1, 3) == 4);
}

TEST_CASE("every quantity reads back from its text") {
  sim::Random random(1);
  for (const Unit unit : {Unit::count, Unit::time, Unit::milliseconds, Unit::size, Unit::bandwidth,
                          Unit::rate, Unit::percent, Unit::chance}) {
    for (const std::int64_t step : {1, 1000, 1024, 60'000'000}) {
      for (int round = 0; round < 50; ++round) {
        const std::int64_t value = random.below(3000) * step;
        REQUIRE(amount(unit, quantity_text(unit, value)) == value);
      }
    }
  }
  CHECK(quantity_text(Unit::time, 90'000'000) == "90s");
  CHECK(quantity_text(Unit::size, std::int64_t{4} << 30U) == "4GiB");
}

TEST_CASE("the nearest word is suggested only when it is near") {
  const std::vector<std::string_view> words{"crash", "pause", "replication_factor"};
  CHECK(suggestion("carsh", words) == R"(; did you mean "crash"?)");
  CHECK(suggestion("Replication", words) == R"(; did you mean "replication_factor"?)");
  CHECK(suggestion("explode", words) == "; expected one of crash, pause, replication_factor");
}

}  // namespace
}  // namespace highwater
