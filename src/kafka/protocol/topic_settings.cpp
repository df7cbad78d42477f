#include "kafka/protocol/topic_settings.hpp"

namespace highwater {

TopicSettings TopicOverrides::over(const TopicSettings& defaults) const {
  const CompactionSettings& usual = defaults.compaction;
  return {
      .min_insync_replicas = min_insync_replicas.value_or(defaults.min_insync_replicas),
      .unclean_leader_election = unclean_leader_election.value_or(defaults.unclean_leader_election),
      .flush_messages = flush_messages.value_or(defaults.flush_messages),
      .flush_interval = flush_interval.value_or(defaults.flush_interval),
      .segment_bytes = segment_bytes.value_or(defaults.segment_bytes),
      .segment_age = segment_age.value_or(defaults.segment_age),
      .retention_time = retention_time.value_or(defaults.retention_time),
      .retention_bytes = retention_bytes.value_or(defaults.retention_bytes),
      .max_message_bytes = max_message_bytes.value_or(defaults.max_message_bytes),
      .deletes = deletes.value_or(defaults.deletes),
      .asks_for_old_format = asks_for_old_format.value_or(defaults.asks_for_old_format),
      .rules = defaults.rules,
      .delete_delay = defaults.delete_delay,
      .compaction = {compacts.value_or(usual.compacts),
                     min_dirty_millionths.value_or(usual.min_dirty_millionths),
                     delete_retention.value_or(usual.delete_retention),
                     min_compaction_lag.value_or(usual.min_lag),
                     max_compaction_lag.value_or(usual.max_lag)},
  };
}

}  // namespace highwater
