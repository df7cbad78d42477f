#include "kafka/config/library.hpp"

#include <algorithm>

namespace highwater {
namespace {

struct LibraryRule {
  Library library;
  bool Rules::* rule;
  Version since = "0";
};

// A library lacks those of `optional_rules` that it is not listed with.
constexpr auto library_rules = std::to_array<LibraryRule>({
    {Library::librdkafka, &Rules::tracks_leader_epochs, "2.1"},
    {Library::librdkafka, &Rules::validates_positions, "2.1"},
    {Library::librdkafka, &Rules::leader_hints, "2.5"},
    {Library::franz_go, &Rules::tracks_leader_epochs},
    {Library::franz_go, &Rules::validates_positions},
    {Library::franz_go, &Rules::leader_hints},
    {Library::kafka_python, &Rules::tracks_leader_epochs, "3.0"},
    {Library::kafka_python, &Rules::validates_positions, "3.0"},
});

constexpr std::array optional_rules{&Rules::tracks_leader_epochs, &Rules::validates_positions,
                                    &Rules::leader_hints, &Rules::produces_by_topic_id};

Rules own_rules(const ClientBuild& build) {
  if (build.is_java()) {
    const Release release = build.release_on({});
    return rules_of(release, default_mode(release));
  }
  Rules rules;
  for (const auto rule : optional_rules) {
    rules.*rule = std::ranges::any_of(library_rules, [&](const LibraryRule& row) {
      return row.library == build.library && row.rule == rule && build.reaches(row.since);
    });
  }
  rules.commits_unchanged =
      build.library != Library::librdkafka && build.library != Library::sarama;
  return rules;
}

}  // namespace

bool ClientBuild::has_valid_version() const {
  if (!version) return true;
  return is_java() ? release_named(*version).has_value() : !version_numbers(*version).empty();
}

// A number that is left out stands for the last of its line.
bool ClientBuild::reaches(const Version& since) const {
  std::vector<std::int32_t> numbers = version_numbers(version.value_or(""));
  numbers.resize(since.numbers.size(), 99);
  return !std::ranges::lexicographical_compare(numbers, since.numbers);
}

Release ClientBuild::release_on(const Release& cluster) const {
  return is_java() ? release_named(version.value_or("")).value_or(cluster) : Release{};
}

Rules rules_for(const ClientBuild& build, Rules cluster) {
  if (build == ClientBuild{}) return cluster;
  const Rules own = own_rules(build);
  for (const auto needs_no_broker :
       {&Rules::sticky_partitioner, &Rules::delivery_timeout, &Rules::reads_outside_group,
        &Rules::numbers_ahead, &Rules::names_produce_timeouts, &Rules::sticks_by_bytes,
        &Rules::backs_off_until_ready, &Rules::caps_jitter, &Rules::end_offsets_outlast_request,
        &Rules::resolves_again, &Rules::throttle_extends_timeout, &Rules::commits_unchanged})
    cluster.*needs_no_broker = own.*needs_no_broker;
  for (const auto needs_both :
       {&Rules::tracks_leader_epochs, &Rules::validates_positions, &Rules::leader_hints,
        &Rules::bumps_producer_epoch, &Rules::tells_topics_apart, &Rules::answers_before_throttling,
        &Rules::produces_by_topic_id, &Rules::fences_by_generation, &Rules::bumps_each_transaction,
        &Rules::names_fencing, &Rules::names_abortable})
    cluster.*needs_both &= own.*needs_both;
  return cluster;
}

}  // namespace highwater
