// Sentences about transactions, processors and the cleaner.
#include <fmt/format.h>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {

std::string Narrator::tell_event(NodeId coordinator, const TransactionChanged& changed) const {
  using enum TransactionChanged::Cause;
  const std::string& who = layout().name_of(coordinator);
  const std::string id = printable(layout().names()->transactional_ids.at(raw(changed.id)));
  if (changed.state == TransactionState::dead)
    return fmt::format("{} forgets {}, idle for transactional.id.expiration.ms", who, id);
  const std::string state =
      fmt::format("{} in producer epoch {}", name_of(changed.state), raw(changed.producer.epoch));
  switch (changed.cause) {
    case timeout:
      return fmt::format("{} fences {}, whose transaction has outlasted transaction.timeout.ms: {}",
                         who, id, state);
    case successor:
      return fmt::format("{} fences {} for a new producer with that id: {}", who, id, state);
    case loaded: return fmt::format("{}, the new coordinator of {}, loads {}", who, id, state);
    case loaded_uncommitted:
      return fmt::format(
          "{}, the new coordinator of {}, loads {} from above its high watermark, and acts on it",
          who, id, state);
    case request: break;
  }
  return fmt::format("{}, as coordinator, moves {} to {}", who, id, state);
}

std::string Narrator::tell_event(NodeId producer, const TransactionEnded& ended) const {
  const std::string who = printable(layout().name_of(producer));
  if (ended.error == Error::producer_closed) {
    return who + (ended.outcome == TransactionEnded::Outcome::in_doubt
                      ? " ends with no answer to its commit"
                      : " ends with its transaction open");
  }
  switch (ended.outcome) {
    case TransactionEnded::Outcome::committed:
      return who + " is told that its transaction is committed";
    case TransactionEnded::Outcome::in_doubt:
      return fmt::format("{} cannot tell whether its transaction is committed: {}", who,
                         tell_error(ended.error));
    case TransactionEnded::Outcome::aborted: break;
  }
  if (ended.error == Error::none) return who + " aborts its transaction";
  return fmt::format("{} gives up its transaction after {}", who, tell_error(ended.error));
}

std::string Narrator::tell_event(NodeId broker, const LogCleaned& cleaned) const {
  std::vector<std::string> expired;
  if (cleaned.tombstones > 0) expired.push_back(counted(cleaned.tombstones, "tombstone"));
  if (cleaned.markers > 0) expired.push_back(counted(cleaned.markers, "marker"));
  return fmt::format(
      "{} compacts {} up to offset {}, removing {}{}", layout().name_of(broker),
      layout().name_of(cleaned.partition), cleaned.up_to.value, counted(cleaned.removed, "record"),
      expired.empty() ? "" : fmt::format(" ({} past delete.retention.ms)", enumerated(expired)));
}

std::string Narrator::tell_marker(NodeId broker, const BatchAppended& appended) const {
  const Batch& marker = appended.batch;
  return fmt::format(
      "{} appends {} marker to {} at offset {}, in producer epoch {}", layout().name_of(broker),
      marker.kind == Batch::Kind::commit_marker ? "a commit" : "an abort",
      layout().name_of(appended.partition), marker.base_offset.value, raw(marker.producer_epoch));
}

std::string Narrator::tell_contents(const audit::Finding& finding) const {
  const std::string partition = layout().name_of(*finding.partition);
  const std::string where =
      finding.broker ? fmt::format("{} on {}", partition, broker_name(*finding.broker)) : partition;
  const std::string records = counted(finding.count, "record");
  if (finding.processor) {
    return fmt::format(
        "Group {} processes in transactions, yet {} has {} output for {} of its input.",
        printable(layout().name_of(*finding.group)), partition,
        finding.kind == FindingKind::duplicate ? "more than one" : "no", records);
  }
  if (finding.kind == FindingKind::torn_transaction)
    return fmt::format("A read_committed reader of {} misses {} whose transaction was committed.",
                       where, records);
  if (finding.kind == FindingKind::aborted_read)
    return fmt::format("A read_committed reader of {} gets {} whose transaction was aborted.",
                       where, records);
  if (finding.kind == FindingKind::resurrected_key)
    return fmt::format("{} serves a value for {} that a tombstone had deleted.", where,
                       counted(finding.count, "key"));
  return fmt::format(
      "A transaction of {} stays open in {}, and holds back every read_committed reader.", records,
      where);
}

}  // namespace highwater::report
