// What Kafka does, where its releases differ. Protocol code asks for a rule, never for a version.
// Each default is today's, and release_rules.cpp says since when.
#pragma once

#include <cstdint>

#include "kafka/protocol/topic_settings.hpp"

namespace highwater {

enum class Mode : std::uint8_t { kraft, zookeeper };

struct Rules {
  Mode mode = Mode::kraft;

  // The fixes that a scenario can switch. Code that keeps a bug of today's Kafka asks has() for the
  // fix that is proposed for it. Those that have shipped have a name for what they do, too.
  FixSet fixes;
  bool truncates_by_epoch = true;        // KIP-101
  bool finds_common_epoch = true;        // KIP-279
  bool records_empty_epochs = true;      // KAFKA-7415
  bool joins_within_epoch = true;        // KAFKA-7128
  bool truncates_when_ahead = true;      // KAFKA-7414
  bool fences_fetches = true;            // KIP-320
  bool withholds_stale_offsets = true;   // KIP-207
  bool notices_bounces = false;          // KIP-380, which only ZooKeeper mode needs
  bool counts_pending_member = true;     // KIP-497
  bool ignores_diverged_fetch = true;    // KAFKA-13141
  bool bars_inactive_members = true;     // KIP-841
  bool checks_member_epochs = true;      // KIP-903
  bool strict_min_isr = true;            // KAFKA-15583
  bool jitters_longest_backoff = true;   // KAFKA-18345
  bool eligible_leader_replicas = true;  // KIP-966
  bool tells_topics_apart = true;        // KAFKA-12257
  bool drops_strays_first = true;        // KAFKA-14616
  bool observer_keeps_leader = true;   // KAFKA-19354: past its fetch timeout, until a request fails
  bool bumps_producer_epoch = true;    // KIP-360: after a gap, rather than fail and take a new id
  bool fences_by_generation = true;    // KIP-447
  bool verifies_transactions = true;   // KIP-890
  bool bumps_each_transaction = true;  // KIP-890-2
  bool checks_marker_epochs = true;    // KAFKA-19446

  // Brokers
  bool lags_by_time = true;            // not by replica.lag.max.messages
  bool credits_previous_fetch = true;  // KAFKA-4485, with which the high watermark awaits joiners
  bool keeps_idle_follower = true;     // one at the log's end is in sync, however silent
  bool grace_in_new_epoch = true;      // each ISR member has a whole lag period to show up
  bool pushes_high_watermark = false;  // its rise releases a follower's fetch
  bool record_batches = true;          // a fetch cannot begin within one
  bool truncates_on_fetch = true;      // KIP-595: no OffsetForLeaderEpoch before following
  bool skips_later_epochs = true;      // KAFKA-18723
  bool refuses_stale_follower = true;  // by the broker epoch in its fetch
  bool follower_reads = true;          // KIP-392
  bool opens_port_when_ready = true;   // KAFKA-14658: no connection waits for its start
  bool leader_hints = true;            // KIP-951
  bool asks_for_producer_ids = true;   // from the controller, not from ZooKeeper
  bool coordinator_awaits_isr = true;  // below min ISR it appends and waits, rather than refuse
  bool coordinator_defers_answers = true;  // even a heartbeat's, until its log is committed
  bool exceeds_fetch_size = true;          // KIP-74: a message that is larger is sent all the same
  bool offsets_need_replicas = true;       // KIP-115: their topic is not created with fewer
  bool wakes_reapers = true;  // when it stops, rather than wait for each one's poll to end
  bool survives_directory_failure = true;  // KIP-112
  bool topic_ids = true;                   // KIP-516
  bool fetches_by_topic_id = true;
  bool produces_by_topic_id = true;
  bool deletes_group_offsets = true;      // along with their topic
  bool keeps_offsets_of_members = true;   // KIP-211: retention counts from when the last one left
  bool expires_unsubscribed = true;       // KIP-496: but not for a topic that none of them reads
  bool answers_before_throttling = true;  // KIP-219
  bool bounds_fetch_by_quota = true;
  bool verifies_offset_commits = true;  // in a transaction, as it does records
  bool names_fencing = true;    // KIP-588: as PRODUCER_FENCED, and a refused write is not fatal
  bool names_abortable = true;  // a write outside its transaction gets TRANSACTION_ABORTABLE
  LogRules log;

