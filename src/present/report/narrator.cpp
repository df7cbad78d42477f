#include "present/report/narrator.hpp"

#include <fmt/format.h>

#include <array>

#include "present/report/phrases.hpp"

namespace highwater::report {
namespace {

std::string tell_exit(const std::string& who, const ProcessEnded& ended) {
  switch (ended.reason) {
    case ExitReason::stopped:
      return who + (ended.marker ? " has shut down cleanly" : " has exited");
    case ExitReason::killed: return who + " is killed";
    case ExitReason::power_cut: break;
    case ExitReason::disk_failure: return who + " halts: its log directory has failed";
    case ExitReason::registration_timeout:
      return who + " exits: it could not register within initial.broker.registration.timeout.ms";
    case ExitReason::metadata_fault:
      return who + " halts: its metadata log contradicts the quorum's";
    case ExitReason::client_error: return who + " exits with that exception";
    case ExitReason::zookeeper_unreachable:
      return who + " exits: it could not reach ZooKeeper within zookeeper.connection.timeout.ms";
    case ExitReason::already_registered:
      return who +
             " exits with NodeExists: the ZooKeeper session of its last process has yet to expire";
    case ExitReason::ahead_of_leader:
      return who + " halts rather than truncate: its log is ahead of its leader's";
    case ExitReason::displaced: return who + " exits: another process has registered under its id";
    case ExitReason::disk_full: return who + " halts: no space is left in its log directory";
    case ExitReason::unsupported_features:
      return who +
             " exits: its release does not support the cluster's metadata.version or features";
    case ExitReason::fenced: return who + " exits: its transactional.id has been fenced";
    case ExitReason::unknown_protocol:
      return who +
             " exits: that inter.broker.protocol.version is too new for its release, or too old "
             "for its message format";
  }
  return who + " is gone";
}

std::string tell_broker_change(const std::string& who, const BrokerChangeRecord& record,
                               Mode mode) {
  using enum BrokerChangeRecord::Change;
  if (mode == Mode::zookeeper)
    return who +
           (record.change == fenced_by_timeout
                ? " loses its ZooKeeper session: no contact within zookeeper.session.timeout.ms"
                : " closes its ZooKeeper session");
  switch (record.change) {
    case fenced_by_timeout:
      return who + " is fenced: no heartbeat within broker.session.timeout.ms";
    case fenced_on_request: return who + " is fenced at its own request, to shut down";
    case unfenced: return who + " is unfenced";
    case unregistered: return who + " is unregistered";
    case controlled_shutdown: break;
  }
  return who + " enters controlled shutdown";
}

std::string tell_registration(const std::string& who, const RegisterBrokerRecord& record,
                              Mode mode) {
  if (mode == Mode::zookeeper) return who + " registers in ZooKeeper";
  if (record.is_first) return who + " registers";
  return fmt::format("{} registers again, after {} shutdown", who,
                     record.after_clean_shutdown ? "a clean" : "an unclean");
}

std::string tell_quorum_role(const std::string& who, const QuorumRoleChanged& changed, Mode mode) {
  if (mode == Mode::kraft) return who + " resigns as leader of the quorum";
  return who + (changed.role == QuorumRole::leader
                    ? " becomes the leader of the ZooKeeper ensemble"
                    : " has lost its majority, and stops serving ZooKeeper's clients");
}

std::string tell_copies(const audit::Copies& held) {
  std::vector<std::string> cached;
  std::vector<std::string> synced;
  for (const auto& [broker, on_disk] : held.copies)
    (on_disk ? synced : cached).push_back(broker_name(broker));
  if (held.copies.empty()) return "no broker has it yet";
  if (synced.empty())
    return fmt::format("it is in the page cache of {}, and on no disk", enumerated(cached));
  if (cached.empty()) return "it is on disk on " + enumerated(synced);
  return fmt::format("it is on disk on {}, and in the page cache of {}", enumerated(synced),
                     enumerated(cached));
}

std::int64_t count_records(const std::vector<Batch>& batches) {
  std::int64_t count = 0;
  for (const Batch& batch : batches) count += batch.records.count;
  return count;
}

}  // namespace

std::string_view name_of(ExitReason reason) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"stopped", "killed", "power-cut", "disk-failure", "registration-timeout", "metadata-fault",
       "client-error", "zookeeper-unreachable", "already-registered", "ahead-of-leader",
       "displaced", "disk-full", "unsupported-features", "unknown-protocol", "fenced"});
  return names.at(raw(reason));
}

