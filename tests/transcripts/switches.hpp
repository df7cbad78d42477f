// Every release switch, by name.
#pragma once

#include <array>

#include "base/words.hpp"
#include "kafka/config/rules.hpp"

namespace highwater::test {

inline constexpr auto switches = std::to_array<Named<bool Rules::*>>({
    {"truncates_by_epoch", &Rules::truncates_by_epoch},
    {"finds_common_epoch", &Rules::finds_common_epoch},
    {"records_empty_epochs", &Rules::records_empty_epochs},
    {"joins_within_epoch", &Rules::joins_within_epoch},
    {"truncates_when_ahead", &Rules::truncates_when_ahead},
    {"fences_fetches", &Rules::fences_fetches},
    {"withholds_stale_offsets", &Rules::withholds_stale_offsets},
    {"notices_bounces", &Rules::notices_bounces},
    {"counts_pending_member", &Rules::counts_pending_member},
    {"ignores_diverged_fetch", &Rules::ignores_diverged_fetch},
    {"bars_inactive_members", &Rules::bars_inactive_members},
    {"checks_member_epochs", &Rules::checks_member_epochs},
    {"strict_min_isr", &Rules::strict_min_isr},
    {"jitters_longest_backoff", &Rules::jitters_longest_backoff},
    {"eligible_leader_replicas", &Rules::eligible_leader_replicas},
    {"tells_topics_apart", &Rules::tells_topics_apart},
    {"drops_strays_first", &Rules::drops_strays_first},
    {"lags_by_time", &Rules::lags_by_time},
    {"credits_previous_fetch", &Rules::credits_previous_fetch},
    {"keeps_idle_follower", &Rules::keeps_idle_follower},
    {"grace_in_new_epoch", &Rules::grace_in_new_epoch},
    {"pushes_high_watermark", &Rules::pushes_high_watermark},
    {"record_batches", &Rules::record_batches},
    {"truncates_on_fetch", &Rules::truncates_on_fetch},
    {"skips_later_epochs", &Rules::skips_later_epochs},
    {"refuses_stale_follower", &Rules::refuses_stale_follower},
    {"follower_reads", &Rules::follower_reads},
    {"opens_port_when_ready", &Rules::opens_port_when_ready},
    {"leader_hints", &Rules::leader_hints},
    {"asks_for_producer_ids", &Rules::asks_for_producer_ids},
    {"coordinator_awaits_isr", &Rules::coordinator_awaits_isr},
    {"coordinator_defers_answers", &Rules::coordinator_defers_answers},
    {"exceeds_fetch_size", &Rules::exceeds_fetch_size},
    {"offsets_need_replicas", &Rules::offsets_need_replicas},
    {"wakes_reapers", &Rules::wakes_reapers},
    {"survives_directory_failure", &Rules::survives_directory_failure},
    {"topic_ids", &Rules::topic_ids},
    {"fetches_by_topic_id", &Rules::fetches_by_topic_id},
    {"produces_by_topic_id", &Rules::produces_by_topic_id},
    {"deletes_group_offsets", &Rules::deletes_group_offsets},
    {"keeps_offsets_of_members", &Rules::keeps_offsets_of_members},
    {"expires_unsubscribed", &Rules::expires_unsubscribed},
    {"answers_before_throttling", &Rules::answers_before_throttling},
    {"bounds_fetch_by_quota", &Rules::bounds_fetch_by_quota},
    {"pre_vote", &Rules::pre_vote},
    {"check_quorum", &Rules::check_quorum},
    {"announces_commits", &Rules::announces_commits},
    {"answers_divergence_at_once", &Rules::answers_divergence_at_once},
    {"runs_periodic_tasks", &Rules::runs_periodic_tasks},
    {"publishes_unregistered", &Rules::publishes_unregistered},
    {"session_outlives_fencing", &Rules::session_outlives_fencing},
    {"observer_keeps_leader", &Rules::observer_keeps_leader},
    {"retries_heartbeats_evenly", &Rules::retries_heartbeats_evenly},
    {"raft_fault_halts", &Rules::raft_fault_halts},
    {"halves_heartbeat_timeout", &Rules::halves_heartbeat_timeout},
    {"amends_registration", &Rules::amends_registration},
    {"registration_leaves_isrs", &Rules::registration_leaves_isrs},
    {"shrink_keeps_epoch", &Rules::shrink_keeps_epoch},
    {"directory_ids", &Rules::directory_ids},
    {"completes_by_added_replicas", &Rules::completes_by_added_replicas},
    {"completes_shrinking_whole", &Rules::completes_shrinking_whole},
    {"rebalances_leaders", &Rules::rebalances_leaders},
    {"honours_unclean_setting", &Rules::honours_unclean_setting},
    {"alter_partition", &Rules::alter_partition},
    {"notifies_isr_changes", &Rules::notifies_isr_changes},
    {"exits_if_registered", &Rules::exits_if_registered},
    {"calls_end_with_session", &Rules::calls_end_with_session},
    {"keeps_last_isr_member", &Rules::keeps_last_isr_member},
    {"failover_evicts_dead", &Rules::failover_evicts_dead},
    {"unclean_setting_elects", &Rules::unclean_setting_elects},
    {"rebalances_by_cache", &Rules::rebalances_by_cache},
    {"rebalances_while_moving", &Rules::rebalances_while_moving},
    {"hands_over_by_assignment", &Rules::hands_over_by_assignment},
    {"replaces_stopping_leader", &Rules::replaces_stopping_leader},
    {"stops_after_last_attempt", &Rules::stops_after_last_attempt},
    {"shutdown_trusts_metadata", &Rules::shutdown_trusts_metadata},
    {"places_by_rack", &Rules::places_by_rack},
    {"sticky_partitioner", &Rules::sticky_partitioner},
    {"sticks_by_bytes", &Rules::sticks_by_bytes},
    {"delivery_timeout", &Rules::delivery_timeout},
    {"tracks_leader_epochs", &Rules::tracks_leader_epochs},
    {"validates_positions", &Rules::validates_positions},
    {"static_leader_skips", &Rules::static_leader_skips},
    {"reads_outside_group", &Rules::reads_outside_group},
    {"bumps_producer_epoch", &Rules::bumps_producer_epoch},
    {"numbers_ahead", &Rules::numbers_ahead},
    {"names_produce_timeouts", &Rules::names_produce_timeouts},
    {"backs_off_until_ready", &Rules::backs_off_until_ready},
    {"caps_jitter", &Rules::caps_jitter},
    {"end_offsets_outlast_request", &Rules::end_offsets_outlast_request},
    {"resolves_again", &Rules::resolves_again},
    {"throttle_extends_timeout", &Rules::throttle_extends_timeout},
    {"commits_unchanged", &Rules::commits_unchanged},
    {"fences_by_generation", &Rules::fences_by_generation},
    {"verifies_transactions", &Rules::verifies_transactions},
    {"bumps_each_transaction", &Rules::bumps_each_transaction},
    {"checks_marker_epochs", &Rules::checks_marker_epochs},
    {"verifies_offset_commits", &Rules::verifies_offset_commits},
    {"names_fencing", &Rules::names_fencing},
    {"names_abortable", &Rules::names_abortable},
    {"transactions", &Rules::transactions},
    {"consumer_groups", &Rules::consumer_groups},
    {"consumer_protocol", &Rules::consumer_protocol},
    {"cooperative_rebalancing", &Rules::cooperative_rebalancing},
    {"reassignment", &Rules::reassignment},
    {"cancels_reassignment", &Rules::cancels_reassignment},
    {"replication_throttles", &Rules::replication_throttles},
    {"preferred_request", &Rules::preferred_request},
    {"unclean_request", &Rules::unclean_request},
    {"dynamic_broker_configs", &Rules::dynamic_broker_configs},
    {"client_quotas", &Rules::client_quotas},
    {"deletes_records", &Rules::deletes_records},
    {"resets_offsets", &Rules::resets_offsets},
    {"changes_features", &Rules::changes_features},
    {"changes_voters", &Rules::changes_voters},
    {"converts_quorum", &Rules::converts_quorum},
    {"checkpoints_offset_zero", &Rules::checkpoints_offset_zero},
    {"translates_only_by_syncs", &Rules::translates_only_by_syncs},
    {"translates_cautiously", &Rules::translates_cautiously},
    {"queues_offset_syncs", &Rules::queues_offset_syncs},
    {"keeps_older_syncs", &Rules::keeps_older_syncs},
    {"syncs_configs_singly", &Rules::syncs_configs_singly},
    {"flushes_offset_syncs", &Rules::flushes_offset_syncs},
    {"creates_with_configs", &Rules::creates_with_configs},
    {"copies_time_out", &Rules::copies_time_out},
    {"begins_by_reset", &Rules::begins_by_reset},
    {"reloads_checkpoints", &Rules::reloads_checkpoints},
});

inline constexpr auto log_switches = std::to_array<Named<bool LogRules::*>>({
    {"accepts_unknown_producers", &LogRules::accepts_unknown_producers},
    {"names_unknown_producers", &LogRules::names_unknown_producers},
    {"producers_outlive_records", &LogRules::producers_outlive_records},
    {"stamps_delete_horizon", &LogRules::stamps_delete_horizon},
    {"ignores_old_format", &LogRules::ignores_old_format},
    {"old_format_drops_epochs", &LogRules::old_format_drops_epochs},
    {"old_messages_clear_epochs", &LogRules::old_messages_clear_epochs},
});

struct AnyField {
  template <class Field>
  explicit(false) operator Field() const;
};

// An aggregate takes as many initializers as it has fields, and no more.
template <class Aggregate, class... Fields>
consteval std::size_t count_fields() {
  if constexpr (requires { Aggregate{Fields{}..., AnyField{}}; }) {
    return count_fields<Aggregate, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

// The other fields are mode, fixes and log.
static_assert(count_fields<Rules>() == switches.size() + 3 &&
                  count_fields<LogRules>() == log_switches.size() + 1,
              "List the new switch here, and give it a transcript");

}  // namespace highwater::test
