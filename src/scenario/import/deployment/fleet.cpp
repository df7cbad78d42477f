#include "scenario/import/deployment/fleet.hpp"

#include <fmt/format.h>

#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {

void Fleet::add(const Container& container, const Setting& replicas) {
  std::optional<PropertiesFile> server = read_container(*reading_, container);
  if (!server && !container.runs_zookeeper()) return;
  const std::int32_t count =
      reading_->count_in(replicas, 0, scenario::limits::brokers.most).value_or(1);
  if (!server) deployment_.zookeepers += count;
  if (server && count > 0) add_server(std::move(*server), container.environment, count);
}

void Fleet::add_server(PropertiesFile file, const Settings& environment, std::int32_t count) {
  // Each of several works its own id out as it starts.
  std::erase_if(file.settings, [&](const Setting& each) {
    return is_listed(each.key, "node.id broker.id") && (count > 1 || has_placeholder(each.value));
  });
  if (const auto sign = membership_.admit(file.settings, environment, count)) {
    reading_->refuse(file.where, fmt::format("this server is of a second cluster: {}", *sign),
                     "one at a time");
    return;
  }
  const Setting* given_roles = setting_in(file.settings, "process.roles");
  const std::string roles = given_roles != nullptr ? given_roles->value : "";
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
