#include "run/blueprint.hpp"

#include <algorithm>

#include "kafka/client/partitioner.hpp"
#include "run/node_setups.hpp"
#include "scenario/releases.hpp"
#include "scenario/settings.hpp"

namespace highwater::cluster {
namespace {

template <class Setup>
const Setup& setup_as(const NodeSetup& setup) {
  return *std::get<std::shared_ptr<const Setup>>(setup);
}

bool commits_first(const apps::ConsumerAppSetup& app) {
  return app.manual_commit == apps::ManualCommit::before_processing ||
         app.consumer.settings.group.commits_in_background;
}

void add_clients(audit::AuditSetup& own, const Blueprint& blueprint, SiteId site) {
  const auto add_producer = [&](NodeId node, const ProducerSettings& settings) {
    own.producers[node] = settings.acks;
    if (settings.transactional_id) own.transactional.insert(node);
  };
  for (const NodeId node : blueprint.layout->nodes_of(NodeKind::producer))
    add_producer(node, setup_as<apps::ProducerAppSetup>(blueprint.setup_of(node, site)).settings);
  for (const NodeId node : blueprint.layout->nodes_of(NodeKind::consumer)) {
    const auto& app = setup_as<apps::ConsumerAppSetup>(blueprint.setup_of(node, site));
    if (app.consumer.group) own.members[node] = {app.consumer.group->id, commits_first(app)};
    if (app.consumer.settings.reads_committed) own.reading_committed.insert(node);
    if (!app.output) continue;
    add_producer(node, app.output->settings);
    own.processors[node] = {app.consumer.group->id, own.transactional.contains(node)};
  }
}

// When a real consumer has processed what it fetched, nobody knows, so it promises nothing.
void add_real_clients(audit::AuditSetup& own, const Blueprint& blueprint) {
  for (const NodeId id : blueprint.layout->nodes_of(NodeKind::real)) {
    const NodeInfo& node = blueprint.layout->node(id);
    const scenario::RealClient& client = blueprint.scenario.real_clients[node.index];
    own.real.insert(id);
    if (client.is_shared) own.shared.insert(id);
    if (client.acks) own.producers[id] = *client.acks;
    if (client.is_transactional) own.transactional.insert(id);
    if (client.reads_committed) own.reading_committed.insert(id);
    if (node.group) own.members[id] = {.group = *node.group, .commits_first = true};
  }
}

scenario::Cast cast_of(const Blueprint& blueprint) {
  std::vector<std::string> others;
  for (const NodeInfo& node : blueprint.layout->nodes()) {
    if (node.kind != NodeKind::real) others.push_back(node.name);
  }
  return {blueprint.layout->names(), std::move(others), blueprint.scenario.real_clients};
}

// A mirror's copies would need the keys of their originals, so with several clusters no key
// repeats.
KeyTable keys_in(const Blueprint& blueprint) {
  constexpr std::int64_t most_counted = 256;
  KeyTable table;
  if (blueprint.scenario.names_clusters()) return table;
  for (const NodeId node : blueprint.layout->nodes_of(NodeKind::producer)) {
    const auto& [bootstrap, workload, settings] =
        setup_as<apps::ProducerAppSetup>(blueprint.setups[raw(node)]);
    if (!workload.keys) continue;
    const auto every =
        blueprint.scenario.producers[blueprint.layout->node(node).index].tombstone_every;
    table.producers[node] = {*workload.keys, every.value_or(unlimited),
                             settings.partitioner_ignores_keys};
    for (const TopicId topic : workload.topics) {
      const Topic* existing = blueprint.layout->metadata(SiteId{})->find(topic);
      if (existing == nullptr) continue;
      const std::size_t partitions = table.partitions[topic] = existing->partitions.size();
      if (*workload.keys > most_counted || partitions < 2) continue;
      const auto [shares, is_new] =
          table.shares.try_emplace({*workload.keys, partitions}, partitions);
      for (std::int64_t key = 0; is_new && key < *workload.keys; ++key)
        ++shares->second[client::partition_for_key(key, partitions)];
    }
  }
  return table;
}

audit::AuditSetup audit_setup_of(const Blueprint& blueprint, SiteId site) {
  const Layout& layout = *blueprint.layout;
  const Rules rules = rules_of(blueprint.scenario, site);
  audit::AuditSetup own{.cluster = {.mode = rules.mode,
                                    .metadata = layout.metadata(site),
                                    .brokers = layout.brokers(site),
                                    .voters = layout.possible_voters(site),
                                    .names = layout.names(site)},
                        .controller_writes_isrs = !leaders_write_isrs(blueprint.scenario, site),
                        .node_count = layout.nodes().size()};
  add_clients(own, blueprint, site);
  add_real_clients(own, blueprint);
  for (const NodeId node : layout.nodes_of(NodeKind::mirror)) {
    const auto& setup = setup_as<mirror::MirrorSetup>(blueprint.setups[raw(node)]);
    own.mirrors[node] = setup.producer.acks;
    if (setup.settings.is_exactly_once && setup.target.site == site) own.transactional.insert(node);
  }
  for (const NodeId node : layout.nodes_of(NodeKind::server)) {
    if (layout.node(node).site != site) continue;
    const auto& server = std::get<broker::ServerSetup>(blueprint.setups[raw(node)]);
    own.cluster.files.push_back(
        {layout.node(node).broker, server.member.settings->topic_defaults, node});
  }
  for (const scenario::Topic& topic : blueprint.scenario.topics) {
    const std::int64_t each = std::int64_t{Batch::backlog_record_bytes} * topic.partition_count();
    if (topic.size > 0)
      own.backlogs[layout.topic_named(topic.name)] = (topic.size + each - 1) / each;
  }
  return own;
}

void add_routes(audit::CrossingSetup& crossing, const Blueprint& blueprint, NodeId mirror) {
  const Layout& layout = *blueprint.layout;
  const auto& setup = setup_as<mirror::MirrorSetup>(blueprint.setups[raw(mirror)]);
  if (setup.is_established && setup.consumer.auto_offset_reset == OffsetReset::earliest)
    crossing.owing_all.push_back(mirror);
  if (setup.consumer.reads_committed) crossing.reading_committed.push_back(mirror);
  if (setup.settings.is_exactly_once) crossing.exactly_once[mirror] = setup.offsets.partition;
  for (const mirror::CopiedTopic& topic : setup.topics) {
    const std::vector<PartitionId>& sources = layout.names()->of(topic.source).partitions;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      if (!layout.is_bookkeeping(sources[index]))
        crossing.routes.push_back(
            {mirror, sources[index], layout.names()->of(topic.remote).partitions[index]});
    }
  }
}

audit::CrossingSetup crossing_setup_of(const Blueprint& blueprint) {
  const Layout& layout = *blueprint.layout;
  audit::CrossingSetup crossing{.mirrors = layout.nodes_of(NodeKind::mirror)};
  for (PartitionId id{}; raw(id) < layout.partition_count(); id = next(id))
    crossing.sites.push_back(layout.site_of(id));
  for (const NodeId mirror : crossing.mirrors) add_routes(crossing, blueprint, mirror);
  std::map<std::string, NodeId> firsts;  // by group.id
  for (const NodeId node :
       layout.nodes_where([](const NodeInfo& each) { return each.is_client(); })) {
    const NodeInfo& info = layout.node(node);
    audit::CrossingSetup::Client& client = crossing.clients[node];
    client.is_producer = info.kind == NodeKind::producer;
    client.reads_as =
        info.group ? firsts.try_emplace(layout.names()->of(*info.group), node).first->second : node;
    if (!client.is_producer)
      client.commits_first =
          commits_first(setup_as<apps::ConsumerAppSetup>(blueprint.setups[raw(node)]));
    for (const SiteId site : layout.sites()) {
      std::vector<PartitionId>& used = client.partitions.emplace_back();
      for (const TopicId topic : topics_of(blueprint.setup_of(node, site)))
        std::ranges::copy(layout.names()->of(topic).partitions, std::back_inserter(used));
    }
  }
  return crossing;
}

std::vector<std::string> client_ids_in(const scenario::Scenario& scenario, const Layout& layout) {
  std::vector<std::string> ids;
  for (const NodeInfo& node : layout.nodes()) {
    std::string& id = ids.emplace_back();
    if (node.kind == NodeKind::producer) id = client_id_of(scenario.producers[node.index]);
    if (node.kind == NodeKind::consumer) id = client_id_of(scenario.consumers[node.index]);
    if (node.kind == NodeKind::mirror) id = node.name;
    if (node.kind == NodeKind::real) id = scenario.real_clients[node.index].id();
  }
  return ids;
}

}  // namespace

