#include "audit/story.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace highwater::audit {
namespace {

// A story about an invariant tells this many of the faults that led up to it, and of other moments.
constexpr std::size_t most_moments_before_a_breach = 12;
constexpr std::size_t most_moments_of_a_record = 100;

std::optional<PartitionId> partition_in(const Fact& fact) {
  return std::visit(
      [](const auto& each) -> std::optional<PartitionId> {
        if constexpr (requires { each.partition; }) {
          return each.partition;
        } else {
          return std::nullopt;
        }
      },
      fact);
}

bool overlaps(const std::vector<NodeId>& nodes, const std::vector<NodeId>& cast) {
  return std::ranges::find_first_of(nodes, cast) != nodes.end();
}

bool restores_full_isr(const Moment& moment) {
  const auto* changed = std::get_if<PartitionChanged>(&moment.what);
  return changed != nullptr && !changed->before->replicas.empty() &&
         changed->before->replicas == changed->record.state->replicas &&
         !changed->record.state->is_reassigning() &&
         changed->record.state->isr.size() == changed->before->replicas.size();
}

BrokerList replicas_ever(PartitionId id, const MetadataImage& first, const Story& history) {
  BrokerList replicas = first.find(id) != nullptr ? first.find(id)->replicas : BrokerList{};
  for (const Moment& moment : history) {
    const auto* changed = std::get_if<PartitionChanged>(&moment.what);
    if (changed == nullptr || changed->record.partition != id) continue;
    for (const BrokerId replica : changed->record.state->replicas) {
      if (!contains(replicas, replica)) replicas.push_back(replica);
    }
  }
  return replicas;
}

// What happened before the ISR was last full is over and done with, except for faults still held.
void drop_prehistory(Story& story, Instant begin) {
  const auto healthy = std::find_if(story.rbegin(), story.rend(), [&](const Moment& moment) {
    return moment.at <= begin && restores_full_isr(moment);
  });
  if (healthy == story.rend()) return;
  const Story past(story.begin(), std::prev(healthy.base()));
  story.erase(story.begin(), healthy.base());
  Story held;
  for (const Moment& moment : past) {
    const auto* step = fact_in<StepPlayed>(moment);
    if (step == nullptr) continue;
    std::erase_if(held, [&](const Moment& earlier) {
      return overlaps(fact_in<StepPlayed>(earlier)->nodes, step->nodes);
    });
    if (step->holds) held.push_back(moment);
  }
  story.insert(story.begin(), held.begin(), held.end());
}

// A process that its supervisor starts again and again ends the same way each time.
void drop_repeated_exits(Story& story) {
  std::set<std::pair<NodeId, ExitReason>> told;
  std::erase_if(story, [&](const Moment& moment) {
    const auto* ended = fact_in<ProcessEnded>(moment);
    return ended != nullptr && !told.emplace(moment.node, ended->reason).second;
  });
}

bool is_cause(const Moment& moment) {
  const auto* cut = fact_in<LogCut>(moment);
  const auto* step = fact_in<StepPlayed>(moment);
  return (step != nullptr && !step->released) || (cut != nullptr && !cut->leader) ||
         fact_in<IsrAdditionForgotten>(moment) != nullptr;
}

// The oldest moments go first. The faults, and what they destroyed, go only to make room for others
// of their kind.
void shorten(Story& story) {
  drop_repeated_exits(story);
  std::size_t causes = 0;
  std::size_t others = 0;
  Story latest_first;
  for (const Moment& moment : story | std::views::reverse) {
    if (++(is_cause(moment) ? causes : others) <= most_moments_before_a_breach)
      latest_first.push_back(moment);
  }
  story.assign(latest_first.rbegin(), latest_first.rend());
}

bool turns_on_markers(const Finding& finding) {
  return is_of_contents(finding) || finding.kind == FindingKind::aborted_copy;
}

// Such a finding is made at the end, and settled by the time of the record's last moment.
Story of_contents(const Story& own, const Story& asides, Story background, Instant end) {
  Story told;
  std::ranges::merge(asides, own, std::back_inserter(told), {}, &Moment::at, &Moment::at);
  if (!told.empty())
    std::erase_if(background, [&](const Moment& moment) { return moment.at > told.back().at; });
  shorten(background);
  Story story;
  std::ranges::merge(background, told, std::back_inserter(story), {}, &Moment::at, &Moment::at);
  story.push_back({.at = end, .what = Detected{}});
  return story;
}

}  // namespace

