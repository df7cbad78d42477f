#include "scenario/import/deployment/fleet.hpp"

#include <algorithm>

#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

std::string_view value_or_empty(const Settings& settings, std::string_view key) {
  const Setting* setting = setting_in(settings, key);
  return setting != nullptr ? std::string_view{setting->value} : "";
}

std::set<std::string> quorum_named_by(const Settings& settings) {
  std::set<std::string> members;
  for (const char* key : {"zookeeper.connect", "controller.quorum.voters"}) {
    for (const std::string_view member : split(value_or_empty(settings, key), ", "))
      members.emplace(member.substr(0, member.find_first_of("@:")));
  }
  return members;
}

}  // namespace

void Fleet::add(const Container& container, const Setting& replicas) {
  std::optional<PropertiesFile> server = read_container(*reading_, container);
  if (!server && !container.runs_zookeeper()) return;
  const std::int32_t count =
      reading_->count_in(replicas, 0, scenario::limits::brokers.most).value_or(1);
  if (!server) deployment_.zookeepers += count;
  if (server && count > 0) add_server(std::move(*server), count);
}

void Fleet::add_server(PropertiesFile file, std::int32_t count) {
  // Each of several works its own id out as it starts.
  std::erase_if(file.settings, [&](const Setting& each) {
    return is_listed(each.key, "node.id broker.id") && (count > 1 || has_placeholder(each.value));
  });
  const std::string_view node_id = value_or_empty(file.settings, "node.id");
  const std::string id{node_id.empty() ? value_or_empty(file.settings, "broker.id") : node_id};
  const std::set<std::string> quorum = quorum_named_by(file.settings);
  const auto is_known = [&](const std::string& member) { return quorum_->contains(member); };
  if ((broker_id_in(id) && !ids_.insert(id).second) ||
      (quorum_ && !quorum.empty() && std::ranges::none_of(quorum, is_known))) {
    reading_->remarks.error(file.where, "this server is of a second cluster; give one at a time");
    return;
  }
  if (!quorum.empty()) quorum_ = quorum;
  const std::string_view roles = value_or_empty(file.settings, "process.roles");
  const bool is_controller = mentions(roles, "controller");
  const bool is_broker = mentions(roles, "broker") || !is_controller;
  deployment_.where = file.where;
  deployment_.brokers += is_broker ? count : 0;
  deployment_.voting_brokers += is_broker && is_controller ? count : 0;
  deployment_.controllers += is_broker ? 0 : count;
  reading_->facts.servers.push_back(std::move(file));
}

void Fleet::deploy(BrokerId first_id) && {
  if (deployment_.brokers + deployment_.controllers == 0) return;
  deployment_.first_broker = deployment_.first_controller = first_id;
  reading_->deploy(deployment_);
}

}  // namespace highwater::importer
