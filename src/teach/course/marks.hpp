// The marks of a class.
#pragma once

#include <span>
#include <string>

#include "teach/course/grade.hpp"

namespace highwater::course {

struct Marked {
  std::string file;
  std::string student;
  Grade grade;
};

// A copy that kept its owner's name would otherwise pass.
void disallow_shared_names(std::span<Marked> answers);

[[nodiscard]] std::string marks_csv(std::span<const Marked> answers);
// The results.json of an autograder, with one point for the best of the answers.
[[nodiscard]] std::string gradescope_json(std::span<const Marked> answers);

}  // namespace highwater::course
