#include "audit/episode_story.hpp"

#include <algorithm>

namespace highwater::audit {
namespace {

constexpr std::size_t most_background_moments = 10;

}  // namespace

EpisodeTeller::EpisodeTeller(const AuditSetup& audit_setup, const std::vector<Episode>& episodes)
    : names_(audit_setup.cluster.names) {
  for (const Episode& episode : episodes) {
    Thread thread{episode, {episode.consumer}};
    for (const auto& [node, member] : audit_setup.members) {
      if (member.group == episode.group) thread.readers.push_back(node);
    }
    threads_of_.emplace(episode.partition, threads_.size());
    threads_.push_back(std::move(thread));
  }
}

void EpisodeTeller::observe(const Observation& observation, const StoredFiles& stored_files) {
  const auto follow = [&](PartitionId partition) {
    const auto [first, last] = threads_of_.equal_range(partition);
    for (auto entry = first; entry != last; ++entry)
      note_reader(threads_[entry->second], observation);
  };
  std::visit(
      Overloaded{
          [&](const RecordsConsumed& consumed) { follow(consumed.partition); },
          [&](const PositionMoved& moved) { follow(moved.partition); },
          [&](const BatchAppended& appended) { note_append(observation, appended, stored_files); },
          [](const auto&) {},
      },
      observation.fact);
}

// Offsets that are sent in a transaction count from its marker on.
void EpisodeTeller::note_append(const Observation& observation, const BatchAppended& appended,
                                const StoredFiles& stored_files) {
  if (!appended.leads || names_->places[raw(appended.partition)].topic != names_->offsets_topic)
    return;
  const Batch& batch = appended.batch;
  if (batch.kind == Batch::Kind::transactional) {
    pending_.insert_or_assign(batch.producer_id, batch);
  } else if (batch.is_marker()) {
    const auto sent = pending_.extract(batch.producer_id);
    if (sent && batch.kind == Batch::Kind::commit_marker)
      note_commit(observation, stored_files.payload_of(sent.mapped()));
  } else if (batch.records.producer == observation.node) {
    note_commit(observation, stored_files.payload_of(batch));
  }
}

void EpisodeTeller::note_commit(const Observation& observation, const GroupWrite& write) {
  const auto* offsets = std::get_if<CommittedOffsets>(&write.content);
  if (offsets == nullptr) return;
  for (const auto& [partition, committed] : *offsets) {
    const auto [first, last] = threads_of_.equal_range(partition);
    for (auto entry = first; entry != last; ++entry) {
      Thread& thread = threads_[entry->second];
      if (thread.episode.group != write.group || observation.at >= thread.episode.at) continue;
      thread.commit = {observation.at, observation.node,
                       OffsetStored{write.group, committed.offset}};
    }
  }
}

void EpisodeTeller::note_reader(Thread& thread, const Observation& observation) {
  const Episode& episode = thread.episode;
  if (observation.at > episode.at || !contains(thread.readers, observation.node)) return;
  const auto* consumed = std::get_if<RecordsConsumed>(&observation.fact);
  if (consumed == nullptr) {
    thread.move = {observation.at, observation.node, observation.fact};
    return;
  }
  const Offset wanted =
      episode.kind == Episode::Kind::skipped ? episode.offset - 1 : episode.offset;
  if (thread.reading || wanted < consumed->base_offset ||
      wanted - consumed->base_offset >= consumed->records.count)
    return;
  thread.reading = {observation.at, observation.node,
                    Fact{RecordsConsumed{episode.partition, wanted}}};
}

bool EpisodeTeller::bears_on(const Thread& thread, const Moment& moment) const {
  const Episode& episode = thread.episode;
  const auto matters = [&](PartitionId id) {
    return id == episode.partition ||
           (episode.group && contains(names_->of(*names_->offsets_topic).partitions, id));
  };
  if (const auto* began = std::get_if<GenerationBegan>(&moment.what))
    return began->group == episode.group;
  if (const auto* event = fact_in<GroupEvent>(moment)) return event->group == episode.group;
  if (const auto* cut = fact_in<LogCut>(moment))
    return matters(cut->partition) && cut->cause != LogCut::Cause::removed &&
           cut->cause != LogCut::Cause::deleted;
  if (const auto* changed = fact_in<OffsetsChanged>(moment))
    return changed->group == episode.group && changed->offsets.contains(episode.partition);
  if (const auto* seen = fact_in<ClientSawError>(moment))
    return seen->error == Error::commit_failed && contains(thread.readers, moment.node);
  return fact_in<StepPlayed>(moment) != nullptr || fact_in<SettlingBegan>(moment) != nullptr;
}

std::vector<Story> EpisodeTeller::stories(const Story& history) const {
  std::vector<Story> stories;
  for (const Thread& thread : threads_) {
    Story own;
    for (const auto* moment : {&thread.commit, &thread.reading, &thread.move}) {
      if (*moment) own.push_back(**moment);
    }
    std::ranges::stable_sort(own, {}, &Moment::at);
    const Instant begin = thread.commit || thread.reading ? own.front().at : time_zero;
    Story background;
    std::ranges::copy_if(history, std::back_inserter(background), [&](const Moment& moment) {
      return begin <= moment.at && moment.at <= thread.episode.at && bears_on(thread, moment);
    });
    // What took the offsets away is told, however much came before it.
    std::size_t told = 0;
    std::erase_if(background, [&](const Moment& moment) {
      return ++told > most_background_moments && fact_in<OffsetsChanged>(moment) == nullptr;
    });
    Story& story = stories.emplace_back();
    std::ranges::merge(background, own, std::back_inserter(story), {}, &Moment::at, &Moment::at);
    story.push_back({.at = thread.episode.at, .what = Detected{}});
  }
  return stories;
}

}  // namespace highwater::audit
