// Finding a scenario's bytes: in a file, on standard input, or built in.
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>

#include "base/words.hpp"
#include "scenario/limits.hpp"
#include "scenario/load/built_in.hpp"
#include "scenario/load/read.hpp"

namespace highwater::scenario {
namespace {

// Stops just past the limit, so that an endless stream is refused like a large file.
Parsed<Source> stream_source(std::istream& stream, const std::string& file) {
  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (stream && std::ssize(bytes) <= limits::file_bytes.most) {
    stream.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (stream.bad()) return Parsed<Source>::refused("cannot be read");
  return {Source{file, std::move(bytes)}};
}

}  // namespace

Parsed<Source> file_source(const std::string& path) {
  if (path == "-") return stream_source(std::cin, "stdin");
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    return Parsed<Source>::refused("is a directory, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file)
    return Parsed<Source>::refused("cannot be opened: " + std::generic_category().message(errno));
  return stream_source(file, path);
}

Parsed<Source> scenario_source(const std::string& source) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(source, failure);
  const bool missing = status.type() == std::filesystem::file_type::not_found;
  if (source == "-" || (!missing && !std::filesystem::is_directory(status)))
    return file_source(source);
  if (const BuiltIn* const built_in = row_named(built_ins(), source))
    return {Source{std::string{built_in->name}, std::string{built_in->text}}};
  if (!missing) return Parsed<Source>::refused("is a directory, not a scenario file");

  const std::string stem = std::filesystem::path(source).stem().string();
  const auto nearest = nearest_word(stem, names_in(built_ins()));
  return Parsed<Source>::refused("no such file or built-in scenario; " +
                                 (nearest ? "did you mean " + in_quotes(*nearest) + "?"
                                          : "`highwater list` shows the built-in ones"));
}

Reading load(const std::string& source, const Overrides& overrides) {
  Parsed<Source> found = scenario_source(source);
  if (!found.value) return {.diagnostics = {{.file = source, .cause = std::move(found.problem)}}};
  return read(found.value->bytes, found.value->file, overrides);
}

}  // namespace highwater::scenario
