// Gathers diagnostics while a scenario is read and checked, and finds their lines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scenario/diagnostic.hpp"
#include "scenario/json/json.hpp"
#include "scenario/limits.hpp"

namespace highwater::scenario {

class Problems {
 public:
  Problems() = default;
  // Pointers are looked up in `source`, which must outlive this.
  Problems(std::string_view file, const Json& source) : file_(file), source_(&source) {}

  // Returns the origin for the values that this flag sets.
  Origin add_flag(std::string text);
  // From now on, item N of that top-level list stands for item `sources[N]` in the file.
  void renumber(const std::string& list, std::vector<std::size_t> sources);
  // From now on, the items of `list` from `first` on are those of `other`.
  void continue_list(std::string list, std::size_t first, std::string other) {
    continuation_ = {std::move(list), first, std::move(other)};
  }
  // Until the next call, pointers are into one of `clusters` by itself: see SiteAlone.
  struct Focus {
    std::size_t cluster = 0;
    std::map<std::string, std::vector<std::size_t>> sources;
  };
  void focus(std::optional<Focus> focus) { focus_ = std::move(focus); }

  // A value gets one error, and then nothing within it gets another. A warning is given once.
  void add(Severity severity, std::string_view pointer, std::string cause);
  void add_at(Severity severity, Origin origin, std::string pointer, std::string cause);
  // Counts the value as faulty without a word, because another error explains it.
  void hush(std::string_view pointer);
  [[nodiscard]] bool is_faulty(std::string_view pointer) const;
  // So many errors that looking for more would help nobody.
  [[nodiscard]] bool full() const { return errors_ > most_errors; }

  // The flags' first, then the file's by line.
  [[nodiscard]] std::vector<Diagnostic> take();

 private:
  static constexpr int most_errors = 200;

  [[nodiscard]] std::string in_file(std::string_view pointer) const;
  [[nodiscard]] std::pair<Origin, std::string> locate(const std::string& pointer) const;

  std::string file_;
  const Json* source_ = nullptr;
  std::vector<std::string> flags_;
  std::map<std::string, std::vector<std::size_t>> sources_;
  std::optional<Focus> focus_;
  std::tuple<std::string, std::size_t, std::string> continuation_;
  std::set<std::string, std::less<>> faulty_;
  std::set<std::string> warned_;
  std::set<std::pair<std::int32_t, std::string>> blamed_flags_;
  std::multimap<std::int32_t, Diagnostic> by_line_;
  int errors_ = 0;
};

// One value in a scenario, by its JSON pointer.
class Place {
 public:
  explicit Place(Problems& problems) : problems_(&problems) {}

  [[nodiscard]] Place operator/(std::string_view name) const;
  [[nodiscard]] Place operator/(std::size_t index) const { return *this / std::to_string(index); }

  void report(Severity severity, std::string cause) const {
    problems_->add(severity, pointer_, std::move(cause));
  }
  void error(std::string cause) const { report(Severity::error, std::move(cause)); }
  void warn(std::string cause) const { report(Severity::warning, std::move(cause)); }
  // `what` is a real part of Kafka, or of the scenario format.
  void not_simulated(std::string_view what, std::string_view advice = {}) const;
  void exceeds(const Limit& limit) const;
  // Reports the limit if the amount is beyond it.
  [[nodiscard]] bool within(const Limit& limit, std::int64_t amount) const;

  void hush() const { problems_->hush(pointer_); }
  [[nodiscard]] bool is_faulty() const { return problems_->is_faulty(pointer_); }
  [[nodiscard]] bool gave_up() const { return problems_->full(); }

 private:
  Problems* problems_;
  std::string pointer_;
};

}  // namespace highwater::scenario
