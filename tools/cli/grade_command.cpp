#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "present/report/phrases.hpp"
#include "teach/course/grade.hpp"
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

course::Grade grade_file(const scenario::Scenario& challenge, const std::string& file) {
  const scenario::Reading reading = scenario::load(file);
  if (!reading.scenario) return {Mark::unreadable, {to_text(*first_error(reading.diagnostics))}};
  RunListener listener{"grading"};
  try {
    return course::grade(challenge, *reading.scenario, &listener);
  } catch (const std::logic_error& bug) {
    return {Mark::ungraded, {fmt::format("this is a bug in Highwater: {}", bug.what())}};
  }
}

}  // namespace

Exit grade_command(const GradeArguments& arguments) {
  const std::optional<scenario::Scenario> challenge = load_aloud(arguments.challenge, {}).scenario;
  if (!challenge) return Exit::bad_input;
  if (const std::optional<std::string> why = course::why_no_challenge(*challenge))
    throw UserError(fmt::format("{} is no challenge: {}", arguments.challenge, *why));
  const std::vector<std::string> files = answer_files(arguments);
  check_distinct(files, {{"--csv", &arguments.csv}});
  check_distinct({arguments.challenge}, {{"--csv", &arguments.csv}});
  defer_interrupts();
  std::optional<OutputFile> csv;
  if (arguments.csv) csv.emplace(*arguments.csv).check();

  std::string table = course::grades_csv_heading();
  std::vector<Mark> marks;
  for (const std::string& file : files) {
    if (is_interrupted()) throw Interrupted{};
    const course::Grade grade = grade_file(*challenge, file);
    table += course::grade_csv_line(file, grade);
    marks.push_back(grade.mark);
  }
  if (csv) {
    csv->commit(table);
  } else {
    print(table);
  }
  say(fmt::format("{} of {} passed.", std::ranges::count(marks, Mark::passed),
                  report::counted(std::ssize(marks), "answer")));
  return contains(marks, Mark::ungraded) ? Exit::bug : Exit::fine;
}

}  // namespace highwater::cli
