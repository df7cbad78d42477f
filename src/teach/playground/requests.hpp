// The page's requests, each answered in a file of its own kind. For this folder's sources only.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "present/report/json_values.hpp"
#include "scenario/load/read.hpp"

namespace highwater::playground {

using report::Json;
using report::json_array;
using scenario::Reading;
using scenario::Scenario;

[[nodiscard]] Reading read_member(const Json& request, const char* name);
[[nodiscard]] Json with_diagnostics(const Reading& reading);
[[nodiscard]] Json refusal(std::string cause);
// Behind `origin`, which is the scenario as it was opened.
[[nodiscard]] std::optional<Scenario> challenge_in(const Json& request);
// Whether it still has the description that it was opened with, and is no longer that scenario.
[[nodiscard]] bool has_outlived_description(const Scenario& scenario, const Json& request);

[[nodiscard]] Json edit(const Json& request);
[[nodiscard]] Json personalise(const Json& request);
[[nodiscard]] Json hand_in(const Json& request);
[[nodiscard]] Json type_in_shell(const Json& request);

}  // namespace highwater::playground
