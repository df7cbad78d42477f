#include "scenario/import/deployment/membership.hpp"

#include <algorithm>

#include "scenario/import/readers.hpp"

namespace highwater::importer {
namespace {

std::string_view value_or_empty(const Settings& settings, std::string_view key) {
  const Setting* setting = setting_in(settings, key);
  return setting != nullptr ? std::string_view{setting->value} : "";
}

// A voter counts by its id too, since it may call itself localhost where others have its name.
std::set<std::string> quorum_named_by(const Settings& settings) {
  std::set<std::string> members;
  const std::string_view ensemble = value_or_empty(settings, "zookeeper.connect");
  for (const std::string_view address : split(ensemble.substr(0, ensemble.find('/')), ", "))
    members.insert(std::string{address} + (mentions(address, ":") ? "" : ":2181"));
  for (const char* key : {"controller.quorum.voters", "controller.quorum.bootstrap.servers"}) {
    for (const std::string_view part : split(value_or_empty(settings, key), ", @\n"))
      members.emplace(part);
  }
  return members;
}

// The first to be seen is what the others must have.
bool agrees(std::optional<std::string>& first, std::string_view value) {
  if (!first) first = value;
  return *first == value;
}

}  // namespace

std::optional<std::string_view> ClusterMembership::admit(const Settings& settings,
                                                         const Settings& environment,
                                                         std::int32_t count) {
  if (!shares_cluster_id(environment)) return "it has another cluster id";
  if (!shares_quorum(settings)) return "it names other controllers or ZooKeeper servers";
  if (!shares_chroot(settings)) return "it has another path in ZooKeeper";
  if (!has_own_id(settings)) return "an earlier server has its id";
  if (!fits_among_voters(settings, count))
    return "there are more controllers than its controller.quorum.voters names";
  return std::nullopt;
}

bool ClusterMembership::has_own_id(const Settings& settings) {
  const std::string_view node_id = value_or_empty(settings, "node.id");
  const std::string id{node_id.empty() ? value_or_empty(settings, "broker.id") : node_id};
  return !broker_id_in(id) || ids_.insert(id).second;
}

bool ClusterMembership::shares_cluster_id(const Settings& environment) {
  return std::ranges::all_of(split("CLUSTER_ID KAFKA_CLUSTER_ID KAFKA_KRAFT_CLUSTER_ID", " "),
                             [&](std::string_view name) {
                               const std::string_view id = value_or_empty(environment, name);
                               return id.empty() || has_placeholder(id) || agrees(cluster_id_, id);
                             });
}

bool ClusterMembership::shares_quorum(const Settings& settings) {
  const std::set<std::string> named = quorum_named_by(settings);
  const auto is_known = [this](const std::string& member) { return quorum_.contains(member); };
  if (!quorum_.empty() && !named.empty() && std::ranges::none_of(named, is_known)) return false;
  quorum_.insert(named.begin(), named.end());
  return true;
}

// One ensemble may serve several clusters, each beneath a path of its own.
bool ClusterMembership::shares_chroot(const Settings& settings) {
  const std::string_view ensemble = value_or_empty(settings, "zookeeper.connect");
  if (ensemble.empty() || has_placeholder(ensemble)) return true;
  const std::size_t slash = ensemble.find('/');
  return agrees(chroot_, slash == std::string_view::npos ? "" : ensemble.substr(slash + 1));
}

// Where each pod works its own id out, only this tells two quorums with the same ids apart.
bool ClusterMembership::fits_among_voters(const Settings& settings, std::int32_t count) {
  if (!mentions(value_or_empty(settings, "process.roles"), "controller")) return true;
  controllers_ += count;
  const auto voters = split(value_or_empty(settings, "controller.quorum.voters"), ", \n");
  const bool is_countable =
      !voters.empty() && std::ranges::all_of(voters, [](std::string_view voter) {
        return broker_id_in(voter.substr(0, voter.find('@'))).has_value();
      });
  return !is_countable || controllers_ <= std::ssize(voters);
}

}  // namespace highwater::importer