Blueprint::Blueprint(scenario::Scenario valid_scenario) : scenario(std::move(valid_scenario)) {
  const scenario::Inventory inventory{scenario};
  layout = std::make_shared<const Layout>(scenario, inventory);
  client_ids = std::make_shared<const std::vector<std::string>>(client_ids_in(scenario, *layout));
  setups.resize(layout->nodes().size());
  for (const SiteId site : layout->sites()) {
    SetupMaker maker{scenario, inventory, *layout, site};
    for (NodeId id{}; raw(id) < setups.size(); id = next(id)) {
      const NodeInfo& node = layout->node(id);
      if (node.site == site) setups[raw(id)] = maker.setup_of(node);
      has_own_releases |= node.kind == NodeKind::server && server_of(scenario, node).kafka;
      if (node.is_client() && scenario.names_clusters())
        moved_setups.emplace(std::pair{id, site}, maker.moved_setup_of(node));
    }
  }
  for (const SiteId site : layout->sites()) audit_setups.push_back(audit_setup_of(*this, site));
  keys = std::make_shared<const KeyTable>(keys_in(*this));
  if (scenario.recording) cast = cast_of(*this);
  if (layout->sites().size() > 1)
    crossing_setup = std::make_shared<const audit::CrossingSetup>(crossing_setup_of(*this));
}

const TopicList& topics_of(const NodeSetup& client) {
  if (const auto* producer = std::get_if<std::shared_ptr<const apps::ProducerAppSetup>>(&client))
    return (*producer)->workload.topics;
  return setup_as<apps::ConsumerAppSetup>(client).consumer.topics;
}

const ProducerSettings* producer_settings_in(const NodeSetup& setup) {
  if (const auto* producer = std::get_if<std::shared_ptr<const apps::ProducerAppSetup>>(&setup))
    return &(*producer)->settings;
  const auto* consumer = std::get_if<std::shared_ptr<const apps::ConsumerAppSetup>>(&setup);
  return consumer != nullptr && (*consumer)->output ? &(*consumer)->output->settings : nullptr;
}

}  // namespace highwater::cluster
