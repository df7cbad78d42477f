#pragma once

#include <span>

#include "explore/check/check.hpp"
#include "explore/check/examiner.hpp"
#include "explore/fuzz/partition_class.hpp"

namespace highwater::check {

struct Examined {
  explore::PartitionClass members;
  const Examination* examination = nullptr;
};

// A topic has the worst of its classes. A group has that of the partition which keeps its offsets,
// and loses what it skips.
[[nodiscard]] Matrix matrix_of(const scenario::Scenario& scenario,
                               std::span<const Examined> classes);

}  // namespace highwater::check
