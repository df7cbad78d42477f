#pragma once

#include <filesystem>
#include <string_view>

#include "tools/cli/console.hpp"
#include "tools/cli/output_file.hpp"

namespace highwater::cli {

// One page that holds the viewer and what it shows, and needs nothing else.
class HtmlFile {
 public:
  explicit HtmlFile(const std::filesystem::path& path);

  void warn_of_failure() const { file_.warn_of_failure(); }
  // `data` is from viewer/data.hpp.
  void commit(std::string_view data);

 private:
  OutputFile file_;
};

}  // namespace highwater::cli
