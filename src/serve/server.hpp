// The sockets and the wall clock of `serve`, on one thread.
#pragma once

#include "serve/console.hpp"

namespace highwater::serve {

struct ServerOptions {
  std::string address = "127.0.0.1";
  std::int32_t first_port = 9092;  // 0: any that are free
  std::int64_t speed_percent = 100;
  wire::ServingOptions serving;  // but for its host, ports and time
  Console::Print print;
  std::function<bool()> is_interrupted;
};

struct Served {
  scenario::Scenario recording;
  bool has_refused_command = false;
};

// It could not listen.
struct CannotServe : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Prints the addresses once it listens, and serves until `quit` or an interrupt.
[[nodiscard]] Served serve(scenario::Scenario scenario, ServerOptions options);

}  // namespace highwater::serve
