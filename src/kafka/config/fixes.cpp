// What each fix is, and when it came.
#include <algorithm>

#include "kafka/config/release.hpp"
#include "kafka/protocol/ids.hpp"

namespace highwater {
namespace {

constexpr FixInfo propose(std::string_view name, Fix fix, std::string_view meaning,
                          std::optional<Mode> only_in = {}) {
  return {name, fix, no_version, nullptr, meaning, only_in};
}

constexpr auto fix_table = std::to_array<FixInfo>({
    {"KIP-101", Fix::kip_101, "0.11.0", &Rules::truncates_by_epoch,
     "Followers truncate by leader epoch, not to their high watermark"},
    {"KIP-279",
     Fix::kip_279,
     "2.0.0",
     &Rules::finds_common_epoch,
     "Truncation finds the last epoch that both logs share",
     {},
     Fix::kip_101},
    {"KAFKA-7415",
     Fix::kafka_7415,
     "2.0.1",
     &Rules::records_empty_epochs,
     "A new leader records its epoch before its first write",
     {},
     Fix::kip_101},
    {"KAFKA-7128", Fix::kafka_7128, "2.0.1", &Rules::joins_within_epoch,
     "A follower joins the ISR only within the leader's epoch"},
    {"KAFKA-7414", Fix::kafka_7414, "2.0.1", &Rules::truncates_when_ahead,
     "A follower ahead of its leader truncates instead of halting"},
    {"KIP-320", Fix::kip_320, "2.1.0", &Rules::fences_fetches,
     "Fetches carry the leader epoch, and consumers detect truncation"},
    {"KIP-207", Fix::kip_207, "2.2.0", &Rules::withholds_stale_offsets,
     "A new leader withholds offsets until its high watermark catches up"},
    {"KIP-380", Fix::kip_380, "2.2.0", &Rules::notices_bounces,
     "Broker epochs reveal a quick restart, and fence stale control requests", Mode::zookeeper},
    {"KIP-497", Fix::kip_497, "2.7.0", &Rules::counts_pending_member,
     "A pending ISR member counts towards the high watermark"},
    {"KAFKA-13141", Fix::kafka_13141, "2.8.1", &Rules::ignores_diverged_fetch,
     "A diverging fetch does not count as the follower's progress"},
    {"KIP-841", Fix::kip_841, "3.3.0", &Rules::bars_inactive_members,
     "A fenced or stopping broker cannot join an ISR"},
    {"KIP-903", Fix::kip_903, "3.5.0", &Rules::checks_member_epochs,
     "A replica with a stale broker epoch cannot join an ISR", Mode::kraft},
    {"KAFKA-15583", Fix::kafka_15583, "3.7.0", &Rules::strict_min_isr,
     "The high watermark stands still below min ISR"},
    {"KAFKA-18345", Fix::kafka_18345, "3.9.2", &Rules::jitters_longest_backoff,
     "Candidates for the quorum do not fall into step at their longest wait", Mode::kraft},
    {"KIP-966", Fix::kip_966, "4.1.0", &Rules::eligible_leader_replicas, "Eligible leader replicas",
     Mode::kraft},
    {"KAFKA-12257", Fix::kafka_12257, "2.8.2", &Rules::tells_topics_apart,
     "A client forgets the leader epochs of a topic that has been deleted and created again"},
    {"KAFKA-14616", Fix::kafka_14616, "3.7.0", &Rules::drops_strays_first,
     "A broker that was down while a topic was deleted and created again takes up the new one",
     Mode::kraft},
    {"KAFKA-19354", Fix::kafka_19354, "4.2.0", &Rules::observer_keeps_leader,
     "A broker goes back to a quorum leader that is not among its bootstrap servers", Mode::kraft},
    {"KIP-360", Fix::kip_360, "2.5.0", &Rules::bumps_producer_epoch,
     "After a batch has failed, a producer goes on in a new epoch"},
    {"KIP-447", Fix::kip_447, "2.5.0", &Rules::fences_by_generation,
     "A group refuses the transactional offsets of a member that it has dropped, and a new owner "
     "waits for open ones"},
    {"KIP-890", Fix::kip_890, "3.6.0", &Rules::verifies_transactions,
     "A leader asks the coordinator before it lets a write open a transaction"},
    {"KIP-890-2",
     Fix::kip_890_2,
     "4.0.0",
     &Rules::bumps_each_transaction,
     "Transaction version 2: each transaction has an epoch of its own",
     {},
     Fix::kip_890},
    {"KAFKA-19446",
     Fix::kafka_19446,
     "4.2.0",
     &Rules::checks_marker_epochs,
     "A marker that comes a second time cannot end the next transaction",
     {},
     Fix::kip_890_2},

    {"KAFKA-10048", Fix::kafka_10048, "2.7.0", &Rules::checkpoints_offset_zero,
     "MirrorMaker makes a checkpoint for a group at offset 0"},
    {"KAFKA-12254", Fix::kafka_12254, "2.8.0", &Rules::creates_with_configs,
     "A remote topic has its source's config from the start, not from the next config sync"},
    {"KAFKA-12361", Fix::kafka_12361, "3.0.0", &Rules::copies_time_out,
     "MirrorMaker's producer gives up on a request to a silent broker"},
    {"KAFKA-12635", Fix::kafka_12635, "3.3.0", &Rules::translates_only_by_syncs,
     "MirrorMaker translates no offset of a partition that has no offset sync"},
    {"KAFKA-12468", Fix::kafka_12468, "3.4.1", &Rules::translates_cautiously,
     "A translated offset is at most one past an offset sync, and syncs come every "
     "`offset.lag.max` records"},
    {"KAFKA-12558", Fix::kafka_12558, "3.4.1", &Rules::queues_offset_syncs,
     "An offset sync waits while ten are in flight, instead of being dropped"},
    {"KAFKA-14666", Fix::kafka_14666, "3.4.1", &Rules::keeps_older_syncs,
     "MirrorMaker translates for a group that is behind the latest offset sync"},
    {"KIP-894", Fix::kip_894, "3.5.0", &Rules::syncs_configs_singly,
     "Syncing a remote topic's config leaves the keys alone that MirrorMaker does not copy"},
    {"KAFKA-13988", Fix::kafka_13988, "3.6.2", &Rules::begins_by_reset,
     "With no stored position MirrorMaker goes by `auto.offset.reset`, not to offset 0"},
    {"KAFKA-15906", Fix::kafka_15906, "3.7.0", &Rules::flushes_offset_syncs,
     "MirrorMaker writes the latest offset sync at each offset flush"},
    {"KAFKA-15905",
     Fix::kafka_15905,
     "3.7.1",
     &Rules::reloads_checkpoints,
     "After a restart MirrorMaker reads its checkpoints, and keeps older offset syncs",
     {},
     Fix::kafka_14666},

    propose("forgotten-isr-expansion", Fix::forgotten_isr_expansion,
            "Metadata of a partition epoch that the leader has already leaves its pending ISR "
            "change alone",
            Mode::kraft),
    propose("removed-replica-stays-eligible", Fix::removed_replica_stays_eligible,
            "A broker that is no replica any more leaves the ELR", Mode::kraft),
    propose("completion-below-min-isr", Fix::completion_below_min_isr,
            "A reassignment does not complete by dropping a complete copy below min ISR",
            Mode::kraft),
    propose("cancellation-leaves-one-copy", Fix::cancellation_leaves_one_copy,
            "A reassignment cannot be cancelled by dropping a complete copy below min ISR",
            Mode::kraft),
    propose("min-isr-of-partition-zero", Fix::min_isr_of_partition_zero,
            "The controller caps min ISR by each partition's own replicas", Mode::kraft),
    propose("min-isr-change-strands-partition", Fix::min_isr_change_strands_partition,
            "Another min ISR leaves the last known leader alone", Mode::kraft),
    propose("reassignment-back-never-ends", Fix::reassignment_back_never_ends,
            "A second reassignment works out anew what it adds and removes", Mode::kraft),
    propose("unregistered-follower", Fix::unregistered_follower,
            "A follower that fetches without a broker epoch cannot join the ISR", Mode::kraft),
    propose("empty-epoch-moves-start", Fix::empty_epoch_moves_start,
            "An epoch in which a replica wrote nothing does not displace the one before"),
    propose("unregistered-coordinator", Fix::unregistered_coordinator,
            "A broker leads nothing until its metadata has its own registration", Mode::kraft),
    propose("late-registration", Fix::late_registration,
            "A broker exits when its metadata shows that another process has its id", Mode::kraft),
    propose("late-heartbeat", Fix::late_heartbeat,
            "The controller does not unfence a broker that has begun to stop", Mode::kraft),
    propose("deposed-controller", Fix::deposed_controller,
            "A controller that lacks a leader's topic answers NOT_CONTROLLER"),
    propose("roles-before-configs", Fix::roles_before_configs,
            "A broker takes up a higher min ISR before new roles", Mode::kraft),
    propose("answer-before-configs", Fix::answer_before_configs,
            "As roles-before-configs, and a leader takes no smaller ISR from an answer that has a "
            "higher min ISR than its own",
            Mode::kraft),
    propose("leader-skips-epoch", Fix::leader_skips_epoch,
            "A leader that has missed an epoch forgets its followers' offsets"),
    propose("expired-log-rewinds", Fix::expired_log_rewinds,
            "A log that opens with no leader epoch takes that of its last batch"),
    propose("stale-duplicate-acknowledged", Fix::stale_duplicate_acknowledged,
            "A retry is no duplicate of a batch below the log start"),
    propose("refusal-strands-watermark", Fix::refusal_strands_watermark,
            "A leader looks at its high watermark again when an ISR expansion is refused"),
    propose("follower-misses-watermark", Fix::follower_misses_watermark,
            "A follower that has diverged is told the high watermark again"),
    propose("static-leader-misses-partition", Fix::static_leader_misses_partition,
            "A static leader that skips the assignment is told which partitions it covers"),
    propose("static-member-strands-partition", Fix::static_member_strands_partition,
            "A static member that returns between the two rounds of a cooperative rebalance begins "
            "the second"),
    propose("zk-unseen-restart", Fix::zk_unseen_restart,
            "A broker that has stopped uncleanly takes itself out of its ISRs before it registers",
            Mode::zookeeper),
    propose("zk-last-replica-standing", Fix::zk_last_replica_standing,
            "As zk-unseen-restart, and nothing else takes an ISR below min ISR", Mode::zookeeper),
    propose(
        "zk-cancellation-strands-partition", Fix::zk_cancellation_strands_partition,
        "A reassignment cannot be cancelled or replaced by dropping a complete copy below min ISR",
        Mode::zookeeper),
    propose("zk-completion-elects-old-replica", Fix::zk_completion_elects_old_replica,
            "The write that completes a reassignment also takes the old replicas out of the ISR",
            Mode::zookeeper),
    propose("zk-repeated-isr-write", Fix::zk_repeated_isr_write,
            "The controller knows its own write of an ISR when that is tried again",
            Mode::zookeeper),
    propose("late-broker-list", Fix::late_broker_list,
            "A broker ignores a controller's request that a later one has overtaken",
            Mode::zookeeper),
    propose("zk-stray-replica", Fix::zk_stray_replica,
            "A broker deletes a log that is left from an earlier topic of the same name",
            Mode::zookeeper),
    propose("offset-outlives-topic", Fix::offset_outlives_topic,
            "A consumer takes no position from an earlier topic of the same name"),
    propose("removed-leader-deadlock", Fix::removed_leader_deadlock,
            "The quorum's leader refuses to remove itself from the voters", Mode::kraft),
    propose("follower-ends-within-batch", Fix::follower_ends_within_batch,
            "A follower whose whole log lies below its leader's start begins again"),
    propose("uncommitted-prepare", Fix::uncommitted_prepare,
            "A transaction coordinator acts on what it has loaded only once that is committed"),
    propose("deleted-key-returns", Fix::deleted_key_returns,
            "The cleaner keeps tombstones and markers while any replica is out of sync"),
    propose("mirror-skips-silently", Fix::mirror_skips_silently,
            "A MirrorMaker task fails when records have expired before it could copy them"),

    propose("proposed", Fix::proposed, "Every proposed fix"),
});
static_assert(fix_table.size() == raw(Fix::proposed) + 1);
static_assert(std::ranges::is_sorted(fix_table, {}, &FixInfo::value));

constexpr auto shipped_count = static_cast<std::size_t>(std::ranges::count_if(
    fix_table, [](const FixInfo& fix) { return fix.since.text != no_version.text; }));

}  // namespace

std::span<const FixInfo> all_fixes() {
  return fix_table;
}

std::span<const FixInfo> shipped_fixes() {
  return all_fixes().first(shipped_count);
}

std::span<const FixInfo> proposed_fixes() {
  return all_fixes().first(raw(Fix::proposed)).subspan(shipped_count);
}

const FixInfo& info_of(Fix fix) {
  return fix_table.at(raw(fix));
}

}  // namespace highwater
