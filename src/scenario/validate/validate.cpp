#include "scenario/validate/validate.hpp"

#include "scenario/validate/passes.hpp"

namespace highwater::scenario {

std::vector<Diagnostic> validate(const Scenario& scenario) {
  Problems problems;
  check_values(document_of(scenario), problems);
  check_references(scenario, {}, problems);
  return problems.take();
}

}  // namespace highwater::scenario
