// Which brokers and controllers there are, and their settings.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "import/readers.hpp"
#include "import/stages.hpp"
#include "protocol/words.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

using scenario::Server;
using IdSet = std::set<BrokerId>;

struct ServerFile {
  Where where;
  std::optional<BrokerId> id;
  bool is_broker = true;
  bool is_controller = false;
  std::optional<std::string> rack;
  IdSet voters;
  std::size_t quorum_addresses = 0;  // of a dynamic KRaft quorum, or of ZooKeeper
  Config config;
  bool is_listing = false;
};

// Zero if that cannot be told: one name elsewhere is most often a service in front of several.
std::size_t servers_at(std::string_view addresses) {
  const std::size_t count = split(addresses, ", ").size();
  return count > 1 || addresses.starts_with("localhost") || addresses.starts_with("127.") ? count
                                                                                          : 0;
}

ServerFile server_file(const PropertiesFile& given, Sieve& sieve, Remarks& remarks) {
  const auto value = [&](std::string_view key) -> std::string_view {
    const Setting* setting = setting_in(given.settings, key);
    return setting != nullptr ? std::string_view{setting->value} : "";
  };
  ServerFile file{.where = given.where,
                  .id = broker_id_in(value("node.id")),
                  .config = sieve.sift(Scope::server, given.settings),
                  .is_listing = given.is_listing};
  if (!file.id) file.id = broker_id_in(value("broker.id"));
  file.is_controller = mentions(value("process.roles"), "controller");
  file.is_broker = mentions(value("process.roles"), "broker") || !file.is_controller;
  if (const std::string_view rack = value("broker.rack"); !rack.empty()) {
    if (file.id && !mentions(rack, "${") && !mentions(rack, "{{")) file.rack = rack;
    if (!file.rack)
      remarks.warn(
          setting_in(given.settings, "broker.rack")->where,
          "broker.rack is left out, since it is a placeholder or the file has no id; use --racks");
  }
  for (const std::string_view voter : split(value("controller.quorum.voters"), ", ")) {
    if (const auto id = broker_id_in(voter.substr(0, voter.find('@')))) file.voters.insert(*id);
  }
  file.quorum_addresses = std::max(servers_at(value("controller.quorum.bootstrap.servers")),
                                   servers_at(value("zookeeper.connect")));
  return file;
}

// What a running broker listed beats its file.
ServerFile merged(ServerFile file, ServerFile listing) {
  if (file.is_listing) std::swap(file, listing);
  for (const auto& [key, value] : listing.config) set_entry(file.config, key, value);
  if (listing.rack) file.rack = listing.rack;
  return file;
}

std::string ids_text(const IdSet& ids) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const BrokerId id : ids) names.push_back(std::to_string(raw(id)));
  return some_of(names, 12);
}

