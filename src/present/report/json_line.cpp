#include "present/report/json_line.hpp"

#include <fmt/compile.h>

#include <algorithm>

namespace highwater::report {

JsonLine::JsonLine(std::initializer_list<Field> fields) {
  constexpr std::size_t usual_size = 256;
  text_.reserve(usual_size);
  add(fields);
}

void JsonLine::add(std::initializer_list<Field> fields) {
  for (const auto& [name, value] : fields) {
    text_.append(text_.empty() ? "\"" : ",\"").append(name).append("\":");
    std::visit([this](const auto& each) { put(each); }, value);
  }
}

std::string JsonLine::followed_by(const JsonLine& rest) && {
  return std::move(text_.insert(0, "{").append(",").append(rest.text_).append("}\n"));
}

void JsonLine::put(std::string_view text) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) {
    text_.append("\"").append(text).append("\"");
  } else {
    put(Json(text));
  }
}

void JsonLine::put(const JsonLine* nested) {
  text_.append("{").append(nested->text_).append("}");
}

void JsonLine::put(const Json& json) {
  if (json.is_number_unsigned()) {
    text_ += fmt::format_int{json.get<std::uint64_t>()}.c_str();
  } else if (json.is_number_integer()) {
    text_ += fmt::format_int{json.get<std::int64_t>()}.c_str();
  } else if (json.is_number_float()) {
    text_ += fmt::format(FMT_COMPILE("{}"), json.get<double>());
  } else if (json.is_boolean()) {
    text_ += json.get<bool>() ? "true" : "false";
  } else if (json.is_null()) {
    text_ += "null";
  } else {
    text_ += dump(json);
    text_.pop_back();
  }
}

}  // namespace highwater::report
