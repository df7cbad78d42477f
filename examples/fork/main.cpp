// Plays ten seconds of a cluster once, and then gives its leader two different futures.
#include <highwater/highwater.hpp>
#include <iostream>

using namespace highwater;
using namespace std::chrono_literals;

namespace {

scenario::Scenario careless_producer() {
  scenario::Scenario plan{.name = "two-futures"};
  plan.topics.push_back({.name = "orders", .layout = scenario::Spread{.replication_factor = 3}});
  scenario::Producer& producer = plan.producers.emplace_back();
  producer.name = "checkout";
  producer.topics = {"orders"};
  producer.config = {{"acks", "1"}};
  return plan;
}

// The simulation is passed by value, which forks it.
void tell_future(std::string_view title, cluster::Simulation fork, const scenario::Action& fault) {
  fork.add_step({.at = 10s, .action = fault, .lasts = 20s});
  const cluster::Result result = fork.finish();
  std::cout << title << ": " << name_of(result.verdict) << ", " << result.records.lost << " of "
            << result.records.acked << " acknowledged records lost\n";
}

}  // namespace

int main() {
  const scenario::Scenario plan = careless_producer();
  const std::vector<scenario::Diagnostic> diagnostics = scenario::validate(plan);
  for (const scenario::Diagnostic& each : diagnostics) std::cerr << to_text(each) << '\n';
  if (has_errors(diagnostics)) return 1;

  cluster::Simulation simulation{plan};
  simulation.run_until(time_zero + 10s);

  using Kind = scenario::Selector::Kind;
  const scenario::Selectors leader{{.kind = Kind::leader, .partition = {"orders", 0}}};
  tell_future("stopped", simulation, scenario::Stop{leader});
  tell_future("cut off", simulation,
              scenario::Isolate{.nodes = leader, .except = {{.kind = Kind::clients}}});
}
