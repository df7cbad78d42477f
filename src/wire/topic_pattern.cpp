#include "wire/topic_pattern.hpp"
#include <re2/re2.h>

namespace highwater::wire {

std::optional<std::string> why_invalid_pattern(const std::string& pattern) {
  const RE2 compiled{pattern, RE2::Quiet};
  return compiled.ok() ? std::nullopt : std::optional{compiled.error()};
}

std::vector<std::string> topics_matching(const std::string& pattern, const MetadataImage& image) {
  std::vector<std::string> names;
  if (pattern.empty()) return names;
  const RE2 compiled{pattern, RE2::Quiet};
  for (const auto& topic : image.topics) {
    if (topic && RE2::FullMatch(topic->name, compiled)) names.push_back(topic->name);
  }
  return names;
}

}  // namespace highwater::wire
