#pragma once

#include <functional>
#include <string_view>

#include "present/report/json_values.hpp"

namespace highwater::report {

// Writes one indented object member by member, so that a large one is never held whole.
class JsonStream {
 public:
  using Sink = std::function<void(std::string_view)>;

  // `fill(stream)` gives it its members.
  static void write(const Sink& sink, const auto& fill) {
    JsonStream stream{sink};
    stream.enclose('{', '}', [&] { fill(stream); });
    sink(stream.text_ += '\n');
  }

  // Names are the program's own, and need no escapes.
  void add(std::string_view name, const Json& value) {
    begin_member(name);
    put(value);
  }
  void add_array(std::string_view name, const auto& items, const auto& convert) {
    add_each(name, items, [&](const auto& item) { put(convert(item)); });
  }
  // `fill(item)` adds the members of each.
  void add_objects(std::string_view name, const auto& items, const auto& fill) {
    add_each(name, items, [&](const auto& item) { enclose('{', '}', [&] { fill(item); }); });
  }

 private:
  explicit JsonStream(const Sink& sink) : sink_(&sink) {}

  void add_each(std::string_view name, const auto& items, const auto& put_item) {
    begin_member(name);
    enclose('[', ']', [&] {
      for (const auto& item : items) {
        begin_line();
        put_item(item);
      }
    });
  }
  void enclose(char open, char close, const auto& fill) {
    text_ += open;
    line_break_ += "  ";
    is_empty_ = true;
    fill();
    line_break_.resize(line_break_.size() - 2);
    if (!std::exchange(is_empty_, false)) text_ += line_break_;
    text_ += close;
  }
  void begin_line();
  void begin_member(std::string_view name);
  void put(const Json& value);

  const Sink* sink_;
  std::string text_;
  std::string line_break_ = "\n";  // with the indentation
  bool is_empty_ = true;           // the innermost object or array
};

}  // namespace highwater::report
