// The clusters and their nodes, the faults on them, and the messages between them.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/viewer/parts.hpp"
#include "scenario/json/actions.hpp"
#include "scenario/sites.hpp"

namespace highwater::viewer {
namespace {

using cluster::NodeInfo;
using cluster::NodeKind;

std::string_view kind_of(const NodeInfo& node, const scenario::Scenario& scenario) {
  switch (node.kind) {
    case NodeKind::server: break;
    case NodeKind::producer: return "producer";
    case NodeKind::consumer: return node.is_processor ? "processor" : "consumer";
    case NodeKind::mirror: return "mirror";
    case NodeKind::admin: return "admin";
    case NodeKind::probe: return "probe";
    case NodeKind::real:
      return scenario.real_clients[node.index].consumes ? "consumer" : "producer";
  }
  if (node.broker) return "broker";
  return node.zookeeper ? "zookeeper" : "controller";
}

std::string_view acks_text(Acks acks) {
  if (acks == Acks::all) return "all";
  return acks == Acks::leader ? "1" : "0";
}

// "crashed", "running", "running, fenced"
std::string status_text(const replay::Machines::Condition& condition, Mode mode) {
  const std::string_view state = condition.reason.value_or(name_of(condition.state));
  if (!condition.fenced) return std::string{state};
  return fmt::format("{}, {}", state, mode == Mode::kraft ? "fenced" : "no session");
}

// It is drawn within its cluster.
std::string_view rack_text(const cluster::Layout& layout, const NodeInfo& node) {
  const std::string& name = layout.name_of(*node.rack);
  return layout.name_of(node.site).empty() ? std::string_view{name} : scenario::bare_name(name);
}

Json ids_json(const std::vector<NodeId>& nodes) {
  return json_array(nodes, [](NodeId node) { return raw(node); });
}

Json controllers_json(const cluster::Result& result, SiteId site, std::size_t most) {
  Json track = Json::array({Json::array({0, raw(result.layout->first_active_controller(site))})});
  for (const cluster::Happening& each : result.happenings) {
    if (audit::fact_in<ControllerActivated>(each.moment) && track.size() <= most &&
        result.layout->node(each.moment.node).site == site)
      track.push_back({time_json(each.moment.at), raw(each.moment.node)});
  }
  return track;
}

Json disk_json(const replay::Disks::Disk& disk) {
  const auto directory_json = [](const replay::Disks::Directory& directory) {
    return Json::array({directory.percent, directory.is_full, directory.is_offline});
  };
  return {{"capacity", disk.capacity ? Json(*disk.capacity) : Json{}},
          {"directories", json_array(disk.directories, directory_json)}};
}

Json quota_json(const replay::Quotas::Limit& limit) {
  if (!limit.rate) return {};
  return {{"rate", limit.rate->bytes_per_second}, {"hit", limit.was_hit}};
}

// Null unless the fault is on one of several log directories.
Json directory_of(const scenario::Action& action, const scenario::Cluster& cluster) {
  std::optional<std::int32_t> directory;
  if (const auto* fail = std::get_if<scenario::FailDisk>(&action)) directory = fail->dir;
  if (const auto* fill = std::get_if<scenario::FillDisk>(&action)) directory = fill->dir;
  return directory && cluster.disk.volumes > 1 ? Json(*directory) : Json{};
}

}  // namespace

Json clusters_json(const cluster::Result& result, std::size_t most) {
  return json_array(result.layout->sites(), [&](SiteId site) {
    const scenario::Cluster& entry = result.scenario->at(site);
    return Json{{"name", entry.name},
                {"kafka", name_of(result.scenario->release_of(site))},
                {"ownRelease", entry.kafka.has_value()},
                {"controllers", controllers_json(result, site, most)}};
  });
}

Json nodes_json(const cluster::Result& result, const replay::Recording& recording) {
  const replay::Machines& machines = recording.machines;
  const cluster::Layout& layout = *result.layout;
  const cluster::Blueprint blueprint{*result.scenario};
  const auto condition_json = [&](const replay::Machines::Condition& condition) {
    if (condition.absent) return Json{};
    return Json{{"state", name_of(condition.state)},
                {"text", status_text(condition, result.scenario->at(condition.site).mode)},
                {"cluster", raw(condition.site)},
                {"controls", condition.controls},
                {"kafka", condition.kafka ? Json(name_of(*condition.kafka)) : Json{}},
                {"removed", condition.removed},
                {"observes", condition.observes},
                {"moved", condition.has_moved},
                {"assignment",
                 json_array(condition.assignment, [&](auto id) { return layout.name_of(id); })}};
  };
  const auto counts_json = [](const audit::RecordCounts& counts) {
    return Json::array({counts.sent, counts.acked, counts.failed, counts.consumed, counts.aborted});
  };
  Json nodes = Json::array();
  for (NodeId id{}; raw(id) < layout.nodes().size(); id = next(id)) {
    const NodeInfo& node = layout.node(id);
    const auto& producers = blueprint.audit_setups[raw(node.site)].producers;
    const auto acks = producers.find(id);
    nodes.push_back(
        {{"name", node.name},
         {"kind", kind_of(node, *result.scenario)},
         {"cluster", raw(node.site)},
         {"broker", json_of(node.broker)},
         {"rack", node.rack ? Json(rack_text(layout, node)) : Json{}},
         {"group", node.group ? Json(layout.name_of(*node.group)) : Json{}},
         {"acks", acks != producers.end() ? Json(acks_text(acks->second)) : Json{}},
         {"clientId", node.is_client() ? Json((*blueprint.client_ids)[raw(id)]) : Json{}},
         {"disks", track_json(recording.disks.states[raw(id)], disk_json)},
         {"quotas", track_json(recording.quotas.limits[raw(id)], quota_json)},
         {"conditions", track_json(machines.conditions[raw(id)], condition_json)},
         {"counts", track_json(machines.counts[raw(id)], counts_json)}});
  }
  return nodes;
}

Json processors_json(const cluster::Result& result) {
  return json_array(result.status.processors, [](const cluster::ProcessorStatus& processor) {
    return Json{{"node", raw(processor.consumer.id)},
                {"processed", processor.counts.processed},
                {"duplicated", processor.counts.duplicated},
                {"missing", processor.counts.missing}};
  });
}

Json faults_json(const cluster::Result& result, const replay::Machines& machines,
                 std::size_t most) {
  const std::span faults{machines.faults.data(), std::min(machines.faults.size(), most)};
  return json_array(faults, [&](const replay::Machines::Span& span) {
    const scenario::Action& action = result.scenario->timeline[span.hold.step].action;
    const bool is_of_links = !std::holds_alternative<scenario::Isolate>(action) &&
                             !std::holds_alternative<scenario::Lag>(action);
    const SiteId site = result.layout->node(span.hold.nodes.front()).site;
    return Json{{"action", name_of(action)},
                {"directory", directory_of(action, result.scenario->at(site))},
                {"from", time_json(span.from)},
                {"until", time_json(std::min(span.until, result.ended_at))},
                {"nodes", ids_json(span.hold.nodes)},
                {"peers", is_of_links ? ids_json(span.hold.peers) : Json::array()}};
  });
}

// Flat, since there are many: sent, the time until it was read or -1, from, to, and its kind.
Json traffic_json(const replay::Traffic& traffic) {
  Json kinds = Json::array();
  Json flights = Json::array();
  std::map<std::pair<Api, bool>, std::size_t> places;
  for (const replay::Traffic::Flight& flight : traffic.flights()) {
    const auto [kind, is_new] = places.try_emplace({flight.api, flight.is_request}, kinds.size());
    if (is_new) {
      const bool moves_records =
          contains(std::array{Api::produce, Api::consumer_fetch, Api::replica_fetch}, flight.api);
      kinds.push_back(
          {{"api", name_of(flight.api)}, {"request", flight.is_request}, {"data", moves_records}});
    }
    flights.push_back(time_json(flight.sent));
    flights.push_back(flight.read ? (*flight.read - flight.sent).count() : -1);
    flights.push_back(raw(flight.from));
    flights.push_back(raw(flight.to));
    flights.push_back(kind->second);
  }
  return {{"kinds", std::move(kinds)}, {"flights", std::move(flights)}};
}

}  // namespace highwater::viewer
