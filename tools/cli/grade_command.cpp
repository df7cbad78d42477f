#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "present/report/phrases.hpp"
#include "teach/course/marks.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/run_listener.hpp"

namespace highwater::cli {
namespace {

using Mark = course::Grade::Mark;

// Whatever a student called it, a file gets a row. Only hidden ones are passed over.
std::vector<std::string> files_below(const std::filesystem::path& folder) {
  std::vector<std::string> files;
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry{folder, error};
  for (; !error && entry != std::filesystem::end(entry); entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored)) {
      files.push_back(entry->path().string());
    }
  }
  if (error) throw UserError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  if (files.empty()) throw UserError(folder.string() + " holds no files");
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> answer_files(const GradeArguments& arguments) {
  std::vector<std::string> files;
  for (const std::string& path : arguments.answers) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
      std::ranges::move(files_below(path), std::back_inserter(files));
    } else if (std::filesystem::exists(path, ignored)) {
      files.push_back(path);
    } else {
      throw UserError(path + ": no such file or folder");
    }
  }
  // The table of an earlier grading may lie among them.
  std::erase_if(files, [&](const std::string& file) {
    std::error_code ignored;
    return arguments.csv && lower_case(file).ends_with(".csv") &&
           std::filesystem::equivalent(file, *arguments.csv, ignored);
  });
  return files;
}

course::Marked mark_file(const scenario::Scenario& challenge, const std::string& file,
                         const GradeArguments& arguments) {
  scenario::Reading reading = scenario::load(file);
  if (!reading.scenario)
    return {file, "", {Mark::unreadable, {to_text(*first_error(reading.diagnostics))}}};
  const std::string student = arguments.student.value_or(course::student_of(*reading.scenario));
  RunListener listener{"grading"};
  try {
    return {file, student,
            course::grade(challenge, course::as_attempt(std::move(*reading.scenario), student),
                          &listener)};
  } catch (const std::logic_error& bug) {
    return {file,
            student,
            {Mark::ungraded, {fmt::format("this is a bug in Highwater: {}", bug.what())}}};
  }
}

void require_names(scenario::Challenge& rules) {
  using enum scenario::Variation;
  if (rules.vary.empty()) rules.vary = {brokers, times, counts};
}

}  // namespace

Exit grade_command(const GradeArguments& arguments) {
  std::optional<scenario::Scenario> challenge = load_aloud(arguments.challenge, {}).scenario;
  if (!challenge) return Exit::bad_input;
  if (const std::optional<std::string> why = course::why_no_challenge(*challenge))
    throw UserError(fmt::format("{} is no challenge: {}", arguments.challenge, *why));
  if (arguments.vary || arguments.student) require_names(*challenge->challenge);
  const std::vector<std::string> files = answer_files(arguments);
  std::vector<std::string> inputs = files;
  inputs.push_back(arguments.challenge);
  check_distinct(inputs, {{"--csv", &arguments.csv}, {"--gradescope", &arguments.gradescope}});
  defer_interrupts();
  std::optional<OutputFile> csv;
  if (arguments.csv) csv.emplace(*arguments.csv).check();

  std::vector<course::Marked> answers;
  for (const std::string& file : files) {
    if (is_interrupted()) throw Interrupted{};
    answers.push_back(mark_file(*challenge, file, arguments));
  }
  if (!arguments.student) disallow_shared_names(answers);
  if (csv) {
    csv->commit(marks_csv(answers));
  } else {
    print(marks_csv(answers));
  }
  if (arguments.gradescope) save(*arguments.gradescope, gradescope_json(answers));
  const auto count = [&](Mark mark) {
    return std::ranges::count(answers, mark,
                              [](const course::Marked& each) { return each.grade.mark; });
  };
  say(fmt::format("{} of {} passed.", count(Mark::passed),
                  report::counted(std::ssize(answers), "answer")));
  return count(Mark::ungraded) > 0 ? Exit::bug : Exit::fine;
}

}  // namespace highwater::cli
