// From the words of a command to the JSON of a step or a client.
//
//   crash leader(orders-0) for 20s      cut from=1 to=2,3      alter_config orders
//   retention.ms=1000
//
// A value follows its field's name or an equals sign. Values without a name fill the fields in the
// order in which the scenario format declares them. A name with a dot is a key of Kafka's config.
#pragma once

#include <string>
#include <string_view>

#include "scenario/json/actions.hpp"
#include "scenario/json/json.hpp"
#include "teach/shell/words.hpp"

namespace highwater::shell {

[[nodiscard]] scenario::Json step_json(const scenario::ActionInfo& action, Words words);
[[nodiscard]] scenario::Json expectation_json(Words words);
[[nodiscard]] scenario::Json producer_json(Words words);
[[nodiscard]] scenario::Json consumer_json(Words words);
// As a scenario file would have it.
[[nodiscard]] scenario::Json json_in(std::string_view text);

// "cut [FROM] [TO] [ONE_WAY] [for DURATION]"
[[nodiscard]] std::string usage_of(const scenario::ActionInfo& action);

}  // namespace highwater::shell
