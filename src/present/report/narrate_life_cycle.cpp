// Sentences about disks, releases, addresses, quotas and offsets that go.
#include <fmt/format.h>

#include "base/text.hpp"
#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {

std::string Narrator::tell_event(NodeId server, const ServerChanged& changed) const {
  std::vector<std::string> changes;
  if (changed.topic_defaults)
    changes.push_back(changed.release.empty() ? "with its new settings"
                                              : "as Kafka " + changed.release);
  if (changed.has_moved) changes.emplace_back("at a new address");
  return fmt::format("{} starts {}", layout().name_of(server), enumerated(changes));
}

std::string Narrator::tell_event(NodeId broker, const DirectoryFailed& failed) const {
  std::string lost = counted(std::ssize(failed.partitions), "replica");
  if (failed.partitions.size() == 1)
    lost = "its replica of " + layout().name_of(failed.partitions.front());
  return fmt::format("{} closes log directory {}, which {}, and with it {}, until it is restarted",
                     layout().name_of(broker), raw(failed.volume),
                     failed.is_full ? "is full" : "has failed", lost);
}

std::string Narrator::tell_event(NodeId server, const RaftThreadDied& died) const {
  std::string_view why = "its metadata log contradicts the quorum's";
  if (died.reason == ExitReason::disk_full) why = "no space is left for its metadata log";
  if (died.reason == ExitReason::disk_failure) why = "the directory of its metadata log has failed";
  return fmt::format("{} loses its raft thread, and runs on without it: {}",
                     layout().name_of(server), why);
}

std::string Narrator::tell_event(NodeId broker, const ClientThrottled& throttled) const {
  return fmt::format("{} begins to throttle {}, which is over its {}", layout().name_of(broker),
                     printable(throttled.client_id),
                     throttled.fetches ? "consumer_byte_rate" : "producer_byte_rate");
}

std::string Narrator::tell_event(NodeId broker, const VersionRefused& refused) const {
  return fmt::format("{} closes a connection from {}: it does not have that version of {}",
                     layout().name_of(broker),
                     refused.sender ? broker_beside(broker, *refused.sender) : "a client",
                     name_of(refused.api));
}

std::string Narrator::tell_event(NodeId coordinator, const OffsetsChanged& changed) const {
  using enum OffsetsChanged::Cause;
  const std::string& who = layout().name_of(coordinator);
  const std::string group = "group " + printable(layout().name_of(changed.group));
  const auto& [first, committed] = *changed.offsets.begin();
  const std::string what =
      changed.offsets.size() == 1
          ? fmt::format("offset {} of {}", committed.offset.value, layout().name_of(first))
          : "the offsets of " + counted(std::ssize(changed.offsets), "partition");
  switch (changed.cause) {
    case reset: return fmt::format("{} stores {} for {}, as an operator asks", who, what, group);
    case expired_when_empty:
      return fmt::format("{} expires {}: {} has had no member for offsets.retention.minutes", who,
                         what, group);
    case expired_since_commit:
      return fmt::format("{} expires {}: {} has not committed there for offsets.retention.minutes",
                         who, what, group);
    case deleted: return fmt::format("{} deletes {} for {}, as an operator asks", who, what, group);
    case topic_deleted: break;
  }
  return fmt::format("{} drops {} for {}, along with the topic", who, what, group);
}

}  // namespace highwater::report
