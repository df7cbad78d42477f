#include "scenario/json/problems.hpp"

#include <fmt/format.h>

#include "base/words.hpp"

namespace highwater::scenario {
namespace {

void renumber_item(const std::map<std::string, std::vector<std::size_t>>& sources,
                   std::vector<std::string>& tokens) {
  const auto list = tokens.size() < 2 ? sources.end() : sources.find(tokens[0]);
  if (list == sources.end()) return;
  const std::optional<std::size_t> index = array_index(tokens[1]);
  if (index && *index < list->second.size()) tokens[1] = std::to_string(list->second[*index]);
}

}  // namespace

Origin Problems::add_flag(std::string text) {
  flags_.push_back(std::move(text));
  return {.flag = static_cast<std::int32_t>(flags_.size())};
}

void Problems::renumber(const std::string& list, std::vector<std::size_t> sources) {
  sources_[list] = std::move(sources);
}

void Problems::add(Severity severity, std::string_view pointer, std::string cause) {
  if (full() || is_faulty(pointer)) return;
  if (severity == Severity::error) {
    hush(pointer);
  } else if (!warned_.insert(cause).second) {
    return;
  }
  auto [origin, shown] = locate(in_file(pointer));
  add_at(severity, origin, std::move(shown), std::move(cause));
}

void Problems::hush(std::string_view pointer) {
  faulty_.insert(lower_case(in_file(pointer)));
}

bool Problems::is_faulty(std::string_view pointer) const {
  if (faulty_.empty()) return false;
  const std::string whole = lower_case(in_file(pointer));
  std::string_view part = whole;
  for (; !faulty_.contains(part); part = part.substr(0, part.rfind('/'))) {
    if (part.empty()) return false;
  }
  return true;
}

std::vector<Diagnostic> Problems::take() {
  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(by_line_.size() + 1);
  for (auto& [line, diagnostic] : by_line_) diagnostics.push_back(std::move(diagnostic));
  if (full())
    diagnostics.push_back({.file = file_, .cause = "too many errors; the rest are not listed"});
  return diagnostics;
}

std::string Problems::in_file(std::string_view pointer) const {
  std::vector<std::string> tokens = pointer_tokens(pointer);
  if (focus_ && !tokens.empty() && tokens[0] == "cluster") {
    tokens[0] = std::to_string(focus_->cluster);
    tokens.insert(tokens.begin(), "clusters");
  }
  if (focus_) renumber_item(focus_->sources, tokens);
  const auto& [list, first, other] = continuation_;
  if (tokens.size() >= 2 && tokens[0] == list && array_index(tokens[1]) >= first) {
    tokens[0] = other;
    tokens[1] = std::to_string(*array_index(tokens[1]) - first);
    if (tokens.size() > 2 && tokens[2] == "topic") tokens[2] = "input";
  }
  renumber_item(sources_, tokens);
  std::string renumbered;
  for (const std::string& token : tokens) renumbered += pointer_step(token);
  return renumbered;
}

// A missing member is blamed on its object, and what a short form stands for on that short form.
std::pair<Origin, std::string> Problems::locate(const std::string& pointer) const {
  if (source_ == nullptr) return {{}, pointer};
  const Json* at = source_;
  bool missing = false;
  std::string shown;
  for (const std::string& token : pointer_tokens(pointer)) {
    const std::optional<std::size_t> index = array_index(token);
    const Json* next = missing ? nullptr : at->find(token);
    if (!missing && at->is_array() && index && *index < at->items.size()) next = &at->items[*index];
    if (next == nullptr && !missing) {
      if (at->is_scalar()) break;
      if (at->is_object() && index == 0) continue;  // one object in place of a list
    }
    missing = next == nullptr;
    if (!missing) at = next;
    shown += pointer_step(token);
  }
  return {at->origin, shown};
}

void Problems::add_at(Severity severity, Origin origin, std::string pointer, std::string cause) {
  if (full()) return;
  // One flag can set many values.
  if (origin.flag > 0 && !blamed_flags_.emplace(origin.flag, cause).second) return;
  if (severity == Severity::error && ++errors_ > most_errors) return;
  const std::string& source =
      origin.flag > 0 ? flags_.at(static_cast<std::size_t>(origin.flag) - 1) : file_;
  by_line_.emplace(origin.line,
                   Diagnostic{severity, source, origin.line, std::move(pointer), std::move(cause)});
}

Place Place::operator/(std::string_view name) const {
  Place inner = *this;
  inner.pointer_ += pointer_step(name);
  return inner;
}

void Place::not_simulated(std::string_view what, std::string_view advice) const {
  error(fmt::format("{} is not simulated by this version{}{}", what, advice.empty() ? "" : "; ",
                    advice));
}

void Place::exceeds(const Limit& limit) const {
  error(limit.exceeded());
}

bool Place::within(const Limit& limit, std::int64_t amount) const {
  if (amount > limit.most) exceeds(limit);
  return amount <= limit.most;
}

}  // namespace highwater::scenario
