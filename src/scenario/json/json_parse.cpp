// nlohmann/json's SAX parser, fed through an iterator that tells how far it has read.
#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "base/words.hpp"
#include "scenario/json/json.hpp"
#include "scenario/json/leniency.hpp"
#include "scenario/limits.hpp"

namespace highwater::scenario {
namespace {

// A list or a text that is only a little too long is left to the reader, which knows what it holds
// and can name a closer limit.
constexpr std::int64_t longest_list = 2 * limits::list_items.most;
constexpr std::int64_t longest_text = 8 * limits::text_bytes.most;

class TrackedIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  TrackedIterator(const char* at, std::size_t& consumed) : at_(at), consumed_(&consumed) {}

  reference operator*() const { return *at_; }
  TrackedIterator& operator++() {
    ++at_;
    ++*consumed_;
    return *this;
  }
  bool operator==(const TrackedIterator&) const = default;

 private:
  const char* at_;
  std::size_t* consumed_;
};

// The library's message without its position, which is reported apart, or its echo of the input.
std::string syntax_cause(std::string_view message) {
  const std::size_t dash = message.find(" - ");
  if (dash == std::string_view::npos) return "the number is too large";
  message.remove_prefix(dash + 3);
  std::string cause(message.substr(0, message.find("; last read")));
  if (cause.starts_with("invalid string: control character U+000A"))
    return "a string is not closed";
  if (cause == "invalid literal") return cause + R"(; a word needs straight "double quotes")";
  const bool wants_close = cause.ends_with("expected '}'") || cause.ends_with("expected ']'");
  const bool found_value = cause.find("literal;") != std::string::npos ||
                           cause.starts_with("unexpected '{'") ||
                           cause.starts_with("unexpected '['");
  return wants_close && found_value ? cause + "; is a comma missing before it?" : cause;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  ParsedJson build() && {
    const TrackedIterator begin(std::to_address(text_.begin()), consumed_);
    const TrackedIterator end(std::to_address(text_.end()), consumed_);
    if (!nlohmann::json::sax_parse(begin, end, this)) result_.json.reset();
    return std::move(result_);
  }

  // The SAX interface. Returning false stops the parser.
  bool null() { return add({}); }
  bool boolean(bool value) { return add(Json::boolean(value)); }
  bool number_integer(std::int64_t value) { return add(Json::number(std::to_string(value))); }
  bool number_unsigned(std::uint64_t value) { return add(Json::number(std::to_string(value))); }
  bool number_float(double /*value*/, const std::string& text) { return add(Json::number(text)); }
  bool string(std::string& text) { return add(Json::string(text)); }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return null(); }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    Frame& frame = frames_.back();
    if (frame.keys.empty() && frame.json.items.size() > few_keys) {
      for (const Json& member : frame.json.items) frame.keys.insert(lower_case(member.key));
    }
    frame.repeated = frame.keys.empty() ? frame.json.find(name) != nullptr
                                        : !frame.keys.insert(lower_case(name)).second;
    frame.key = std::move(name);
    frame.key_line = line();
    if (frame.repeated) report(in_quotes(*frame.key) + " is given twice");
    return result_.problems.size() < most_repeats;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) {
    report("not valid JSON: " + syntax_cause(error.what()));
    return false;
  }

 private:
  static constexpr std::size_t most_repeats = 100;
  static constexpr std::size_t few_keys = 16;

  // An array or object that is still open.
  struct Frame {
    Json json;
    std::set<std::string> keys;      // of an object that has more than a few
    std::optional<std::string> key;  // that awaits its value
    std::int32_t key_line = 0;
    bool repeated = false;
  };

  // The last character read is left out: after a number it belongs to what follows.
  std::int32_t line() {
    for (; counted_ + 1 < consumed_; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  void report(std::string cause) {
    std::string pointer;
    for (const Frame& frame : frames_) {
      if (frame.json.is_array()) pointer += pointer_step(std::to_string(frame.json.items.size()));
      if (frame.key) pointer += pointer_step(*frame.key);
    }
    result_.problems.push_back({line(), std::move(pointer), std::move(cause)});
  }

  bool open(Json json) {
    json.origin.line = line();
    if (std::ssize(frames_) == limits::nesting.most) {
      report(limits::nesting.exceeded());
      return false;
    }
    frames_.push_back({.json = std::move(json)});
    return true;
  }

  bool close() {
    Json json = std::move(frames_.back().json);
    frames_.pop_back();
    return add(std::move(json));
  }

  // For the value that is to be the next item of the innermost frame.
  [[nodiscard]] const Limit* limit_passed(const Json& json) const {
    if (values_ > limits::values.most) return &limits::values;
    if (std::ssize(json.text) > longest_text) return &limits::text_bytes;
    const bool is_in_long_list = !frames_.empty() && frames_.back().json.is_array() &&
                                 std::ssize(frames_.back().json.items) >= longest_list;
    return is_in_long_list ? &limits::list_items : nullptr;
  }

  bool add(Json json) {
    ++values_;
    if (const Limit* limit = limit_passed(json)) {
      report(limit->exceeded());
      return false;
    }
    if (json.origin.line == 0) json.origin.line = line();
    if (frames_.empty()) {
      result_.json = std::move(json);
      return true;
    }
    Frame& parent = frames_.back();
    if (parent.key) {
      json.key = std::move(*parent.key);
      json.origin.line = parent.key_line;
      parent.key.reset();
    }
    if (!parent.repeated) parent.json.items.push_back(std::move(json));
    return true;
  }

  std::string_view text_;
  std::int64_t values_ = 0;
  std::size_t consumed_ = 0;
  std::size_t counted_ = 0;
  std::int32_t line_ = 1;
  std::vector<Frame> frames_;
  ParsedJson result_;
};

}  // namespace

ParsedJson parse_json(std::string_view bytes) {
  std::string text = to_utf8(bytes);
  blank_out_leniencies(text);
  if (std::ranges::all_of(text, [](char c) { return c == ' ' || c == '\t' || c == '\n'; }))
    return {.problems = {{.line = 1, .cause = "there is no JSON in it"}}};
  // The library would take a zero byte for the end of the input.
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    const auto line = static_cast<std::int32_t>(
        1 + std::ranges::count(std::string_view(text).substr(0, zero), '\n'));
    return {.problems = {{.line = line, .cause = "not text: it holds a zero byte"}}};
  }
  return TreeBuilder(text).build();
}

}  // namespace highwater::scenario
