#include "scenario/import/deployment/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {

bool Fleet::add(const Container& container, const Setting& replicas) {
  std::optional<PropertiesFile> server = read_container(*reading_, container);
  if (!server && !container.runs_zookeeper()) return false;
  const std::int32_t count =
      reading_->count_in(replicas, 0, scenario::limits::brokers.most).value_or(1);
  if (!server)
    (count > 1 || container.names_ensemble() ? joined_zookeepers_ : lone_zookeepers_) += count;
  if (server && count == 0)
    reading_->remarks.warn(replicas.where, "this server is left out, since it has no replicas");
  if (server && count > 0) add_server(std::move(*server), container.environment, count);
  return server.has_value();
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
  if (const Setting* addresses = setting_in(file.settings, "zookeeper.connect"))
    named_zookeepers_ =
        std::max(named_zookeepers_, static_cast<std::int32_t>(split(addresses->value, ",").size()));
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

// Servers that do not know of each other are no ensemble, and only those that brokers use count.
std::int32_t Fleet::ensemble_size() const {
  if (deployment_.controllers + deployment_.voting_brokers > 0) return 0;
  if (joined_zookeepers_ > 0) return joined_zookeepers_;
  return std::min(lone_zookeepers_, std::max(named_zookeepers_, 1));
}

void Fleet::deploy(BrokerId first_id) && {
  if (deployment_.brokers + deployment_.controllers == 0) return;
  deployment_.first_broker = deployment_.first_controller = first_id;
  deployment_.zookeepers = ensemble_size();
  if (joined_zookeepers_ == 0 && deployment_.zookeepers > 1)
    reading_->remarks.warn(
        deployment_.where,
        "the ZooKeeper servers that this names are taken for one ensemble, though nothing here "
        "joins them, as ZOO_SERVERS or ZOOKEEPER_SERVERS would");
  reading_->deploy(deployment_);
}

}  // namespace highwater::importer
