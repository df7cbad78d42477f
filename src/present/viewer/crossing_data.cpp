// What goes from one cluster to another: records by a mirror, and clients by a fail-over.
#include "present/viewer/parts.hpp"

namespace highwater::viewer {

Json mirrors_json(const cluster::Result& result, const replay::Mirrors& mirrors) {
  const scenario::Scenario& scenario = *result.scenario;
  const auto lag_json = [](const cluster::MirrorLag& behind) {
    return Json::array({behind.records, behind.since ? time_json(*behind.since) : Json{}});
  };
  return json_array(result.status.mirrors, [&](const audit::MirrorAccount& account) {
    const scenario::Mirror& entry = scenario.mirrors[result.layout->node(account.id).index];
    return Json{{"node", raw(account.id)},
                {"from", raw(scenario.site_named(entry.from).value())},
                {"to", raw(scenario.site_named(entry.to).value())},
                {"lags", track_json(mirrors.lags_of(account.id), lag_json)},
                {"mirrored", account.mirrored},
                {"missing", account.missing},
                {"duplicated", account.duplicated},
                {"orphaned", account.orphaned},
                {"longestLag", account.max_lag.count()}};
  });
}

Json fail_overs_json(const cluster::Result& result) {
  return json_array(result.fail_overs, [](const audit::FailOverAccount& move) {
    return Json{{"at", time_json(move.at)},
                {"to", raw(move.to)},
                {"clients", json_array(move.clients, [](NodeId client) { return raw(client); })},
                {"leftBehind", move.left_behind},
                {"reread", move.reread},
                {"skipped", move.skipped},
                {"recovery", move.recovery ? Json(move.recovery->count()) : Json{}}};
  });
}

}  // namespace highwater::viewer