Storyteller::Storyteller(const AuditSetup& audit_setup, const std::vector<Finding>& findings,
                         const Story& history)
    : brokers_(audit_setup.cluster.brokers) {
  for (const Finding& finding : findings) {
    Thread thread{.finding = finding, .cast = audit_setup.cluster.voters};
    if (finding.record) thread.cast.push_back(finding.record->producer);
    for (const auto& [node, member] : audit_setup.members) {
      if (member.group == finding.group) thread.cast.push_back(node);
    }
    if (finding.partition) {
      thread.replicas = replicas_ever(*finding.partition, *audit_setup.cluster.metadata, history);
      for (const BrokerId replica : thread.replicas) thread.cast.push_back(brokers_.at(replica));
      threads_of_.emplace(*finding.partition, threads_.size());
    }
    if (finding.mirror) thread.cast.push_back(*finding.mirror);
    if (turns_on_markers(finding)) {
      threads_of_contents_.push_back(threads_.size());
    } else if (is_across_clusters(finding)) {
      threads_across_.push_back(threads_.size());
    }
    threads_.push_back(std::move(thread));
  }
}

void Storyteller::observe(const Observation& observation, const StoredFiles& stored_files) {
  for (const std::size_t index : threads_across_) follow_across(threads_[index], observation);
  for (const std::size_t index : threads_of_contents_)
    follow_transaction(threads_[index], observation);
  const std::optional<PartitionId> partition = partition_in(observation.fact);
  if (!partition) return;
  const auto [first, last] = threads_of_.equal_range(*partition);
  for (auto entry = first; entry != last; ++entry) {
    Thread& thread = threads_[entry->second];
    if (std::holds_alternative<IsrAdditionForgotten>(observation.fact)) {
      thread.asides.push_back({observation.at, observation.node, observation.fact});
    } else if (thread.finding.record) {
      follow_record(thread, observation, stored_files);
    }
  }
}

// What took a mirror or a group past the record. Of a group's translations, the last counts.
void Storyteller::follow_across(Thread& thread, const Observation& observation) {
  const Finding& finding = thread.finding;
  if (observation.at > finding.at) return;
  const auto last_translation = [&] {
    return thread.asides.empty() ? nullptr : fact_in<GroupOffsetSynced>(thread.asides.front());
  };
  if (const auto* synced = std::get_if<GroupOffsetSynced>(&observation.fact)) {
    if (synced->group == finding.group && synced->source == finding.partition)
      thread.asides = {{observation.at, observation.node, observation.fact}};
  } else if (const auto* moved = std::get_if<PositionMoved>(&observation.fact)) {
    const bool is_mirrors = observation.node == finding.mirror &&
                            moved->partition == finding.partition && !thread.moments.empty();
    const bool is_groups =
        last_translation() != nullptr && last_translation()->partition == moved->partition;
    if (is_mirrors || is_groups)
      thread.asides.push_back({observation.at, observation.node, observation.fact});
  }
}