std::string_view name_of(LogCut::Cause cause) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"divergence", "unconfirmed", "out-of-range", "power-cut", "wipe", "removed", "deleted"});
  return names.at(raw(cause));
}

std::string_view tell_error(Error error) {
  if (error == Error::delivery_timeout) return "TimeoutException (delivery.timeout.ms)";
  if (error == Error::commit_failed) return "CommitFailedException";
  if (error == Error::max_block_timeout) return "TimeoutException (max.block.ms)";
  if (error == Error::transaction_aborted) return "TransactionAbortedException";
  return name_of(error);
}

std::string_view tell_excuse(audit::Excuse excuse) {
  if (!excuse) return "Nothing permits this.";
  switch (*excuse) {
    case Permit::acks_0:
      return "acks=0 permits this: a record counts as sent once it is in the socket.";
    case Permit::acks_1:
      return "acks=1 permits this: the leader answers without waiting for its followers.";
    case Permit::unclean_election: return "The unclean election permits this.";
    case Permit::fault_budget:
      return "The faults exceed the budget: data was destroyed, and as many replicas as "
             "min.insync.replicas had stopped uncleanly and not yet caught up.";
    case Permit::asynchronous_mirroring:
      return "Mirroring permits this: a producer is answered before any other cluster has its "
             "record.";
    case Permit::undrained_removal:
      return "Removing a broker that still held a replica permits this: Kafka moves no replica by "
             "itself.";
    case Permit::read_uncommitted:
      return "The mirror's isolation.level permits this: set "
             "consumer.isolation.level=read_committed.";
    case Permit::controller_storage: break;
  }
  return "The loss of a controller's metadata log, or of a ZooKeeper server's, permits this.";
}

std::string Narrator::tell(const cluster::Happening& happening) const {
  std::string text = tell(happening.moment);
  if (happening.count == 1) return text;
  if (clock_text(happening.until) == clock_text(happening.moment.at)) {
    return fmt::format("{} ({} times)", text, number_text(happening.count));
  }
  return fmt::format("{} ({} times, until {})", text, number_text(happening.count),
                     clock_text(happening.until));
}

std::string Narrator::tell(const audit::Moment& moment) const {
  return std::visit(
      Overloaded{
          [&](const Fact& fact) { return tell_fact(moment.at, moment.node, fact); },
          [&](const audit::PartitionChanged& change) {
            return layout().name_of(change.record.partition) + ": " + tell_change(change);
          },
          [&](const audit::GenerationBegan& began) { return tell_generation(began); },
          [](audit::OffsetStored) -> std::string { HW_UNREACHABLE(); },
          [&](const RegisterBrokerRecord& record) {
            return tell_registration(broker_beside(moment.node, record.registration.id), record,
                                     mode_of(moment.node));
          },
          [&](const BrokerChangeRecord& record) {
            return tell_broker_change(broker_beside(moment.node, record.broker), record,
                                      mode_of(moment.node));
          },
          [](const audit::Copies& copies) { return tell_copies(copies); },
          [](audit::Detected) -> std::string { HW_UNREACHABLE(); },
      },
      moment.what);
}

std::string Narrator::tell_fact(Instant at, NodeId node, const Fact& fact) const {
  const std::string who = printable(layout().name_of(node));
  return std::visit(
      Overloaded{
          [&](const IsrAdditionForgotten& forgotten) {
            return fmt::format(
                "{} gets the metadata of its previous ISR change late, and forgets that it has "
                "asked to add {}  (a bug in Kafka)",
                who, broker_name(forgotten.follower));
          },
          [&](const StepPlayed& played) { return tell_step(*result_, played, at); },
          [&](SettlingBegan) {
            return fmt::format("time is up: every fault is undone, and the {}",
                               layout().sites().size() > 1 ? "clusters settle" : "cluster settles");
          },
          [&](const ProcessStarted&) { return who + " is restarted by its supervisor"; },
          [&](const ProcessEnded& ended) { return tell_exit(who, ended); },
          [&](const LogCut& cut) { return tell_cut(node, cut); },
          [&](const QuorumRoleChanged& changed) {
            return tell_quorum_role(who, changed, mode_of(node));
          },
          [&](const ControllerActivated& active) {
            return fmt::format("{} becomes the active controller, in {} epoch {}", who,
                               mode_of(node) == Mode::kraft ? "quorum" : "controller",
                               raw(active.epoch));
          },
          [&](const ClientSawError& seen) {
            return fmt::format("{} sees {}", who, tell_error(seen.error));
          },
          [&](const ProducerEpochBumped& bump) {
            if (bump.drops_id) return who + " gives up its producer id, and asks for a new one";
            return who + " bumps its producer epoch, and numbers its batches afresh";
          },
          [&](const PositionMoved& moved) { return tell_move(node, moved); },
          [&](const GroupEvent& event) { return tell_event(node, event); },
          [&](const OneOf<ServerChanged, DirectoryFailed, RaftThreadDied, ClientThrottled,
                          VersionRefused, OffsetsChanged, TransactionChanged, TransactionEnded,
                          LogCleaned> auto& event) { return tell_event(node, event); },
          [&](const MirrorEvent& event) { return tell_event(node, event); },
          [&](const GroupOffsetSynced& synced) { return tell_sync(node, synced); },
          [&](const AdminFinished& answer) { return tell_answer(*result_, answer); },
          [](const auto&) -> std::string { HW_UNREACHABLE(); },
      },
      fact);
}