// With the lowest free ids from the first one on. Returns those.
IdSet fill_up(IdSet& ids, std::size_t count) {
  IdSet added;
  for (std::uint32_t id = ids.empty() ? 1 : raw(*ids.begin()); ids.size() < count; ++id) {
    const BrokerId free{static_cast<std::int32_t>(id & 0x7fff'ffffU)};
    if (ids.insert(free).second) added.insert(free);
  }
  return added;
}

class ServerBuilder {
 public:
  ServerBuilder(Draft& draft, Sieve& sieve) : draft_(&draft), cluster_(&draft.scenario.cluster) {
    for (const PropertiesFile& given : draft.survey.servers)
      add(server_file(given, sieve, draft.remarks));
    for (const auto& [id, settings] : draft.survey.broker_settings)
      dynamic_[id] = sieve.sift(Scope::server, settings);
  }

  void build() {
    add_brokers();
    if (cluster_->uses_zookeeper()) {
      add_zookeepers();
    } else {
      add_controllers();
    }
    share_configs();
  }

 private:
  void add(ServerFile file) {
    voters_.insert(file.voters.begin(), file.voters.end());
    quorum_addresses_ = std::max(quorum_addresses_, file.quorum_addresses);
    is_combined_ = is_combined_ || (file.is_broker && file.is_controller);
    std::vector<ServerFile>& files = file.is_broker ? broker_files_ : controller_files_;
    const auto earlier = file.id ? std::ranges::find(files, file.id, &ServerFile::id) : files.end();
    if (earlier == files.end()) {
      files.push_back(std::move(file));
    } else if (earlier->is_listing != file.is_listing) {
      *earlier = merged(*earlier, std::move(file));
    } else {
      draft_->remarks.warn(
          file.where,
          fmt::format("these settings of server {} replace earlier ones", raw(*file.id)));
      *earlier = std::move(file);
    }
  }

  // A server without a file of its own is taken to be like one whose file names no id, or else like
  // the first.
  static Server server_like(const std::vector<ServerFile>& files, BrokerId id) {
    if (const auto own = std::ranges::find(files, std::optional{id}, &ServerFile::id);
        own != files.end())
      return {id, own->rack, own->config};
    if (files.empty()) return {id};
    const auto common =
        std::ranges::find_if(files, [](const ServerFile& file) { return !file.id; });
    return {.id = id, .config = (common != files.end() ? *common : files.front()).config};
  }

  [[nodiscard]] IdSet named_brokers() const {
    IdSet ids;
    for (const auto& [name, topic] : draft_->survey.topics) {
      for (const auto& [index, partition] : topic.partitions)
        ids.insert(partition.replicas.begin(), partition.replicas.end());
    }
    for (const auto& move : draft_->moves) ids.insert(move.replicas.begin(), move.replicas.end());
    for (const ServerFile& file : broker_files_) {
      if (file.id) ids.insert(*file.id);
    }
    for (const auto& [id, config] : dynamic_) {
      if (id) ids.insert(*id);
    }
    if (is_combined_ && controller_files_.empty()) ids.insert(voters_.begin(), voters_.end());
    return ids;
  }

  [[nodiscard]] std::size_t brokers_needed(bool knows_some) const {
    std::int64_t needed = knows_some ? 1 : 3;
    for (const auto& [name, topic] : draft_->survey.topics)
      needed = std::max<std::int64_t>(needed, topic.replication_factor.value_or(1));
    if (draft_->survey.topics.empty() && !broker_files_.empty())
      needed = std::max(needed, scenario::server_number(broker_files_.front().config,
                                                        "default.replication.factor"));
    return static_cast<std::size_t>(needed);
  }

  void add_brokers() {
    IdSet ids = named_brokers();
    const IdSet added = fill_up(ids, brokers_needed(!ids.empty()));
    Remarks& remarks = draft_->remarks;
    if (!added.empty())
      remarks.assumed(fmt::format("brokers {}, since the files name too few", ids_text(added)));
    if (added.empty())
      remarks.assumed(
          fmt::format("the brokers are {}; one that holds no replica shows only in its own file",
                      ids_text(ids)));
    cluster_->brokers.clear();
    IdSet without_file;
    for (const BrokerId id : ids) {
      Server& broker = cluster_->brokers.emplace_back(server_like(broker_files_, id));
      for (const std::optional<BrokerId> source : {std::optional<BrokerId>{}, std::optional{id}})
        apply_dynamic(source, broker.config);
      if (std::ranges::count(broker_files_, std::optional{id}, &ServerFile::id) == 0)
        without_file.insert(id);
    }
    if (broker_files_.empty()) {
      remarks.assumed(
          "brokers have Kafka's default settings, since none of their properties files was given");
    } else if (!without_file.empty()) {
      remarks.assumed(
          fmt::format("brokers {} have no file of their own, and have the same settings",
                      ids_text(without_file)));
    }
  }

  void apply_dynamic(std::optional<BrokerId> source, Config& config) const {
    const auto found = dynamic_.find(source);
    if (found == dynamic_.end()) return;
    for (const auto& [key, value] : found->second) set_entry(config, key, value);
  }

  void add_zookeepers() {
    if (quorum_addresses_ == 0) draft_->remarks.assumed("three ZooKeeper servers");
    if (quorum_addresses_ > 0)
      cluster_->zookeepers =
          scenario::numbered_servers(static_cast<std::int32_t>(quorum_addresses_));
  }

  void add_controllers() {
    cluster_->controllers.clear();
    // Under KRaft no two nodes share an id.
    for (const Server& broker : cluster_->brokers)
      is_combined_ = is_combined_ || voters_.contains(broker.id);
    draft_->has_combined_servers = is_combined_;
    if (is_combined_ && controller_files_.empty()) {
      const std::vector<BrokerId> voting = cluster_->voters();
      if (voters_.empty())
        draft_->remarks.assumed(fmt::format("brokers {} are the controllers",
                                            ids_text({voting.begin(), voting.end()})));
      if (voters_.empty() || std::ranges::equal(voters_, voting)) return;
    }
    if (is_combined_)
      draft_->remarks.assumed(
          "each controller has a machine of its own, in its broker's rack: a scenario cannot "
          "combine only some servers");
    for (const BrokerId id : controller_ids()) {
      const bool has_broker =
          is_combined_ && std::ranges::count(cluster_->brokers, id, &Server::id) > 0;
      Server& controller = cluster_->controllers.emplace_back(
          server_like(has_broker ? broker_files_ : controller_files_, id));
      apply_dynamic(std::nullopt, controller.config);
    }
  }

  IdSet controller_ids() {
    IdSet ids = voters_;
    for (const ServerFile& file : controller_files_) {
      if (file.id) ids.insert(*file.id);
    }
    if (!voters_.empty()) return ids;
    const IdSet added = fill_up(ids, quorum_addresses_ > 0 ? quorum_addresses_ : 3);
    if (!added.empty())
      draft_->remarks.assumed(fmt::format("dedicated controllers {}", ids_text(added)));
    return ids;
  }

  // What all brokers agree on becomes the cluster's config, and each server keeps the rest.
  void share_configs() {
    Config& shared = cluster_->config = cluster_->brokers.front().config;
    for (const Server& broker : cluster_->brokers)
      std::erase_if(shared,
                    [&](const ConfigEntry& entry) { return !contains(broker.config, entry); });
    if (!controller_files_.empty()) {
      for (Server& controller : cluster_->controllers) keep_own_defaults(controller.config);
    } else if (!shared.empty() && !cluster_->uses_zookeeper() && !is_combined_) {
      draft_->remarks.assumed(
          "the controllers have the brokers' settings. Give a controller's file too: some, such as "
          "unclean.leader.election.enable, count only there");
    }
    for (std::vector<Server>* servers : {&cluster_->brokers, &cluster_->controllers}) {
      for (Server& server : *servers)
        std::erase_if(server.config,
                      [&](const ConfigEntry& entry) { return contains(shared, entry); });
    }
  }

  // A controller would otherwise inherit what only the brokers' files say.
  void keep_own_defaults(Config& config) const {
    for (const ConfigEntry& entry : cluster_->config) {
      const ConfigKey* key = modelled_key(Scope::server, entry.key);
      if (key == nullptr || scenario::value_in(config, entry.key)) continue;
      const std::string_view value = default_in(draft_->scenario.kafka, Scope::server, *key);
      if (!value.empty()) config.push_back({entry.key, std::string{value}});
    }
  }

  Draft* draft_;
  scenario::Cluster* cluster_;
  std::vector<ServerFile> broker_files_;
  std::vector<ServerFile> controller_files_;  // of dedicated ones
  std::map<std::optional<BrokerId>, Config> dynamic_;
  IdSet voters_;
  std::size_t quorum_addresses_ = 0;
  bool is_combined_ = false;
};

}  // namespace

void add_servers(Draft& draft, Sieve& sieve) {
  ServerBuilder{draft, sieve}.build();
}

}  // namespace highwater::importer