// The markers on either side of the record, what its coordinator and its producer made of it, and
// the passes in which the cleaner let something go.
void Storyteller::follow_transaction(Thread& thread, const Observation& observation) {
  const Finding& finding = thread.finding;
  const Moment moment{observation.at, observation.node, observation.fact};
  const auto on_append = [&](const BatchAppended& appended) {
    const Batch& batch = appended.batch;
    if (!appended.leads || appended.partition != finding.partition) return false;
    if (batch.is_marker() && !thread.transaction)
      thread.last_markers.insert_or_assign(batch.producer_id, moment);
    if (batch.kind == Batch::Kind::transactional && !thread.transaction &&
        batch.records.includes(*finding.record)) {
      thread.transaction = batch.producer_id;
      if (const auto before = thread.last_markers.extract(batch.producer_id))
        thread.asides.insert(
            std::ranges::upper_bound(thread.asides, before.mapped().at, {}, &Moment::at),
            before.mapped());
    }
    return batch.is_marker() && batch.producer_id == thread.transaction &&
           !std::exchange(thread.is_marked, true);
  };
  const auto concerns = [&](const TransactionEnded::Part& part) {
    return part.partition == finding.partition && part.records.includes(*finding.record);
  };
  const bool is_told = std::visit(
      Overloaded{
          on_append,
          [&](const TransactionChanged& changed) {
            return changed.cause == TransactionChanged::Cause::request && !thread.is_marked &&
                   observation.site == finding.site && changed.producer.id == thread.transaction &&
                   changed.state != TransactionState::ongoing;
          },
          [&](const TransactionEnded& ended) { return std::ranges::any_of(ended.parts, concerns); },
          [&](const LogCleaned& cleaned) {
            return cleaned.partition == finding.partition &&
                   cleaned.tombstones + cleaned.markers > 0 && !thread.moments.empty() &&
                   std::ranges::none_of(thread.asides, [&](const Moment& each) {
                     return each.node == moment.node && fact_in<LogCleaned>(each) != nullptr;
                   });
          },
          [](const auto&) { return false; },
      },
      observation.fact);
  if (is_told && thread.asides.size() < most_moments_before_a_breach)
    thread.asides.push_back(moment);
}

void Storyteller::follow_record(Thread& thread, const Observation& observation,
                                const StoredFiles& stored_files) {
  const NodeId node = observation.node;
  const Records& record = *thread.finding.record;
  const auto concerns = [&](const Records& records) { return records.includes(record); };
  bool shows_copies = false;
  const bool told = std::visit(
      Overloaded{
          [&](const BatchAppended& appended) {
            const Batch& batch = appended.batch;
            if (!concerns(batch.records)) return false;
            thread.copies[node] = batch.base_offset + (record.first - batch.records.first);
            return appended.leads || thread.copies_told;  // earlier copies are summed up instead
          },
          [&](const HighWatermarkMoved& moved) {
            const auto copy = thread.copies.find(node);
            const bool passes =
                moved.leads && copy != thread.copies.end() && copy->second < moved.high_watermark;
            shows_copies =
                passes && !std::exchange(thread.committed, true) && !is_of_contents(thread.finding);
            return shows_copies;
          },
          [&](const RecordsAcked& acked) {
            if (thread.transaction) return false;
            shows_copies = concerns(acked.records) && acked.base_offset && !thread.committed;
            return concerns(acked.records);
          },
          [&](const RecordsFailed& failed) {
            return concerns(failed.records) && failed.error != Error::transaction_aborted &&
                   !thread.transaction;
          },
          [&](const RecordsProcessed& processed) { return concerns(processed.records); },
          [&](const RecordsConsumed& consumed) { return concerns(consumed.records); },
          [&](const RecordsMirrored& mirrored) { return concerns(mirrored.records); },
          [&](const LogStartMoved& moved) {
            const auto copy = thread.copies.find(node);
            const bool expires = thread.finding.kind == FindingKind::mirror_gap &&
                                 copy != thread.copies.end() && copy->second < moved.log_start;
            if (expires) thread.copies.erase(copy);
            return expires;
          },
          [&](const LogCut& cut) {
            const bool removes = std::ranges::any_of(*cut.removed, concerns, &Batch::records);
            if (removes) thread.copies.erase(node);
            return removes;
          },
          [](const auto&) { return false; },
      },
      observation.fact);
  if (!told || (is_across_clusters(thread.finding) && observation.at > thread.finding.at)) return;
  thread.copies_told |= shows_copies;
  // A record that is truncated and fetched in a loop has no end of them. The last tells how it
  // ends.
  if (thread.moments.size() >= most_moments_of_a_record) thread.moments.pop_back();
  thread.moments.push_back({observation.at, node, observation.fact});
  if (shows_copies)
    thread.moments.push_back({observation.at, node, copies_of(thread, stored_files)});
}

Copies Storyteller::copies_of(const Thread& thread, const StoredFiles& stored_files) const {
  const PartitionId partition = *thread.finding.partition;
  Copies held;
  for (const BrokerId broker : thread.replicas) {
    const auto copy = thread.copies.find(brokers_.at(broker));
    if (copy == thread.copies.end()) continue;
    held.copies.push_back({broker, stored_files.is_on_disk(copy->first, partition, copy->second)});
  }
  return held;
}

