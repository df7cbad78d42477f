#include "tests/support/source.hpp"

namespace highwater::test {

std::string in_source(const std::string& file) {
  return HIGHWATER_SOURCE_DIR "/" + file;
}

}  // namespace highwater::test
