// The changes to Kafka that a scenario can switch. config/fixes.cpp says what each is.
#pragma once

#include <bitset>
#include <cstdint>

namespace highwater {

enum class Fix : std::uint8_t {
  // Shipped
  kip_101,
  kip_279,
  kafka_7415,
  kafka_7128,
  kafka_7414,
  kip_320,
  kip_207,
  kip_380,
  kip_497,
  kafka_13141,
  kip_841,
  kip_903,
  kafka_15583,
  kafka_18345,
  kip_966,
  kafka_12257,
  kafka_14616,
  kafka_19354,
  kip_360,
  kip_447,
  kip_890,
  kip_890_2,
  kafka_19446,

  // Shipped, in MirrorMaker
  kafka_10048,
  kafka_12254,
  kafka_12361,
  kafka_12635,
  kafka_12468,
  kafka_12558,
  kafka_14666,
  kip_894,
  kafka_13988,
  kafka_15906,
  kafka_15905,

  // Proposed, for the bugs that Kafka still has. Each is named after the scenario that shows its
  // bug, and docs/kafka-bugs.md explains them.
  forgotten_isr_expansion,
  removed_replica_stays_eligible,
  completion_below_min_isr,
  cancellation_leaves_one_copy,
  min_isr_of_partition_zero,
  min_isr_change_strands_partition,
  reassignment_back_never_ends,
  unregistered_follower,
  empty_epoch_moves_start,
  unregistered_coordinator,
  late_registration,
  late_heartbeat,
  deposed_controller,
  roles_before_configs,
  answer_before_configs,
  leader_skips_epoch,
  expired_log_rewinds,
  stale_duplicate_acknowledged,
  refusal_strands_watermark,
  follower_misses_watermark,
  static_leader_misses_partition,
  static_member_strands_partition,
  zk_unseen_restart,
  zk_last_replica_standing,
  zk_cancellation_strands_partition,
  zk_completion_elects_old_replica,
  zk_repeated_isr_write,
  late_broker_list,
  zk_stray_replica,
  offset_outlives_topic,
  removed_leader_deadlock,
  follower_ends_within_batch,
  uncommitted_prepare,
  deleted_key_returns,
  mirror_skips_silently,

  proposed,  // stands for all of those
};

[[nodiscard]] constexpr bool is_of_mirrors(Fix fix) {
  return (fix >= Fix::kafka_10048 && fix <= Fix::kafka_15905) || fix == Fix::mirror_skips_silently;
}

class FixSet {
 public:
  [[nodiscard]] bool has(Fix fix) const { return bits_[static_cast<std::size_t>(fix)]; }
  void set(Fix fix, bool on) { bits_.set(static_cast<std::size_t>(fix), on); }
  bool operator==(const FixSet&) const = default;

 private:
  std::bitset<static_cast<std::size_t>(Fix::proposed)> bits_;
};

}  // namespace highwater
