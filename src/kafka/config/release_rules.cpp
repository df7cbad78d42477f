// The one place where a version becomes rules. Each is read from that release's source.
#include <algorithm>
#include "kafka/config/release.hpp"
#include "kafka/protocol/ids.hpp"

namespace highwater {
namespace {

struct RuleHistory {
  bool Rules::* rule;
  Version with_zookeeper;
  Version with_kraft = with_zookeeper;
};

constexpr auto rule_table = std::to_array<RuleHistory>({
    {&Rules::lags_by_time, "0.9.0"},
    {&Rules::credits_previous_fetch, "0.10.2"},
    {&Rules::keeps_idle_follower, "2.1"},
    {&Rules::record_batches, "0.11.0"},
    {&Rules::truncates_on_fetch, "2.8"},
    {&Rules::skips_later_epochs, "3.9.1"},
    {&Rules::refuses_stale_follower, no_version, "3.7"},
    {&Rules::follower_reads, "2.4"},
    {&Rules::opens_port_when_ready, "3.5"},
    {&Rules::leader_hints, "3.7"},
    {&Rules::asks_for_producer_ids, "3.0"},
    {&Rules::coordinator_awaits_isr, "4.0"},
    {&Rules::coordinator_defers_answers, "4.0"},
    {&Rules::exceeds_fetch_size, "0.10.1"},
    {&Rules::offsets_need_replicas, "0.11.0"},
    {&Rules::wakes_reapers, "3.2"},
    {&Rules::survives_directory_failure, "1.0"},
    {&Rules::topic_ids, "2.8"},
    {&Rules::fetches_by_topic_id, "3.1"},
    {&Rules::produces_by_topic_id, "4.1"},
    {&Rules::deletes_group_offsets, "0.10.2"},
    {&Rules::keeps_offsets_of_members, "2.1"},
    {&Rules::expires_unsubscribed, "2.4"},
    {&Rules::answers_before_throttling, "2.0"},
    {&Rules::bounds_fetch_by_quota, "2.5"},
    {&Rules::verifies_offset_commits, "3.7"},
    {&Rules::names_fencing, "2.7"},
    {&Rules::names_abortable, "3.8"},

    {&Rules::pre_vote, "4.0"},
    {&Rules::check_quorum, "3.7"},
    {&Rules::announces_commits, "4.1"},
    {&Rules::answers_divergence_at_once, "3.5.2"},
    {&Rules::raft_fault_halts, "3.4.1"},
    {&Rules::runs_periodic_tasks, "4.0"},
    {&Rules::publishes_unregistered, first_version, "3.5"},
    {&Rules::session_outlives_fencing, "4.0"},
    {&Rules::retries_heartbeats_evenly, "4.0"},
    {&Rules::halves_heartbeat_timeout, "3.3.2"},
    {&Rules::amends_registration, "3.7.1"},
    {&Rules::registration_leaves_isrs, "4.0"},
    {&Rules::shrink_keeps_epoch, "3.6"},
    {&Rules::directory_ids, no_version, "3.7"},
    {&Rules::completes_shrinking_whole, "4.3"},
    {&Rules::rebalances_leaders, first_version, "3.2"},
    {&Rules::honours_unclean_setting, first_version, "3.9"},

    {&Rules::alter_partition, "2.7"},
    {&Rules::notifies_isr_changes, "0.9.0", no_version},
    {&Rules::exits_if_registered, "0.9.0", no_version},
    {&Rules::calls_end_with_session, "1.1", no_version},
    {&Rules::keeps_last_isr_member, "1.1"},
    {&Rules::failover_evicts_dead, "2.3", no_version},
    {&Rules::unclean_setting_elects, "2.1", no_version},
    {&Rules::rebalances_by_cache, "2.6"},
    {&Rules::rebalances_while_moving, "3.4"},
    {&Rules::hands_over_by_assignment, "0.10.0"},
    {&Rules::replaces_stopping_leader, "1.0"},
    {&Rules::stops_after_last_attempt, "3.1"},
    {&Rules::shutdown_trusts_metadata, "3.0"},
    {&Rules::places_by_rack, "0.10.0"},

    {&Rules::sticky_partitioner, "2.4"},
    {&Rules::sticks_by_bytes, "3.3"},
    {&Rules::delivery_timeout, "2.1"},
    {&Rules::tracks_leader_epochs, "2.2"},
    {&Rules::validates_positions, "2.3"},
    {&Rules::static_leader_skips, "3.2"},
    {&Rules::reads_outside_group, "2.5"},
    {&Rules::numbers_ahead, "1.0"},
    {&Rules::names_produce_timeouts, "3.5"},
    {&Rules::backs_off_until_ready, "3.3"},
    {&Rules::caps_jitter, "3.7"},
    {&Rules::end_offsets_outlast_request, "3.0.1"},
    {&Rules::throttle_extends_timeout, "3.8"},

    {&Rules::consumer_groups, "0.9.0"},
    {&Rules::transactions, "0.11.0"},
    {&Rules::consumer_protocol, "4.0"},
    {&Rules::cooperative_rebalancing, "2.4"},
    {&Rules::reassignment, first_version, "3.0"},
    {&Rules::cancels_reassignment, "2.4", "3.0"},
    {&Rules::replication_throttles, "0.10.1"},
    {&Rules::preferred_request, first_version, "3.1"},
    {&Rules::unclean_request, "2.4", "3.1"},
    {&Rules::dynamic_broker_configs, "1.1"},
    {&Rules::client_quotas, "0.9.0"},
    {&Rules::deletes_records, "0.11.0"},
    {&Rules::resets_offsets, "0.11.0"},
    {&Rules::changes_features, no_version, "3.3"},
    {&Rules::changes_voters, no_version, "3.9"},
    {&Rules::converts_quorum, no_version, "4.1"},
});

LogRules log_rules_of(const Release& release) {
  return {.names_unknown_producers = release.reaches("1.0"),
          .producers_outlive_records = release.reaches("2.4"),
          .ignores_old_format = release.reaches("3.0") || !release.reaches("0.10.0"),
          .old_format_drops_epochs = release.reaches("2.1.1"),
          .old_messages_clear_epochs = release.reaches("2.2.1"),
          .stamps_delete_horizon = release.reaches("3.1")};
}

// What came and went.
void apply_interludes(const Release& release, Rules& rules) {
  rules.grace_in_new_epoch = !release.reaches("0.9.0") || release.reaches("0.10.2");
  rules.pushes_high_watermark = release.reaches("2.4") && !release.reaches("2.6");
  rules.completes_by_added_replicas = !release.reaches("3.8") || release.reaches("4.3");
  rules.resolves_again = !release.reaches("2.1.0") || release.reaches("2.1.1");
  if (release.reaches("4.0.0") && !release.reaches("4.0.1")) rules.skips_later_epochs = false;
  if (release.reaches("3.1.0") && !release.reaches("3.1.1"))
    rules.end_offsets_outlast_request = false;
}

// Truncation on fetch repeats the four older fixes in its own way, and so would hide the lack of
// any of them. So would a pre-vote, after which a candidate never backs off.
void drop_unfounded(Rules& rules) {
  for (const FixInfo& fix : shipped_fixes()) {
    if (fix.builds_on) rules.*fix.rule &= rules.*info_of(*fix.builds_on).rule;
  }
  rules.truncates_on_fetch &=
      rules.finds_common_epoch && rules.records_empty_epochs && rules.fences_fetches;
  rules.pre_vote &= rules.jitters_longest_backoff;
  rules.skips_later_epochs &= rules.fences_fetches;
  rules.refuses_stale_follower &= rules.checks_member_epochs;
  rules.tracks_leader_epochs &= rules.fences_fetches;
  rules.validates_positions &= rules.fences_fetches && rules.records_empty_epochs;
}

}  // namespace

bool names_old_format(std::string_view version) {
  const std::optional<Release> named = protocol_named(version);
  return named && !named->reaches("0.11.0");
}

bool protocol_keeps_old_format(const Release& release, Mode mode, std::string_view protocol) {
  const std::optional<Release> named = protocol_named(protocol);
  return mode == Mode::zookeeper && release.reaches("3.0") && named && !named->reaches("3.0");
}

Version first_with(bool Rules::* rule, Mode mode) {
  const auto* const row = std::ranges::find(rule_table, rule, &RuleHistory::rule);
  HW_ASSERT(row != rule_table.end());
  return mode == Mode::kraft ? row->with_kraft : row->with_zookeeper;
}

Rules rules_of(const Release& release, Mode mode, std::span<const Fix> without,
               std::span<const Fix> with) {
  Rules rules{.mode = mode, .log = log_rules_of(release)};
  for (const RuleHistory& row : rule_table)
    rules.*row.rule = release.reaches(mode == Mode::kraft ? row.with_kraft : row.with_zookeeper);
  apply_interludes(release, rules);
  for (const FixInfo& fix : shipped_fixes()) {
    rules.*fix.rule = (release.reaches(fix.since) || contains(with, fix.value)) &&
                      !contains(without, fix.value) && fix.only_in.value_or(mode) == mode;
  }
  // Its first form does nothing for a client that has seen the topic missing.
  if (release.reaches("3.0.0") && !release.reaches("3.0.1"))
    rules.tells_topics_apart &= contains(with, Fix::kafka_12257);
  drop_unfounded(rules);
  for (const FixInfo& fix : shipped_fixes()) rules.fixes.set(fix.value, rules.*fix.rule);
  for (const FixInfo& fix : proposed_fixes()) {
    const auto is_in = [&](std::span<const Fix> list) {
      return contains(list, fix.value) || contains(list, Fix::proposed);
    };
    rules.fixes.set(fix.value,
                    is_in(with) && !is_in(without) && fix.only_in.value_or(mode) == mode);
  }
  rules.log.accepts_unknown_producers = rules.bumps_producer_epoch;
  rules.log.fixes = rules.fixes;
  return rules;
}

}  // namespace highwater
