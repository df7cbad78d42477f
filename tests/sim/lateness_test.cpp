#include "sim/lateness.hpp"

#include <algorithm>
#include <vector>

#include "tests/support/catch.hpp"

namespace highwater::sim {
namespace {

using namespace std::chrono_literals;

constexpr MessageKind some_kind{3};

// Of 1,001 messages that fall due that far apart, in ascending order.
std::vector<Duration> lateness_of_messages(const LatenessSpec& spec, Duration apart) {
  Lateness lateness{spec, Random{1}};
  std::vector<Duration> values;
  for (Instant due{1s}; values.size() < 1001; due += apart)
    values.push_back(lateness.of_message(due, some_kind) - due);
  std::ranges::sort(values);
  return values;
}

TEST_CASE("a punctual process is never late, and has no whims") {
  CHECK(lateness_of_messages({}, 1s).back() == 0us);
  Lateness lateness{{}, Random{1}};
  CHECK(lateness.of_timer(Instant{1s}, Instant{2s}, {}) == Instant{2s});
  CHECK(lateness.slack(1s) == 0us);
  CHECK(lateness.whim() == 0);
}

TEST_CASE("the usual lateness is the median, and has a long tail") {
  const std::vector<Duration> values = lateness_of_messages({.usual = 2ms}, 1s);
  CHECK(values.front() >= 0us);
  CHECK(values[500] > 1700us);
  CHECK(values[500] < 2300us);
  CHECK(values[990] > 8ms);
}

TEST_CASE("a busy process is hardly late") {
  CHECK(lateness_of_messages({.usual = 2ms}, 100us)[999] <= 50us);
}

TEST_CASE("pauses hold up a few messages for long") {
  const std::vector<Duration> values = lateness_of_messages({.pause = 100ms}, 317ms);
  CHECK(values[950] == 0us);
  CHECK(values.back() > 25ms);
  CHECK(values.back() <= 100ms);
}

TEST_CASE("requests wait together for cold code, once in each process") {
  Lateness lateness{{.first_use = 1s}, Random{1}};
  const Instant warm = lateness.of_request(Instant{1s}, some_kind);
  CHECK(warm > Instant{1s} + 1us);
  CHECK(lateness.of_request(Instant{1s} + 1us, some_kind) == warm);
  CHECK(lateness.of_request(Instant{100s}, some_kind) == Instant{100s});
  lateness.start_cold();
  CHECK(lateness.of_request(Instant{100s}, some_kind) > Instant{100s});
}

}  // namespace
}  // namespace highwater::sim
