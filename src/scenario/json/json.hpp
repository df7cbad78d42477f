// A JSON value that keeps what diagnostics need: where it was written, and how it was spelled.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace highwater::scenario {

// A line of the file, or a flag that overrides it.
struct Origin {
  std::int32_t line = 0;
  std::int32_t flag = 0;  // counts from one; zero: the file
};

struct Json {
  enum class Type : std::uint8_t { null, boolean, number, string, array, object };

  Type type = Type::null;
  bool one_line = false;  // when printed, however long
  Origin origin;
  std::string key;   // within an object
  std::string text;  // of a boolean, number or string
  std::vector<Json> items;

  [[nodiscard]] static Json boolean(bool value);
  [[nodiscard]] static Json number(std::string digits);
  [[nodiscard]] static Json string(std::string_view text);
  [[nodiscard]] static Json array(std::vector<Json> items = {});
  [[nodiscard]] static Json object();

  [[nodiscard]] bool is_null() const { return type == Type::null; }
  [[nodiscard]] bool is_array() const { return type == Type::array; }
  [[nodiscard]] bool is_object() const { return type == Type::object; }
  [[nodiscard]] bool is_scalar() const { return !is_null() && !is_array() && !is_object(); }

  // The member with that key in any letter case, or null.
  [[nodiscard]] const Json* find(std::string_view name) const;
  [[nodiscard]] Json* find(std::string_view name);
  // Adds the member, or replaces it.
  Json& set(std::string_view name, Json value);
  void erase(std::string_view name);
};

// Indented, with short values kept on one line. It ends with a newline.
[[nodiscard]] std::string to_page(const Json& json);
[[nodiscard]] std::string to_line(const Json& json);

// RFC 6901
[[nodiscard]] std::string pointer_step(std::string_view token);
[[nodiscard]] std::vector<std::string> pointer_tokens(std::string_view pointer);
[[nodiscard]] std::optional<std::size_t> array_index(std::string_view token);

struct JsonProblem {
  std::int32_t line = 0;
  std::string pointer;
  std::string cause;
};

struct ParsedJson {
  std::optional<Json> json;  // present despite keys given twice, whose repeats are left out
  std::vector<JsonProblem> problems;
};

// Takes a file's bytes in any common encoding, with comments and trailing commas.
[[nodiscard]] ParsedJson parse_json(std::string_view bytes);

}  // namespace highwater::scenario