std::string Narrator::tell_cut(NodeId node, const LogCut& cut) const {
  const std::string& who = layout().name_of(node);
  const std::string partition = layout().name_of(cut.partition);
  const std::int64_t count = count_records(*cut.removed);
  if (cut.cause == LogCut::Cause::wipe) {
    return fmt::format("{} loses all {} of {} with its disk", who, counted(count, "record"),
                       partition);
  }
  if (cut.cause == LogCut::Cause::removed)
    return fmt::format("{} is no replica of {} any more, and deletes its log", who, partition);
  if (cut.cause == LogCut::Cause::deleted)
    return fmt::format("{} deletes its log of {}, whose topic is gone", who, partition);
  if (cut.cause == LogCut::Cause::power_cut) {
    return fmt::format("{} loses {} of {} with its page cache; its log now ends at {}", who,
                       counted(count, "record"), partition, cut.to.value);
  }
  if (cut.cause == LogCut::Cause::unconfirmed) {
    return fmt::format("{} truncates {} to its own high watermark, {}, dropping {}", who, partition,
                       cut.to.value, counted(count, "record"));
  }
  const std::string leader = cut.leader ? broker_name(*cut.leader) : "the leader";
  if (cut.removed->empty() || cut.to > cut.removed->front().base_offset) {
    return fmt::format("{} restarts {} at offset {}, since the log of {} no longer meets its own",
                       who, partition, cut.to.value, leader);
  }
  const std::int64_t committed = std::clamp<std::int64_t>(cut.high_watermark - cut.to, 0, count);
  return fmt::format(
      "{} truncates {} to offset {} to match {}, dropping {}{}", who, partition, cut.to.value,
      leader, counted(count, "record"),
      committed > 0 ? fmt::format(" ({} below its high watermark)", number_text(committed)) : "");
}

std::string Narrator::tell(const audit::Moment& moment, const audit::Finding& finding) const {
  if (std::holds_alternative<audit::Detected>(moment.what)) {
    return fmt::format("{} {}", tell(finding), tell_excuse(finding.permitted_by));
  }
  return finding.record && std::holds_alternative<Fact>(moment.what)
             ? tell_of_record(moment, finding)
             : tell(moment);
}

std::string Narrator::tell_of_record(const audit::Moment& moment,
                                     const audit::Finding& finding) const {
  const Records& record = *finding.record;
  const std::string who = printable(layout().name_of(moment.node));
  return std::visit(
      Overloaded{
          [&](const BatchAppended& appended) {
            if (appended.batch.is_marker()) return tell_marker(moment.node, appended);
            if (!appended.leads) return who + " fetches a copy of it";
            const Batch& batch = appended.batch;
            if (record.producer == moment.node && !finding.group) {
              return fmt::format(
                  "{}, as coordinator, appends the state of a transaction at offset {}", who,
                  batch.base_offset.value);
            }
            if (record.producer == moment.node) {
              return fmt::format("{}, as coordinator, appends a record of group {} at offset {}",
                                 who, printable(layout().name_of(*finding.group)),
                                 batch.base_offset.value);
            }
            return fmt::format("{}, leading in epoch {}, appends a record from {} at offset {}",
                               who, raw(batch.leader_epoch),
                               printable(layout().name_of(record.producer)),
                               batch.base_offset.value + record.first - batch.records.first);
          },
          [&](const HighWatermarkMoved&) {
            return "the high watermark of " + who + " passes it: it is committed";
          },
          [&](const RecordsAcked& acked) {
            if (!acked.base_offset)
              return fmt::format("{} writes a record to its socket to {}, and counts it as sent",
                                 who, broker_name(acked.broker));
            return fmt::format("{} acknowledges it to {}", broker_name(acked.broker), who);
          },
          [&](const RecordsFailed& failed) {
            return fmt::format("{} gives it up with {}", who, tell_error(failed.error));
          },
          [&](const RecordsConsumed&) { return who + " reads it"; },
          [&](const RecordsProcessed& processed) {
            return fmt::format("{} reads offset {} of {}, and makes a record of it", who,
                               processed.base_offset.value + record.first - processed.records.first,
                               layout().name_of(processed.input));
          },
          [&](const RecordsMirrored& mirrored) {
            return fmt::format("{} reads it, and sends a copy to {}", who,
                               layout().name_of(mirrored.copied_to));
          },
          [&](const LogStartMoved& moved) {
            return fmt::format("{} deletes it on {}, whose log now starts at {}",
                               moved.by_request ? "an operator" : "retention", who,
                               moved.log_start.value);
          },
          [&](const LogCut& cut) { return tell_cut(moment.node, cut) + ". That copy is gone"; },
          [&](const auto&) { return tell(moment); },
      },
      std::get<Fact>(moment.what));
}

