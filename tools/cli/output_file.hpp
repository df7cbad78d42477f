#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/signals.hpp"

namespace highwater::cli {

// A file that appears whole, on commit(), or not at all. A pipe or a device is written directly.
// A failure to open or write it is kept until it is asked for, so that the work can go on.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  // Throws UserError if anything has failed so far.
  void check() const;
  // Says so instead.
  void warn_of_failure() const;
  // Writes `rest` first, and ends with check().
  void commit(std::string_view rest = {});

 private:
  [[nodiscard]] std::string failure_text() const;

  int error_ = 0;  // the first errno
  std::filesystem::path path_;
  std::filesystem::path temporary_;  // empty when writing directly, and once committed
  std::optional<RemovedOnSignal> removal_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
};

void save(const std::filesystem::path& path, std::string_view text);

// Throws UserError if one of the flags names a file that is read, or that another names too.
void check_distinct(const std::vector<std::string>& inputs,
                    std::initializer_list<Named<const std::optional<std::string>*>> outputs);

// Does each, so that one output that cannot be written costs none of the others. Returns `exit` if
// all went well.
Exit deliver(Exit exit, std::initializer_list<std::function<void()>> deliveries);

}  // namespace highwater::cli
