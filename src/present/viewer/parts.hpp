// The parts of a run's data. For this folder's sources only.
#pragma once

#include <string>
#include <vector>

#include "present/replay/recording.hpp"
#include "present/report/json_values.hpp"
#include "run/result.hpp"

namespace highwater::viewer {

using report::Json;
using report::json_array;
using report::json_of;

inline Json time_json(Instant at) {
  return at.time_since_epoch().count();
}

// [[time, value], ...]
template <class Value, class Convert>
Json track_json(const replay::Track<Value>& track, Convert convert) {
  return json_array(track, [&](const replay::Frame<Value>& frame) {
    return Json::array({time_json(frame.at), convert(frame.value)});
  });
}

// It can stand in a script element: no user's text can end that, or open a comment.
[[nodiscard]] std::string embeddable(const Json& json);

// `most` limits the changes of controller.
[[nodiscard]] Json clusters_json(const cluster::Result& result, std::size_t most);
[[nodiscard]] Json mirrors_json(const cluster::Result& result, const replay::Mirrors& mirrors);
[[nodiscard]] Json fail_overs_json(const cluster::Result& result);
[[nodiscard]] Json processors_json(const cluster::Result& result);
[[nodiscard]] Json nodes_json(const cluster::Result& result, const replay::Recording& recording);
[[nodiscard]] Json faults_json(const cluster::Result& result, const replay::Machines& machines,
                               std::size_t most);
[[nodiscard]] Json operations_json(const cluster::Result& result, std::size_t most);
[[nodiscard]] Json traffic_json(const replay::Traffic& traffic);
// `most` limits the truncations of each partition.
[[nodiscard]] Json partitions_json(const cluster::Result& result, const replay::Logs& logs,
                                   std::size_t most);
[[nodiscard]] Json journeys_json(const cluster::Result& result, const replay::Journeys& journeys);
[[nodiscard]] Json charts_json(const cluster::Metrics& metrics);

}  // namespace highwater::viewer
