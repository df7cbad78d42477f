#include "tools/cli/html_file.hpp"

#include "sim/assert.hpp"

namespace highwater::cli {
namespace {

// tools/web's bundle, or nothing in a build without it.
std::string_view viewer_page() {
  static constexpr char bytes[] = {// NOLINT(modernize-avoid-c-arrays): the size is the file's
#include "viewer_page.inc"
                                   '\0'};
  return {bytes, sizeof(bytes) - 1};
}

}  // namespace

HtmlFile::HtmlFile(const std::filesystem::path& path) : file_(path) {
  if (viewer_page().empty())
    throw UserError("this build has no viewer; configure it with -DHIGHWATER_VIEWER=ON");
}

void HtmlFile::commit(std::string_view data) {
  constexpr std::string_view marker = "@DATA@";
  const std::size_t place = viewer_page().find(marker);
  HW_ASSERT(place != std::string_view::npos);
  file_.write(viewer_page().substr(0, place));
  file_.write(data);
  file_.commit(viewer_page().substr(place + marker.size()));
}

}  // namespace highwater::cli
