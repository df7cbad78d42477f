// What a terminal holds beside the cluster.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "teach/shell/words.hpp"

namespace highwater::shell {

struct Desk {
  // Those that echo and cat have written. None reaches the disk.
  std::map<std::string, std::string> files;
  // Where typed lines go instead of being commands: to a console producer, or into a file.
  std::string producer;
  std::string open_file;
  std::string end_of_file;

  [[nodiscard]] bool takes_lines() const { return !producer.empty() || !open_file.empty(); }
  // For `echo TEXT > FILE` and `cat > FILE <<EOF`. Says whether the words were one of those.
  bool write_file(Words words);
  void add_to_file(std::string_view line);
};

}  // namespace highwater::shell
