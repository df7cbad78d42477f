// The few words that sum up a run, wherever it is shown.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "run/result.hpp"
#include "scenario/diagnostic.hpp"

namespace highwater::report {

// "Kafka 4.4, 3 brokers, 3 controllers, seed 1"
[[nodiscard]] std::string setting_text(const scenario::Scenario& scenario);
// "20 of 600 acknowledged records lost."
[[nodiscard]] std::string verdict_summary(const cluster::Result& result);
// "acked-loss (permitted by acks=1)"
[[nodiscard]] std::string label_of(const audit::Finding& finding);
// "lost: expected 0, found 20"
[[nodiscard]] std::string tell_failure(const cluster::Result& result,
                                       const cluster::ExpectationResult& expectation);

// The warnings that could change a verdict.
[[nodiscard]] std::vector<std::string> caveats_in(
    std::span<const scenario::Diagnostic> diagnostics);
// With what the run itself has shown.
[[nodiscard]] std::vector<std::string> caveats_of(
    const cluster::Result& result, std::span<const scenario::Diagnostic> diagnostics);

// Their places, the gravest first.
[[nodiscard]] std::vector<std::size_t> by_gravity(const std::vector<audit::Finding>& findings);
// A record that was acknowledged and committed makes two findings. One story serves both.
[[nodiscard]] bool repeats_a_story(const cluster::Result& result, const audit::Finding& finding);

}  // namespace highwater::report
