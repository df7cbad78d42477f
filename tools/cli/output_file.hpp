#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/words.hpp"
#include "tools/cli/signals.hpp"

namespace highwater::cli {

// A file that appears whole, on commit(), or not at all. A pipe or a device is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  // Writes `rest` first.
  void commit(std::string_view rest = {});

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;  // empty when writing directly, and once committed
  std::optional<RemovedOnSignal> removal_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
};

void save(const std::filesystem::path& path, std::string_view text);

// Throws UserError if two of the flags name one file.
void check_distinct(std::initializer_list<Named<const std::optional<std::string>*>> outputs);

}  // namespace highwater::cli
