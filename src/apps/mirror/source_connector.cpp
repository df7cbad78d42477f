#include "apps/mirror/source_connector.hpp"

#include <algorithm>

namespace highwater::mirror {
namespace {

constexpr Duration round_retry_backoff = 1s;

MetadataRequest with_own_topics(TopicList topics, const MirrorSetup& setup, SiteId site) {
  for (const OwnTopic& each : setup.own_topics()) {
    if (each.site == site) topics.push_back(each.topic);
  }
  return {.topics = std::move(topics), .with_configs = true};
}

// The copied topics in their order, and then its own.
MetadataRequest source_query(const MirrorSetup& setup) {
  TopicList topics;
  for (const CopiedTopic& each : setup.topics) topics.push_back(each.source);
  return with_own_topics(std::move(topics), setup, setup.source.site);
}

// Likewise, but only for sources that exist: what a later step brings must change nothing yet.
MetadataRequest target_query(const MirrorSetup& setup, const MetadataResponse& sources) {
  TopicList topics;
  for (std::size_t index = 0; index < setup.topics.size(); ++index) {
    if (!sources.topics[index].partitions.empty()) topics.push_back(setup.topics[index].remote);
  }
  return with_own_topics(std::move(topics), setup, setup.target.site);
}

template <class SizeOf>
std::vector<CopiedPartition> copied_partitions(const Turn& turn, SizeOf size_of) {
  const Names& names = turn.context.names();
  std::vector<CopiedPartition> partitions;
  for (std::size_t topic = 0; topic < turn.setup.topics.size(); ++topic) {
    const CopiedTopic& copied = turn.setup.topics[topic];
    for (std::size_t index = 0; std::cmp_less(index, size_of(topic)); ++index) {
      partitions.push_back({names.of(copied.source).partitions[index],
                            names.of(copied.remote).partitions[index], topic});
    }
  }
  return partitions;
}

// Before KIP-894 it replaced a remote topic's whole config, and so took away even a
// min.insync.replicas that an operator had set there.
IncrementalAlterConfigsRequest::Resource config_change(const MirrorSetup& setup, TopicId remote,
                                                       const Config& source,
                                                       const Config& present) {
  const Config wanted = setup.settings.remote_config(source);
  IncrementalAlterConfigsRequest::Resource change{.topic = remote};
  for (const ConfigEntry& entry : wanted) {
    if (!contains(present, entry)) change.set.push_back(entry);
  }
  for (const auto& [key, value] : present) {
    const bool is_left_alone =
        setup.rules.syncs_configs_singly &&
        (!setup.settings.config_properties.passes(key) || contains(setup.set_in_source_files, key));
    if (!is_left_alone && std::ranges::count(wanted, key, &ConfigEntry::key) == 0)
      change.deleted.push_back(key);
  }
  return change;
}

bool is_refusal(const client::AdminCaller::Result& result) {
  const auto refuses = [](const auto* response) {
    return response != nullptr && (response->error != Error::none || response->first_refusal);
  };
  return !result.response || refuses(result.as<CreateTopicsResponse>()) ||
         refuses(result.as<CreatePartitionsResponse>());
}

}  // namespace

SourceConnector::SourceConnector(const Turn& turn, bool is_established)
    : source_{lane_of(Role::source_topics, turn.setup.source.site),
              client::AdminCaller{turn.setup.source.admin}},
      target_{lane_of(Role::target_topics, turn.setup.target.site),
              client::AdminCaller{turn.setup.target.admin}},
      refreshes_(turn.context, turn.settings().every.refresh_topics, is_established),
      config_syncs_(turn.context, turn.settings().every.sync_topic_configs, is_established),
      wants_config_sync_(turn.settings().every.sync_topic_configs < forever) {
  if (is_established)
    partitions_ = copied_partitions(
        turn, [&](std::size_t topic) { return turn.setup.first_partitions[topic]; });
}

void SourceConnector::handle(Context& context, const Input& input) {
  source_.handle(context, input);
  target_.handle(context, input);
}

void SourceConnector::hang_up(Context& context) {
  source_.hang_up(context);
  target_.hang_up(context);
}

void SourceConnector::run(const Turn& turn) {
  for (bool goes_on = true; goes_on;) {
    switch (stage_) {
      case Stage::idle: goes_on = begin_round(turn); break;
      case Stage::asking_source: goes_on = ask_source(turn); break;
      case Stage::asking_target: goes_on = ask_target(turn); break;
      case Stage::changing: goes_on = make_changes(turn); break;
    }
  }
}

bool SourceConnector::begin_round(const Turn& turn) {
  wants_refresh_ |= refreshes_.is_due(turn.context, turn.clock);
  wants_config_sync_ |= config_syncs_.is_due(turn.context, turn.clock);
  if (!(wants_refresh_ || wants_config_sync_) || !turn.has_come(not_before_)) return false;
  source_.client.call(turn.context, source_query(turn.setup));
  stage_ = Stage::asking_source;
  return true;
}

bool SourceConnector::ask_source(const Turn& turn) {
  Context here = turn.context.on(source_.lane);
  const auto result = source_.client.await(here);
  if (!result) return false;
  if (const auto* topics = result->as<MetadataResponse>()) {
    source_topics_ = *topics;
    target_.client.call(turn.context, target_query(turn.setup, source_topics_));
    stage_ = Stage::asking_target;
  } else {
    end_round(turn, true);
  }
  return true;
}

bool SourceConnector::ask_target(const Turn& turn) {
  Context here = turn.context.on(target_.lane);
  const auto result = target_.client.await(here);
  if (!result) return false;
  const auto* remotes = result->as<MetadataResponse>();
  if (remotes == nullptr) {
    end_round(turn, true);
    return true;
  }
  plan_own_topics(turn, *remotes);
  auto remote = remotes->topics.begin();
  for (std::size_t index = 0; index < turn.setup.topics.size(); ++index) {
    const Entry& source = source_topics_.topics[index];
    if (!source.partitions.empty()) plan(turn, turn.setup.topics[index], source, *remote++);
  }
  was_refused_ = false;
  stage_ = Stage::changing;
  return true;
}

void SourceConnector::plan_own_topics(const Turn& turn, const MetadataResponse& target) {
  for (const OwnTopic& own : turn.setup.own_topics()) {
    const MetadataResponse& known = own.site == turn.setup.source.site ? source_topics_ : target;
    if (!std::ranges::find(known.topics, own.topic, &Entry::topic)->partitions.empty()) continue;
    changes_.push_back(
        {own.site, CreateTopicsRequest{{{.topic = own.topic,
                                         .partitions = 1,
                                         .replication_factor = own.replication_factor,
                                         .config = {{"cleanup.policy", "compact"}}}}}});
  }
}

void SourceConnector::plan(const Turn& turn, const CopiedTopic& topic, const Entry& source,
                           const Entry& remote) {
  const SiteId target = turn.setup.target.site;
  const auto count = static_cast<std::int32_t>(source.partitions.size());
  if (wants_refresh_ && remote.partitions.empty()) {
    changes_.push_back(
        {target, CreateTopicsRequest{{{.topic = topic.remote,
                                       .partitions = count,
                                       .replication_factor = turn.setup.remote_replication_factor,
                                       .config = turn.setup.rules.creates_with_configs
                                                     ? turn.settings().remote_config(source.config)
                                                     : Config{}}}}});
  }
  if (remote.partitions.empty()) return;
  if (wants_refresh_ && std::ssize(remote.partitions) < count)
    changes_.push_back({target, CreatePartitionsRequest{topic.remote, count}});
  if (!wants_config_sync_) return;
  const auto change = config_change(turn.setup, topic.remote, source.config, remote.config);
  if (!change.set.empty() || !change.deleted.empty())
    changes_.push_back({target, IncrementalAlterConfigsRequest{{change}}});
}

bool SourceConnector::make_changes(const Turn& turn) {
  if (changes_.empty()) {
    end_round(turn, was_refused_);
    return true;
  }
  auto& [lane, admin] = changes_.front().site == turn.setup.source.site ? source_ : target_;
  Context here = turn.context.on(lane);
  if (!admin.is_busy()) admin.call(here, changes_.front().request);
  const auto result = admin.await(here);
  if (!result) return false;
  was_refused_ |= is_refusal(*result);
  changes_.pop_front();
  return true;
}

// A round that has failed is tried again soon, where Kafka may wait for the next refresh.
void SourceConnector::end_round(const Turn& turn, bool has_failed) {
  stage_ = Stage::idle;
  if (has_failed) {
    not_before_ = turn.context.now() + round_retry_backoff;
    return;
  }
  wants_config_sync_ = false;
  if (!std::exchange(wants_refresh_, false)) return;
  partitions_ = copied_partitions(
      turn, [&](std::size_t topic) { return source_topics_.topics[topic].partitions.size(); });
}

}  // namespace highwater::mirror