bool Storyteller::bears_on(const Thread& thread, const Moment& moment) const {
  const Finding& finding = thread.finding;
  const auto in_cast = [&](BrokerId broker) { return contains(thread.cast, brokers_.at(broker)); };
  const auto fact_bears = Overloaded{
      [&](const StepPlayed& step) {
        return overlaps(step.nodes, thread.cast) || overlaps(step.peers, thread.cast) ||
               step.alters_cluster || is_across_clusters(finding) || is_of_contents(finding);
      },
      [&](const ProcessEnded& ended) {
        return contains(thread.cast, moment.node) && is_own_failure(ended.reason);
      },
      [&](const LogCut& cut) { return !finding.record && cut.partition == finding.partition; },
      [&](const GroupEvent& event) { return event.group == finding.group; },
      [&](const QuorumRoleChanged& changed) {
        return finding.kind == FindingKind::stall && changed.role != QuorumRole::leader;
      },
      [&](const DirectoryFailed& failed) { return contains(failed.partitions, finding.partition); },
      [&](const OneOf<ServerChanged, VersionRefused, RaftThreadDied> auto&) {
        return contains(thread.cast, moment.node);
      },
      [&](const TransactionChanged&) { return is_of_contents(finding); },
      [&](const MirrorEvent&) { return is_across_clusters(finding); },
      [](const ControllerActivated&) { return true; },
      [](const SettlingBegan&) { return true; },
      [](const auto&) { return false; },
  };
  return std::visit(Overloaded{
                        [&](const Fact& fact) { return std::visit(fact_bears, fact); },
                        [&](const PartitionChanged& change) {
                          return change.record.partition == finding.partition;
                        },
                        [&](const GenerationBegan& began) { return began.group == finding.group; },
                        [&](const RegisterBrokerRecord& record) {
                          return !record.after_clean_shutdown && in_cast(record.registration.id);
                        },
                        [&](const BrokerChangeRecord& record) {
                          return record.change == BrokerChangeRecord::Change::fenced_by_timeout &&
                                 in_cast(record.broker);
                        },
                        [](const auto&) { return false; },
                    },
                    moment.what);
}

Story Storyteller::edit(const Thread& thread, const Story& history) const {
  const Story& own = thread.moments;
  const Finding& finding = thread.finding;
  // A record that is lost while its copies remain has no last moment that would show why.
  const bool ends_with_record = !own.empty() && !is_across_clusters(finding) &&
                                !is_of_contents(finding) &&
                                (thread.copies.empty() || !is_loss(finding));
  const Instant end = ends_with_record ? own.back().at : finding.at;
  Story bearing;
  std::ranges::copy_if(history, std::back_inserter(bearing),
                       [&](const Moment& moment) { return bears_on(thread, moment); });
  Story background;
  std::ranges::merge(bearing, thread.asides, std::back_inserter(background), {}, &Moment::at,
                     &Moment::at);
  std::erase_if(background, [&](const Moment& moment) { return moment.at > end; });
  if (turns_on_markers(finding)) return of_contents(thread.moments, thread.asides, bearing, end);
  // An ISR that has only just become full may be what broke the invariant.
  // And what a permit rests on may lie before it.
  if (!is_across_clusters(finding) &&
      (own.empty() ? !finding.permitted_by : finding.permitted_by != Permit::controller_storage))
    drop_prehistory(background, own.empty() ? end - 1s : own.front().at);
  drop_repeated_exits(background);
  if (finding.kind == FindingKind::stall) {
    // What began it is at the start. The rest is the same thing over and over.
    background.resize(std::min(background.size(), most_moments_before_a_breach));
  } else if (!ends_with_record) {
    shorten(background);
  }
  Story story;
  std::ranges::merge(background, own, std::back_inserter(story), {}, &Moment::at, &Moment::at);
  story.push_back({.at = end, .what = Detected{}});
  return story;
}

std::vector<Story> Storyteller::stories(const Story& history) const {
  std::vector<Story> stories;
  stories.reserve(threads_.size());
  for (const Thread& thread : threads_) stories.push_back(edit(thread, history));
  return stories;
}

}  // namespace highwater::audit