  // KRaft
  bool pre_vote = true;                     // KIP-996
  bool check_quorum = true;                 // a leader that nobody fetches from resigns
  bool announces_commits = true;            // KIP-1166: a new high watermark releases fetches
  bool answers_divergence_at_once = true;   // KAFKA-15100: and reads a parked fetch only once
  bool raft_fault_halts = true;             // KAFKA-14644: and does not only end the raft thread
  bool runs_periodic_tasks = true;          // not only those for which an event has made work
  bool publishes_unregistered = true;       // a new process takes its roles before it registers
  bool session_outlives_fencing = true;     // until its time is up
  bool retries_heartbeats_evenly = true;    // after a heartbeat interval, and not by a backoff
  bool halves_heartbeat_timeout = true;     // KAFKA-14392: where the session's length decides it
  bool amends_registration = true;          // one that is sent again keeps its epoch
  bool registration_leaves_isrs = true;     // as a fencing does
  bool shrink_keeps_epoch = true;           // KAFKA-15021
  bool directory_ids = true;                // KIP-858
  bool completes_by_added_replicas = true;  // a reassignment does not wait for those that stay
  bool completes_shrinking_whole = true;    // unless it lowers the replication factor
  bool rebalances_leaders = true;
  bool honours_unclean_setting = true;

  // ZooKeeper mode
  bool alter_partition = true;          // the controller writes ISR changes, not the leader
  bool notifies_isr_changes = false;    // a leader that writes them tells the controller
  bool exits_if_registered = false;     // rather than wait for the old session to end
  bool calls_end_with_session = false;  // ZkClient carried them over into the next
  bool keeps_last_isr_member = true;    // even where unclean elections are enabled
  bool failover_evicts_dead = false;    // a new controller takes dead brokers out of ISRs
  bool unclean_setting_elects = false;  // enabling it holds elections at once
  // It passes over a preferred replica that it has not seen rejoin.
  bool rebalances_by_cache = true;
  bool rebalances_while_moving = true;   // while some reassignment is under way
  bool hands_over_by_assignment = true;  // not in the order of the ISR
  bool replaces_stopping_leader = true;  // when any other broker dies
  bool stops_after_last_attempt = true;  // at controlled shutdown, without one more backoff
  bool shutdown_trusts_metadata = true;  // for who the controller is, and does not ask ZooKeeper
  bool places_by_rack = true;            // KIP-36

  // Clients
  bool sticky_partitioner = true;    // KIP-480
  bool sticks_by_bytes = true;       // KIP-794: and not until its batch has left or is full
  bool delivery_timeout = true;      // KIP-91
  bool tracks_leader_epochs = true;  // metadata of an older epoch is ignored
  bool validates_positions = true;   // a consumer detects truncation
  bool static_leader_skips = true;   // KIP-814
  bool reads_outside_group = true;   // while it looks for its coordinator, or rejoins
  bool numbers_ahead = true;         // a sequence is used up when it is sent, not when acknowledged
  bool names_produce_timeouts = true;  // as REQUEST_TIMED_OUT, and not as NETWORK_EXCEPTION
  bool backs_off_until_ready = true;   // a TCP connect alone does not reset the reconnect backoff
  bool caps_jitter = true;             // it cannot take a backoff beyond its maximum
  bool end_offsets_outlast_request = true;  // endOffsets() has default.api.timeout.ms
  bool resolves_again = true;               // KAFKA-7755: a broker's name, for each connection
  bool throttle_extends_timeout = true;     // of the requests that are in flight
  bool commits_unchanged = true;            // so the offsets of an idle partition never grow old

  // MirrorMaker
  bool checkpoints_offset_zero = true;   // KAFKA-10048
  bool creates_with_configs = true;      // KAFKA-12254
  bool copies_time_out = true;           // KAFKA-12361
  bool translates_only_by_syncs = true;  // KAFKA-12635
  bool translates_cautiously = true;     // KAFKA-12468
  bool queues_offset_syncs = true;       // KAFKA-12558
  bool keeps_older_syncs = true;         // KAFKA-14666
  bool syncs_configs_singly = true;      // KIP-894
  bool begins_by_reset = true;           // KAFKA-13988
  bool flushes_offset_syncs = true;      // KAFKA-15906
  bool reloads_checkpoints = true;       // KAFKA-15905

  // What a scenario can use
  bool consumer_groups = true;
  bool transactions = true;
  bool consumer_protocol = true;  // KIP-848
  bool cooperative_rebalancing = true;
  bool reassignment = true;
  bool cancels_reassignment = true;
  bool replication_throttles = true;
  bool preferred_request = true;
  bool unclean_request = true;
  bool dynamic_broker_configs = true;  // KIP-226
  bool client_quotas = true;
  bool deletes_records = true;
  bool resets_offsets = true;
  bool changes_features = true;
  bool changes_voters = true;   // KIP-853
  bool converts_quorum = true;  // from static voters to those

  [[nodiscard]] bool has(Fix fix) const { return fixes.has(fix); }
  [[nodiscard]] bool uses_zookeeper() const { return mode == Mode::zookeeper; }

  bool operator==(const Rules&) const = default;
};

}  // namespace highwater
