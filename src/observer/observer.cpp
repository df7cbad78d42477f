#include "observer/observer.hpp"

#include <algorithm>
#include <utility>

namespace highwater::observer {

Observer::Observer(const ObserverSetup& setup)
    : setup_(std::make_shared<const ObserverSetup>(setup)),
      metadata_(*setup.metadata, setup.mode),
      settings_(setup.names->topics.size()),
      marks_(setup.names->partition_count()) {
  update_all_settings();
}

void Observer::widen(std::shared_ptr<const Names> names) {
  settings_.resize(names->topics.size());
  marks_.resize(names->partition_count());
  ObserverSetup wider = *setup_;
  wider.names = std::move(names);
  setup_ = std::make_shared<const ObserverSetup>(std::move(wider));
}

News Observer::observe(const Observation& observation, const StoredFiles& files) {
  if (const auto* moved = std::get_if<HighWatermarkMoved>(&observation.fact))
    mark(observation.node, moved->partition) = moved->high_watermark;
  return is_routine(observation.fact) ? News{} : observe_event(observation, files);
}

News Observer::observe_event(const Observation& observation, const StoredFiles& files) {
  const NodeId node = observation.node;
  News news;
  std::visit(
      Overloaded{
          [&](const RoleChanged& fact) { mark(node, fact.partition) = fact.high_watermark; },
          [&](const LogCut& cut) {
            Offset& high_watermark = mark(node, cut.partition);
            high_watermark = std::min(high_watermark, cut.to);
          },
          [&](const MetadataCommitted& committed) { news = note_entry(committed.entry); },
          [&](const QuorumRoleChanged& changed) { news = note_role(node, changed, files); },
          [&](const PowerLost& lost) { news = note_power_cut(node, lost, files); },
          [&](const ServerChanged& changed) {
            if (changed.topic_defaults) news = note_file(node, *changed.topic_defaults);
          },
          // A controller that has been deposed unawares may lack what its successor has committed.
          [&](const ControllerActivated& activated) {
            if (activated.image && metadata_.is_latest(activated.epoch))
              news = hold_against(*activated.image);
          },
          [](const auto&) {},
      },
      observation.fact);
  return news;
}

News Observer::note_entry(const MetadataEntry& entry) {
  const CommittedMetadata::Entry kind = metadata_.note(entry);
  const bool contradicts = kind == CommittedMetadata::Entry::contradicts;
  has_diverged_ |= contradicts;
  if (kind != CommittedMetadata::Entry::fresh)
    return {.is_repeat = true, .contradicts = contradicts};
  for (const MetadataRecord& record : entry.all_records()) {
    if (const auto* topic = std::get_if<TopicRecord>(&record)) update_settings(topic->id);
    if (std::holds_alternative<BrokerConfigRecord>(record)) update_all_settings();
  }
  entry.for_each<RemoveTopicRecord>([this](const RemoveTopicRecord& removed) {
    for (const PartitionId id : removed.topic->partitions) marks_[raw(id)].clear();
  });
  return {};
}

News Observer::note_file(NodeId server, const TopicSettings& topic_defaults) {
  ObserverSetup changed = *setup_;
  std::ranges::find(changed.files, server, &ObserverSetup::ServerFile::node)->topic_defaults =
      topic_defaults;
  setup_ = std::make_shared<const ObserverSetup>(std::move(changed));
  update_all_settings();
  return {.has_other_file = true};
}

News Observer::note_role(NodeId voter, const QuorumRoleChanged& changed, const StoredFiles& files) {
  if (changed.role != QuorumRole::leader) return {};
  News news;
  if (setup_->mode == Mode::zookeeper && has_lost_storage_)
    news = hold_against(files.metadata_in_tree(voter));
  news.second_leader = !metadata_.note_leader(changed.epoch, voter);
  return news;
}

// A quorum leader counts its own append before it has synced it (KafkaRaftClient.flushLeaderLog).
// With other voters that is harmless. A sole voter has committed by then, and a power cut in that
// moment destroys committed metadata as surely as a wipe does.
News Observer::note_power_cut(NodeId server, const PowerLost& lost, const StoredFiles& files) {
  const std::vector<NodeId>& voters = setup_->voters;
  if (!contains(voters, server)) return {};
  const std::size_t count = metadata().voters ? metadata().voters->size() : voters.size();
  const bool lost_storage =
      lost.wiped || (count == 1 && files.metadata_end(server) < metadata().end_offset);
  has_lost_storage_ |= lost_storage;
  return {.lost_storage = lost_storage};
}

News Observer::hold_against(const MetadataImage& leaders) {
  const bool contradicts = metadata_.is_missing_from(leaders);
  has_diverged_ |= contradicts;
  if (!std::exchange(has_diverged_, false)) return {};
  metadata_.replace_with(leaders);
  update_all_settings();
  return {.contradicts = contradicts, .replaced = true};
}

void Observer::update_settings(TopicId topic) {
  if (metadata().find(topic) == nullptr) return;
  TopicDurability& settings = settings_[raw(topic)] = {};
  for (const auto& [broker, defaults, node] : setup_->files) {
    const TopicSettings own = metadata().settings_of(topic, defaults, broker);
    if (broker) settings.min_insync_replicas[*broker] = own.min_insync_replicas;
    settings.unclean_leader_election |= own.unclean_leader_election;
  }
}

void Observer::update_all_settings() {
  for (std::uint32_t id = 0; id < settings_.size(); ++id) update_settings(TopicId{id});
}

DurabilitySettings Observer::settings_of(PartitionId id) const {
  const PartitionState* state = metadata().find(id);
  if (state == nullptr) return {};
  const TopicDurability& topic = settings_[raw(state->topic)];
  auto lowest = static_cast<std::int32_t>(state->replicas.size());
  for (const BrokerId replica : state->replicas)
    lowest = std::min(lowest, topic.min_insync_replicas.at(replica));
  return {.min_isr = lowest, .unclean_leader_election = topic.unclean_leader_election};
}

Offset Observer::high_watermark_on(NodeId broker, PartitionId id) const {
  const auto& marks = marks_[raw(id)];
  const auto found = std::ranges::find(marks, broker, &Mark::broker);
  return found == marks.end() ? Offset{} : found->high_watermark;
}

Offset& Observer::mark(NodeId broker, PartitionId id) {
  auto& marks = marks_[raw(id)];
  const auto found = std::ranges::find(marks, broker, &Mark::broker);
  return (found != marks.end() ? *found : marks.emplace_back(Mark{broker})).high_watermark;
}

}  // namespace highwater::observer
