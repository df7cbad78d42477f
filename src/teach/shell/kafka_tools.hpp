// Kafka's own command-line tools, as tutorials print them.
#pragma once

#include <optional>
#include <string>

#include "teach/shell/session.hpp"
#include "teach/shell/words.hpp"

namespace highwater::shell {

// What the tool prints. None if the words name no such tool. Whatever stands before its name, such
// as `docker exec -it kafka`, is passed over, and so is its folder.
[[nodiscard]] std::optional<std::string> run_kafka_tool(Session& session, Words words);

// Plays on until the admin step that was added last has been answered. None if that takes longer
// than the admin client would wait.
[[nodiscard]] std::optional<AdminFinished> await_answer(Session& session);

}  // namespace highwater::shell