std::string Narrator::tell_absence(PartitionId partition) const {
  const std::string name = layout().name_of(partition);
  if (!contains(result_->forgotten, partition)) return "missing from the final log of " + name;
  return fmt::format(
      "gone with {}, which no broker serves any more, whatever files they still hold", name);
}

std::string Narrator::tell(const audit::Finding& finding) const {
  if (is_of_contents(finding)) return tell_contents(finding);
  const std::string partition = finding.partition ? layout().name_of(*finding.partition) : "";
  const std::string broker = finding.broker ? broker_name(*finding.broker) : "";
  const std::string group = finding.group ? printable(layout().name_of(*finding.group)) : "";
  const std::string& cluster = layout().name_of(finding.site);
  const std::string of_cluster = cluster.empty() ? "" : " of " + cluster;
  const std::string_view verb = finding.count == 1 ? "is" : "are";
  switch (finding.kind) {
    case FindingKind::acked_loss:
      return fmt::format("{} {} {}.", counted(finding.count, "acknowledged record"), verb,
                         tell_absence(*finding.partition));
    case FindingKind::committed_loss:
      return fmt::format("{} {} {}.", counted(finding.count, "committed record"), verb,
                         tell_absence(*finding.partition));
    case FindingKind::incomplete_replica:
      return fmt::format("{} is in the ISR or ELR of {} without all its committed records.", broker,
                         partition);
    case FindingKind::divergence:
      return fmt::format("The log of {} on {} differs from what was committed.", partition, broker);
    case FindingKind::two_leaders:
      return fmt::format("{} has had two leaders in one epoch.",
                         finding.partition ? partition : "The quorum" + of_cluster);
    case FindingKind::offset_regression:
      return fmt::format("{} tells a client a latest offset for {} that goes backwards.", broker,
                         partition);
    case FindingKind::ineligible_isr:
      return fmt::format("The controller adds {} to the ISR of {} while it is fenced or stopping.",
                         broker, partition);
    case FindingKind::duplicate:
      return fmt::format("{} of an idempotent producer {} in {} twice.",
                         counted(finding.count, "record"), verb, partition);
    case FindingKind::reordering:
      return fmt::format("{} of an idempotent producer {} out of order in {}.",
                         counted(finding.count, "record"), verb, partition);
    case FindingKind::metadata_divergence:
      return fmt::format(
          "Metadata{} that was committed has been lost, or replaced by other metadata.",
          of_cluster);
    case FindingKind::skipped_records:
      return fmt::format("Group {} commits only what it has processed, yet has skipped {} of {}.",
                         group, counted(finding.count, "record"), partition);
    case FindingKind::ownership:
      return fmt::format("In group {}, {} does not have exactly one owner.", group, partition);
    case FindingKind::mirror_gap:
    case FindingKind::translation_skip:
    case FindingKind::mirror_duplicate:
    case FindingKind::aborted_copy:
    case FindingKind::left_behind: return tell_across_clusters(finding);
    case FindingKind::torn_transaction:
    case FindingKind::aborted_read:
    case FindingKind::resurrected_key:
    case FindingKind::hanging_transaction:
    case FindingKind::stall: break;
  }
  return fmt::format("{} did not recover after every fault was undone{}.",
                     finding.partition ? partition : "A client",
                     contains(result_->without_controller, finding.site)
                         ? ", and the cluster has no active controller"
                         : "");
}

}  // namespace highwater::report
