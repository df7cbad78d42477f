#include "audit/story.hpp"

#include <algorithm>

namespace highwater::audit {
namespace {

// A story about an invariant tells this many of the moments that led up to it.
constexpr std::size_t most_moments_before_a_breach = 14;

bool includes(const Records& records, const Records& record) {
  return records.producer == record.producer && records.first <= record.first &&
         record.first < records.end();
}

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

// Faults and their ends, as far as they touch the cast.
bool is_background(const Observation& observation, const std::vector<NodeId>& cast) {
  return std::visit(Overloaded{
                        [&](const StepPlayed& step) {
                          return overlaps(step.nodes, cast) || overlaps(step.peers, cast);
                        },
                        [&](const ProcessEnded& ended) {
                          return contains(cast, observation.node) &&
                                 ended.reason > ExitReason::power_cut;
                        },
                        [](const ControllerActivated&) { return true; },
                        [](const SettlingBegan&) { return true; },
                        [](const auto&) { return false; },
                    },
                    observation.fact);
}

template <class Observed>
const Observed* fact_in(const Moment& moment) {
  const auto* fact = std::get_if<Fact>(&moment.what);
  return fact != nullptr ? std::get_if<Observed>(fact) : nullptr;
}

bool restores_full_isr(const Moment& moment) {
  const auto* changed = std::get_if<PartitionChanged>(&moment.what);
  return changed != nullptr &&
         changed->record.state->isr.size() == changed->before->replicas.size();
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

}  // namespace

Storyteller::Storyteller(const Charter& charter, const std::vector<Finding>& findings)
    : metadata_(*charter.metadata), brokers_(charter.brokers) {
  for (const Finding& finding : findings) {
    Thread thread{.finding = finding, .cast = charter.voters};
    if (finding.record) thread.cast.push_back(finding.record->producer);
    if (finding.partition) {
      for (const BrokerId replica : metadata_.find(*finding.partition)->replicas) {
        thread.cast.push_back(brokers_.at(replica));
      }
      threads_of_.emplace(*finding.partition, threads_.size());
    }
    threads_.push_back(std::move(thread));
  }
}

void Storyteller::observe(const Observation& observation, const Evidence& evidence) {
  if (const auto* committed = std::get_if<MetadataCommitted>(&observation.fact)) {
    follow_metadata(observation, committed->entry);
  } else if (const std::optional<PartitionId> partition = partition_in(observation.fact)) {
    const auto [first, last] = threads_of_.equal_range(*partition);
    for (auto entry = first; entry != last; ++entry) {
      follow_record(threads_[entry->second], observation, evidence);
    }
  } else if (observation.at > time_zero || std::holds_alternative<StepPlayed>(observation.fact)) {
    if (std::holds_alternative<MessageSent>(observation.fact)) return;  // by far the commonest
    for (Thread& thread : threads_) {
      if (is_background(observation, thread.cast)) {
        thread.moments.push_back({observation.at, observation.node, observation.fact});
      }
    }
  }
}

void Storyteller::follow_metadata(const Observation& observation, const MetadataEntry& entry) {
  if (!entry.records) return;
  for (const MetadataRecord& record : *entry.records) {
    if (const auto* changed = std::get_if<PartitionRecord>(&record)) {
      const PartitionChanged change{metadata_.partitions[raw(changed->partition)], *changed};
      const auto [first, last] = threads_of_.equal_range(changed->partition);
      for (auto each = first; each != last; ++each) {
        threads_[each->second].moments.push_back({observation.at, observation.node, change});
      }
    } else if (const auto* registered = std::get_if<RegisterBrokerRecord>(&record)) {
      const NodeId node = brokers_.at(registered->registration.id);
      const BrokerRegistration* known = metadata_.find(registered->registration.id);
      if (known->epoch == registered->registration.epoch) continue;  // a retry
      for (Thread& thread : threads_) {
        if (contains(thread.cast, node))
          thread.moments.push_back({observation.at, node, *registered});
      }
    }
    metadata_.apply(record);
  }
}

void Storyteller::follow_record(Thread& thread, const Observation& observation,
                                const Evidence& evidence) {
  const NodeId node = observation.node;
  const std::optional<Records>& record = thread.finding.record;
  const auto concerns = [&](const Records& records) {
    return record && includes(records, *record);
  };
  bool shows_copies = false;
  const bool told = std::visit(
      Overloaded{
          [&](const BatchAppended& appended) {
            const Batch& batch = appended.batch;
            if (!concerns(batch.records)) return false;
            thread.copies[node] = batch.base_offset + (record->first - batch.records.first);
            return appended.leads || thread.committed;  // earlier copies are summed up instead
          },
          [&](const HighWatermarkMoved& moved) {
            const auto copy = thread.copies.find(node);
            const bool passes =
                moved.leads && copy != thread.copies.end() && copy->second < moved.high_watermark;
            shows_copies = passes && !std::exchange(thread.committed, true);
            return shows_copies;
          },
          [&](const RecordsAcked& acked) {
            shows_copies = concerns(acked.records) && !thread.committed;
            return concerns(acked.records);
          },
          [&](const RecordsFailed& failed) { return concerns(failed.records); },
          [&](const RecordsConsumed& consumed) { return concerns(consumed.records); },
          [&](const LogCut& cut) {
            const bool removes = std::ranges::any_of(*cut.removed, concerns, &Batch::records);
            if (removes) thread.copies.erase(node);
            return removes || !record;
          },
          [](const auto&) { return false; },
      },
      observation.fact);
  if (!told) return;
  thread.moments.push_back({observation.at, node, observation.fact});
  if (shows_copies) thread.moments.push_back({observation.at, node, copies_of(thread, evidence)});
  if (!thread.first_seen) thread.first_seen = observation.at;
  thread.last_seen = observation.at;
}

Copies Storyteller::copies_of(const Thread& thread, const Evidence& evidence) const {
  const PartitionId partition = *thread.finding.partition;
  Copies held;
  for (const BrokerId broker : metadata_.find(partition)->replicas) {
    const auto copy = thread.copies.find(brokers_.at(broker));
    if (copy == thread.copies.end()) continue;
    held.copies.push_back({broker, evidence.is_on_disk(copy->first, partition, copy->second)});
  }
  return held;
}

Story Storyteller::edit(const Thread& thread) {
  const Finding& finding = thread.finding;
  const Instant end = finding.record && thread.first_seen ? thread.last_seen : finding.at;
  Story story = thread.moments;
  std::erase_if(story, [end](const Moment& moment) { return moment.at > end; });
  drop_prehistory(story, finding.record ? thread.first_seen.value_or(end) : end - 1us);
  if (!finding.record && story.size() > most_moments_before_a_breach) {
    story.erase(story.begin(), story.end() - most_moments_before_a_breach);
  }
  story.push_back({.at = end, .what = Detected{}});
  return story;
}

std::vector<Story> Storyteller::stories() const {
  std::vector<Story> stories;
  stories.reserve(threads_.size());
  for (const Thread& thread : threads_) stories.push_back(edit(thread));
  return stories;
}

}  // namespace highwater::audit
