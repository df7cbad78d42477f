#include "teach/course/marks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "present/report/csv.hpp"
#include "present/report/json.hpp"
#include "scenario/json/json.hpp"
#include "teach/course/variant.hpp"

namespace highwater::course {
namespace {

bool has_passed(const Marked& answer) {
  return answer.grade.mark == Grade::Mark::passed;
}

std::string marks_line(const Marked& answer) {
  const Grade& grade = answer.grade;
  std::array<std::string, 9> cells{answer.file, std::string{name_of(grade.mark)},
                                   fmt::format("{}", fmt::join(grade.reasons, " "))};
  if (grade.result) {
    cells[3] = std::to_string(grade.faults);
    cells[4] = name_of(grade.result->verdict);
    cells[5] = std::to_string(grade.result->records.acked);
    cells[6] = std::to_string(grade.result->records.lost);
    cells[7] = "#" + report::digest_text(grade.result->digest);  // or 12e45… would be a number
  }
  cells[8] = answer.student;
  return report::csv_line(cells);
}

}  // namespace

void disallow_shared_names(std::span<Marked> answers) {
  std::map<std::string, std::vector<Marked*>> passed;
  for (Marked& answer : answers) {
    if (has_passed(answer) && !answer.student.empty())
      passed[plain_name(answer.student)].push_back(&answer);
  }
  for (const auto& [name, namesakes] : passed) {
    for (std::size_t place = 0; place < namesakes.size() && namesakes.size() > 1; ++place) {
      Grade& grade = namesakes[place]->grade;
      grade.mark = Grade::Mark::disallowed;
      grade.reasons = {fmt::format("It solves the challenge, but so does {}, under the same name.",
                                   namesakes[place == 0 ? 1 : 0]->file)};
    }
  }
}

std::string marks_csv(std::span<const Marked> answers) {
  std::string table = report::csv_line(std::to_array<std::string>(
      {"file", "mark", "reason", "faults", "verdict", "acked", "lost", "digest", "student"}));
  for (const Marked& answer : answers) table += marks_line(answer);
  return table;
}

std::string gradescope_json(std::span<const Marked> answers) {
  using scenario::Json;
  Json results = Json::object();
  results.set("score", Json::number(std::ranges::any_of(answers, has_passed) ? "1" : "0"));
  Json& tests = results.set("tests", Json::array());
  for (const Marked& answer : answers) {
    Json& test = tests.items.emplace_back(Json::object());
    test.set("name", Json::string(to_utf8(answer.file)));
    test.set("status", Json::string(has_passed(answer) ? "passed" : "failed"));
    test.set("output",
             Json::string(to_utf8(fmt::format("{}", fmt::join(answer.grade.reasons, "\n")))));
    test.set("output_format", Json::string("text"));
  }
  return to_page(results);
}

}  // namespace highwater::course
