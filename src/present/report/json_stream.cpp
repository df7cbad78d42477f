#include "present/report/json_stream.hpp"

namespace highwater::report {

void JsonStream::begin_line() {
  constexpr std::size_t most_held = std::size_t{1} << 16U;
  if (text_.size() >= most_held) {
    (*sink_)(text_);
    text_.clear();
  }
  if (!std::exchange(is_empty_, false)) text_ += ',';
  text_ += line_break_;
}

void JsonStream::begin_member(std::string_view name) {
  begin_line();
  text_.append("\"").append(name).append("\": ");
}

void JsonStream::put(const Json& value) {
  const std::string lines = dump(value, 2);
  std::string_view rest{lines.data(), lines.size() - 1};
  for (std::size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    text_.append(rest.substr(0, end)).append(line_break_);
    rest.remove_prefix(end + 1);
  }
  text_ += rest;
}

}  // namespace highwater::report
