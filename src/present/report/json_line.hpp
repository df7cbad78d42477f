#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "present/report/json_values.hpp"

namespace highwater::report {

// A small object on one line, written as its fields are given. A trace has millions, and building
// each as a Json first would take ten times as long as the run.
class JsonLine {
 public:
  // It refers to its arguments. The name is the program's own, and needs no escapes.
  struct Field {
    template <class Value>
    Field(std::string_view its_name, const Value& its_value) : name(its_name) {
      if constexpr (std::is_same_v<Value, JsonLine>) {
        value.emplace<const JsonLine*>(&its_value);
      } else if constexpr (!std::is_same_v<Value, Json> &&
                           std::is_convertible_v<const Value&, std::string_view>) {
        value.emplace<std::string_view>(its_value);
      } else {
        value.emplace<Json>(its_value);
      }
    }

    std::string_view name;
    std::variant<std::string_view, const JsonLine*, Json> value;
  };

  JsonLine(std::initializer_list<Field> fields);

  void add(std::initializer_list<Field> fields);
  // With those of `rest` behind its own, and a line break.
  [[nodiscard]] std::string followed_by(const JsonLine& rest) &&;

 private:
  void put(std::string_view text);
  void put(const JsonLine* nested);
  void put(const Json& json);

  std::string text_;  // without the braces
};

}  // namespace highwater::report
