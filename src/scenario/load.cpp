// Finding a scenario's bytes: in a file, on standard input, or built in.
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>

#include "protocol/words.hpp"
#include "scenario/built_in.hpp"
#include "scenario/limits.hpp"
#include "scenario/read.hpp"

namespace highwater::scenario {
namespace {

Reading unreadable(const std::string& source, std::string cause) {
  return {.diagnostics = {{.file = source, .cause = std::move(cause)}}};
}

// Stops just past the limit, so that an endless stream is refused like a large file.
Reading read_stream(std::istream& stream, const std::string& file, const Overrides& overrides) {
  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (stream && std::ssize(bytes) <= limits::file_bytes.most) {
    stream.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (stream.bad()) return unreadable(file, "cannot be read");
  return read(bytes, file, overrides);
}

}  // namespace

Reading load(const std::string& source, const Overrides& overrides) {
  if (source == "-") return read_stream(std::cin, "stdin", overrides);
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(source, failure);
  const bool missing = status.type() == std::filesystem::file_type::not_found;
  if (!missing && !std::filesystem::is_directory(status)) {
    std::ifstream file(source, std::ios::binary);
    if (!file)
      return unreadable(source, "cannot be opened: " + std::generic_category().message(errno));
    return read_stream(file, source, overrides);
  }
  if (const BuiltIn* const built_in = row_named(built_ins(), source)) {
    return read(built_in->text, built_in->name, overrides);
  }
  if (!missing) return unreadable(source, "is a directory, not a scenario file");
  const std::string stem = std::filesystem::path(source).stem().string();
  const auto nearest = nearest_word(stem, names_in(built_ins()));
  return unreadable(source, "no such file or built-in scenario; " +
                                (nearest ? "did you mean " + in_quotes(*nearest) + "?"
                                         : "`highwater list` shows the built-in ones"));
}

}  // namespace highwater::scenario
