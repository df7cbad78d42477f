#pragma once

#include "kafka/broker/housekeeping.hpp"
#include "kafka/broker/log_cleaner.hpp"

namespace highwater::broker {

// Starts what an append has left for the disk. Returns how many inputs with `tag` to wait for.
// Nothing waits for a sync unless flush.messages asks for it.
inline int start_disk_work(Context& context, log::Log& log, const log::DiskWork& work, Tag tag) {
  if (work.rolled) {
    log.flush(context, log.active_segment_base(), Housekeeping::background_flush);
    if (log.settings().compaction.compacts) LogCleaner::wake(context);
  }
  if (work.throttled) context.await_writeback(tag);
  const bool flushes = work.flush && log.flush(context, log.end_offset(), tag);
  return static_cast<int>(work.throttled) + static_cast<int>(flushes);
}

}  // namespace highwater::broker
