#include "scenario/json/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/quantity.hpp"
#include "base/words.hpp"

namespace highwater::scenario {
namespace {

constexpr std::size_t page_width = 100;

void print_string(std::string_view text, std::string& out) {
  out += '"';
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      out += {'\\', letter};
    } else if (letter == '\n') {
      out += "\\n";
    } else if (static_cast<unsigned char>(letter) < ' ') {
      out += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      out += letter;
    }
  }
  out += '"';
}

void print_key(const Json& parent, const Json& item, std::string& out) {
  if (!parent.is_object()) return;
  print_string(item.key, out);
  out += ": ";
}

void print_line(const Json& json, std::string& out) {
  if (json.type == Json::Type::string) {
    print_string(json.text, out);
  } else if (json.is_scalar() || json.is_null()) {
    out += json.is_null() ? "null" : json.text;
  } else {
    out += json.is_object() ? '{' : '[';
    for (const Json& item : json.items) {
      if (&item != &json.items.front()) out += ", ";
      print_key(json, item, out);
      print_line(item, out);
    }
    out += json.is_object() ? '}' : ']';
  }
}

bool wants_line_per_item(const Json& json) {
  if (!json.is_array() || !json.items.front().is_object()) return false;
  return json.items.size() > 1 || json.items.front().one_line;
}

void print_page(const Json& json, std::size_t indent, std::string& out) {
  if (json.items.empty() || json.one_line) {
    print_line(json, out);
    return;
  }
  if (indent > 0 && !wants_line_per_item(json)) {
    const std::string line = to_line(json);
    if (out.size() - out.rfind('\n') + line.size() <= page_width) {
      out += line;
      return;
    }
  }
  out += json.is_object() ? '{' : '[';
  for (const Json& item : json.items) {
    out += &item == &json.items.front() ? "\n" : ",\n";
    out.append(indent + 2, ' ');
    print_key(json, item, out);
    print_page(item, indent + 2, out);
  }
  out += '\n';
  out.append(indent, ' ');
  out += json.is_object() ? '}' : ']';
}

template <class Object>
auto* member_of(Object& object, std::string_view name) {
  const auto member = std::ranges::find_if(
      object.items, [name](const Json& item) { return equal_ignoring_case(item.key, name); });
  return object.is_object() && member != object.items.end() ? &*member : nullptr;
}

}  // namespace

Json Json::boolean(bool value) {
  return {.type = Type::boolean, .text = value ? "true" : "false"};
}

Json Json::number(std::string digits) {
  return {.type = Type::number, .text = std::move(digits)};
}

Json Json::string(std::string_view text) {
  return {.type = Type::string, .text = std::string(text)};
}

Json Json::array(std::vector<Json> items) {
  return {.type = Type::array, .items = std::move(items)};
}

Json Json::object() {
  return {.type = Type::object};
}

const Json* Json::find(std::string_view name) const {
  return member_of(*this, name);
}

Json* Json::find(std::string_view name) {
  return member_of(*this, name);
}

Json& Json::set(std::string_view name, Json value) {
  value.key = name;
  Json* const member = find(name);
  if (member == nullptr) return items.emplace_back(std::move(value));
  *member = std::move(value);
  return *member;
}

void Json::erase(std::string_view name) {
  std::erase_if(items, [name](const Json& item) { return equal_ignoring_case(item.key, name); });
}

std::string to_page(const Json& json) {
  std::string out;
  print_page(json, 0, out);
  return out + '\n';
}

std::string to_line(const Json& json) {
  std::string out;
  print_line(json, out);
  return out;
}

std::string pointer_step(std::string_view token) {
  std::string step = "/";
  for (const char letter : token) {
    if (letter == '~' || letter == '/') {
      step += letter == '~' ? "~0" : "~1";
    } else {
      step += letter;
    }
  }
  return step;
}

std::vector<std::string> pointer_tokens(std::string_view pointer) {
  std::vector<std::string> tokens;
  for (std::size_t at = 0; at < pointer.size(); ++at) {
    const std::string_view pair = pointer.substr(at, 2);
    if (pointer[at] == '/' || tokens.empty()) {
      tokens.emplace_back();
    } else if (pair == "~0" || pair == "~1") {
      tokens.back() += pair == "~0" ? '~' : '/';
      ++at;
    } else {
      tokens.back() += pointer[at];
    }
  }
  return tokens;
}

std::optional<std::size_t> array_index(std::string_view token) {
  return plain_number<std::size_t>(token);
}

}  // namespace highwater::scenario
