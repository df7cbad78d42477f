#include "run/nodes.hpp"
#include "kafka/log/backlog.hpp"
#include "kafka/zookeeper/meaning.hpp"
#include "scenario/sites.hpp"

namespace highwater::cluster {
namespace {

constexpr std::uint64_t teardown_sizes = 4;  // each half the one before

// How far into the file a power cut finds the disk to have got, if further than was synced.
Bytes surviving_size(const log::StoredLog& stored, const sim::FileExtent& extent,
                     const scenario::Lose& lose, sim::Random random) {
  switch (lose.kind) {
    case scenario::Lose::Kind::all: break;
    case scenario::Lose::Kind::random: return random.between(extent.durable, extent.written);
    case scenario::Lose::Kind::none: return extent.written;
    case scenario::Lose::Kind::records:
      return stored.position_of(stored.end_offset() - lose.records);
  }
  return extent.durable;
}

sim::LatenessSpec lateness_in(const scenario::Cluster& cluster) {
  if (cluster.punctual) return {};
  return {cluster.lateness.usual, cluster.lateness.first_use, cluster.lateness.pause};
}

broker::ControlStore first_store(const Blueprint& blueprint, SiteId site) {
  const Layout& layout = *blueprint.layout;
  const NodeId controller = layout.first_active_controller(site);
  if (!blueprint.scenario.at(site).uses_zookeeper())
    return {.metadata = kraft::MetadataStore::established(layout.metadata(site), controller)};
  const membership::MemberSetup& setup =
      std::get<broker::ServerSetup>(blueprint.setups[raw(controller)]).member;
  return {
      .ensemble = zookeeper::EnsembleStore::established(zookeeper::first_tree(
          *layout.metadata(site), setup.broker->id, setup.settings->zookeeper.session_timeout))};
}

sim::Location home_of(const NodeInfo& node) {
  return {node.site, node.rack ? std::optional{raw(*node.rack)} : std::nullopt};
}

sim::Location link_end(const Blueprint& blueprint, const std::string& name) {
  if (const std::optional<RackId> rack = blueprint.layout->rack_named(name))
    return {scenario::site_of(blueprint.scenario, name), raw(*rack)};
  return {blueprint.scenario.site_named(name).value()};
}

}  // namespace

Nodes::Nodes(std::shared_ptr<const Blueprint> blueprint)
    : blueprint_(std::move(blueprint)),
      environment_{.world = {blueprint_->scenario.seed, blueprint_->scenario.cluster.network},
                   .sites = {},
                   .keys = blueprint_->keys},
      hosts_(layout().nodes().size()) {
  lay_network();
  for (const SiteId site : layout().sites()) {
    const broker::ControlStore store = first_store(*blueprint_, site);
    std::map<NodeId, log::LogDirectory> logs = lay_logs(site);
    for (const NodeId node : layout().nodes_of(NodeKind::server)) {
      if (layout().node(node).site == site && !layout().node(node).added)
        establish_server(node, {std::move(logs[node]), store});
    }
  }
}

void Nodes::lay_network() {
  const scenario::Scenario& scenario = blueprint_->scenario;
  sim::Links& links = world().network().links();
  for (const scenario::Cluster& cluster : scenario.more_clusters) links.add_site(cluster.network);
  for (const scenario::Link& link : scenario.links)
    links.join(link_end(*blueprint_, link.between[0]), link_end(*blueprint_, link.between[1]),
               link);
  for (const SiteId site : layout().sites())
    environment_.sites.push_back({layout().brokers(site), layout().names(site),
                                  scenario.at(site).dns_cache, blueprint_->client_ids});
  for (const NodeInfo& node : layout().nodes()) add_machine(node);
}

// A real client is as late as it is.
void Nodes::add_machine(const NodeInfo& node) {
  const scenario::Cluster& cluster = blueprint_->scenario.at(node.site);
  world().add_machine(node.name, home_of(node), cluster.disk,
                      node.kind == NodeKind::real ? sim::LatenessSpec{} : lateness_in(cluster));
}

void Nodes::widen(std::shared_ptr<const Blueprint> blueprint) {
  blueprint_ = std::move(blueprint);
  environment_.sites.front().names = layout().names();
  environment_.sites.front().client_ids = blueprint_->client_ids;
  for (const NodeInfo& node : std::span{layout().nodes()}.subspan(hosts_.size())) add_machine(node);
  hosts_.resize(layout().nodes().size());
}

void Nodes::move(NodeId node, SiteId site) {
  hosts_[raw(node)].has_moved = true;
  const sim::Location home = home_of(layout().node(node));
  world().network().links().move(node, site == home.site ? home : sim::Location{site});
}

std::optional<GroupId> Nodes::group_of(NodeId consumer) const {
  if (const NodeInfo& node = layout().node(consumer); node.kind == NodeKind::real)
    return node.group;
  const auto& group =
      std::get<std::shared_ptr<const apps::ConsumerAppSetup>>(setup_of(consumer))->consumer.group;
  return group ? std::optional{group->id} : std::nullopt;
}

// A broker makes empty logs for itself, as long as there is no choice of where.
std::map<NodeId, log::LogDirectory> Nodes::lay_logs(SiteId site) {
  std::map<NodeId, log::LogDirectory> logs;
  const auto& backlogs = blueprint_->audit_setups[raw(site)].backlogs;
  const std::int32_t directories = blueprint_->scenario.at(site).disk.volumes;
  if (backlogs.empty() && directories == 1) return logs;
  const MetadataImage& image = *layout().metadata(site);
  DirectoryDealer dealer{directories};
  image.for_each_partition([&](PartitionId id, const PartitionState& state) {
    const log::Backlog backlog{backlogs.contains(state.topic) ? backlogs.at(state.topic) : 0,
                               layout().admin(site)};
    for (const BrokerId replica : state.replicas) {
      const NodeId node = layout().brokers(site).at(replica);
      const Volume volume = dealer.next(replica);
      const TopicSettings& defaults =
          std::get<broker::ServerSetup>(setup_of(node)).member.settings->topic_defaults;
      log::StoredLog& stored = logs[node].logs[id] =
          backlog.stored_in(world().disk(node).create_file(volume, backlog.bytes()),
                            image.settings_of(state.topic, defaults, replica));
      stored.volume = volume;
    }
  });
  return logs;
}

// A new process has a file that lists the controllers of the day.
broker::ServerSetup Nodes::completed(broker::ServerSetup setup, NodeId node,
                                     IncarnationId incarnation) const {
  membership::MemberSetup& member = setup.member;
  if (member.broker) {
    member.broker->incarnation = incarnation;
    member.broker->host = environment_.dns.name_of(node);
  }
  if (member.has_dynamic_voters) {
    member.voters = layout().possible_voters(site_of(node));
    std::erase_if(member.voters, [&](NodeId each) { return each != node && is_absent(each); });
  }
  return setup;
}

void Nodes::establish_server(NodeId node, broker::ServerDisk disk) {
  Context context{environment_, node};
  hosts_[raw(node)]
      .process
      .emplace<broker::Server>(std::get<broker::ServerSetup>(blueprint_->setups[raw(node)]),
                               std::move(disk))
      .start_established(context, layout().metadata(site_of(node)));
}

void Nodes::step() {
  const std::optional<Input> input = world().step();
  if (!input) return;
  Context context{environment_, input->node};
  if (context.wants_detail() && input->cause == Cause::message) {
    context.observe(MessageRead{input->connection});
    context.observe_batches(*input->message, BatchMoved::Stage::received, now());
  }
  hosts_[raw(input->node)].process.visit(Overloaded{
      [](Down&) { HW_UNREACHABLE(); }, [&](auto& process) { process.handle(context, *input); }});
  honour_exit(input->node);
}

Nodes::Down& Nodes::down(NodeId node) {
  HW_ASSERT(is_down(node));
  return *hosts_[raw(node)].process.get_if<Down>();
}

void Nodes::honour_exit(NodeId node) {
  if (environment_.exit) end_process(node, *std::exchange(environment_.exit, std::nullopt));
}

bool Nodes::is_stopping(NodeId node) const {
  return hosts_[raw(node)].asked_to_stop;
}

bool Nodes::is_running(NodeId node) const {
  return !is_down(node) && !is_stopping(node) && !is_starting(node);
}

bool Nodes::is_starting(NodeId node) const {
  const auto* server = find<broker::Server>(node);
  const auto* mirror = find<mirror::MirrorApp>(node);
  return (server != nullptr && server->is_starting()) ||
         (mirror != nullptr && mirror->is_starting());
}

bool Nodes::has_active_controller(SiteId site) const {
  return std::ranges::any_of(layout().nodes_of(NodeKind::server), [&](NodeId node) {
    const auto* server = find<broker::Server>(node);
    return server != nullptr && site_of(node) == site && server->is_active_controller();
  });
}

void Nodes::start(NodeId node, bool by_supervisor) {
  auto& process = hosts_[raw(node)].process;
  Down left = std::move(down(node));
  world().start_process(node);
  Context context{environment_, node};
  const IncarnationId incarnation{context.random().next()};
  context.observe(ProcessStarted{incarnation, by_supervisor});
  environment_.dns.begin_process(node);
  if (auto changed = refits_.begin_process(*blueprint_, node, environment_))
    context.observe(std::move(*changed));
  std::visit(
      Overloaded{
          [&](const broker::ServerSetup& setup) {
            process
                .emplace<broker::Server>(completed(setup, node, incarnation), std::move(left.disk))
                .start(context);
          },
          [&](const std::shared_ptr<const apps::ProducerAppSetup>& setup) {
            process.emplace<apps::ProducerApp>(setup, std::move(left.progress)).start(context);
          },
          [&](const std::shared_ptr<const apps::ConsumerAppSetup>& setup) {
            process.emplace<apps::ConsumerApp>(setup, std::move(left.progress.records))
                .start(context);
          },
          [&](const std::shared_ptr<const client::AdminSetup>& setup) {
            process.emplace<client::Admin>(setup);
          },
          [&](RelaySetup) { process.emplace<Relay>(); },
          [&](const std::shared_ptr<const mirror::MirrorSetup>& setup) {
            process.emplace<mirror::MirrorApp>(setup, std::move(left.mirror_progress))
                .start(context);
          },
      },
      setup_of(node));
  honour_exit(node);
}

void Nodes::stop(NodeId node) {
  if (std::exchange(hosts_[raw(node)].asked_to_stop, true)) return;
  Context context{environment_, node};
  hosts_[raw(node)].process.visit(Overloaded{
      [&](broker::Server& server) { server.stop(context); },
      [&](apps::ProducerApp& producer) { producer.close(context); },
      [&](apps::ConsumerApp& consumer) { consumer.close(context); },
      [&](mirror::MirrorApp& mirror) { mirror.close(context); }, [](auto&) { HW_UNREACHABLE(); }});
  honour_exit(node);
}

void Nodes::end_process(NodeId node, ExitReason reason) {
  Host& host = hosts_[raw(node)];
  Context context{environment_, node};
  reason = context.explained(reason);
  Down left;
  if (auto* server = host.process.get_if<broker::Server>()) {
    left.disk = std::move(*server).release_disk();
  } else if (auto* producer = host.process.get_if<apps::ProducerApp>()) {
    producer->abandon(context);
    left.progress = producer->progress();
  } else if (auto* consumer = host.process.get_if<apps::ConsumerApp>()) {
    left.progress.records = consumer->abandon(context);
  } else if (auto* mirror = host.process.get_if<mirror::MirrorApp>()) {
    mirror->abandon(context);
    left.mirror_progress = mirror->progress();
  }
  context.observe(ProcessEnded{reason, left.disk.logs.clean_shutdown_marker});
  host.process.emplace<Down>(std::move(left));
  host.last_exit = reason;
  host.asked_to_stop = host.is_discarded = false;
  if (reason != ExitReason::power_cut) {
    // Freeing a small JVM takes that long, and requests sent meanwhile fail with the connection.
    const Duration teardown = world().random(node).between(Duration{10ms}, Duration{100ms});
    world().end_process(node, teardown / (1 << (context.whim() % teardown_sizes)));
  }
}

Nodes::Down& Nodes::cut_power(NodeId node, const scenario::Lose& lose, PowerLost lost) {
  if (!is_down(node)) end_process(node, ExitReason::power_cut);
  Down& left = down(node);
  sim::Disk& disk = world().disk(node);
  const sim::Random dice =
      sim::Random{blueprint_->scenario.seed}
          .stream(layout().node(node).name)
          .stream(static_cast<std::uint64_t>(now().time_since_epoch().count()));
  for (const auto& [id, stored] : left.disk.logs.logs) {
    disk.persist(stored.file,
                 surviving_size(stored, disk.extent(stored.file), lose, dice.stream(raw(id))));
  }
  world().power_off(node);
  Context{environment_, node}.observe(lost);
  return left;
}

void Nodes::power_off(NodeId node, const scenario::Lose& lose) {
  broker::ServerDisk& files = cut_power(node, lose, {}).disk;
  const sim::Disk& disk = world().disk(node);
  files.control.metadata.drop_unsynced(disk);
  files.control.ensemble.drop_unsynced();
  for (auto& [id, stored] : files.logs.logs) {
    std::vector<Batch> removed = stored.keep_bytes(disk.extent(stored.file).written);
    report_cut(node, id, LogCut::Cause::power_cut, stored, std::move(removed));
  }
}

void Nodes::wipe(NodeId node, bool for_good) {
  broker::ServerDisk& disk = cut_power(node, {}, {true, for_good}).disk;
  hosts_[raw(node)].is_discarded |= for_good;
  broker::ServerDisk files = std::exchange(disk, {.logs = {.disk = next(disk.logs.disk)}});
  world().disk(node).wipe();
  for (auto& [id, stored] : files.logs.logs) {
    report_cut(node, id, LogCut::Cause::wipe, stored, stored.keep_batches(0));
  }
}

void Nodes::report_cut(NodeId node, PartitionId partition, LogCut::Cause cause,
                       const log::StoredLog& stored, std::vector<Batch> removed) {
  if (removed.empty()) return;
  Context{environment_, node}.observe(
      LogCut{.partition = partition,
             .cause = cause,
             .to = cause == LogCut::Cause::wipe ? Offset{} : stored.end_offset(),
             .removed = std::make_shared<const std::vector<Batch>>(std::move(removed)),
             .topic = stored.topic});
}

bool Nodes::is_deleted(PartitionId partition, TopicUuid topic) const {
  const auto entry = deleted_.find(layout().topic_of(partition));
  return entry != deleted_.end() && topic <= entry->second;
}

const log::StoredLog* Nodes::stored_log(NodeId broker, PartitionId partition) const {
  const log::StoredLog* stored = any_log(broker, partition);
  return has_deletions() && stored != nullptr && is_deleted(partition, stored->topic) ? nullptr
                                                                                      : stored;
}

const log::StoredLog* Nodes::deleted_log(NodeId broker, PartitionId partition) const {
  const log::StoredLog* stored = any_log(broker, partition);
  return stored != nullptr && is_deleted(partition, stored->topic) ? stored : nullptr;
}

const log::StoredLog* Nodes::any_log(NodeId broker, PartitionId partition) const {
  if (const auto* server = find<broker::Server>(broker)) return server->stored_log(partition);
  return find<Down>(broker)->disk.logs.find(partition);
}

const log::Log* Nodes::open_log(NodeId broker, PartitionId partition) const {
  const auto* server = find<broker::Server>(broker);
  if (server == nullptr || server->broker() == nullptr) return nullptr;
  const replication::Partition* hosted = server->broker()->replicas().find(partition);
  return hosted != nullptr ? &hosted->log : nullptr;
}

MetadataOffset Nodes::metadata_end(NodeId server) const {
  const broker::ControlStore& store = find<Down>(server)->disk.control;
  return blueprint_->scenario.at(site_of(server)).uses_zookeeper()
             ? store.ensemble.tree.metadata_end
             : store.metadata.log.end().offset;
}

MetadataImage Nodes::metadata_in_tree(NodeId server) const {
  return zookeeper::image_of(find<broker::Server>(server)->control().ensemble_tree(),
                             *layout().names(site_of(server)));
}

bool Nodes::is_on_disk(NodeId broker, PartitionId partition, Offset offset) const {
  const log::StoredLog* stored = stored_log(broker, partition);
  if (stored == nullptr) return false;
  const std::size_t index = stored->batches.find(offset);
  return index < stored->batches.size() &&
         stored->batches[index].end_position() <= world().disk(broker).extent(stored->file).durable;
}

}  // namespace highwater::cluster
