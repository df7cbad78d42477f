// libFuzzer's way in. HIGHWATER_READER names the reader to try.
#include <cstdint>
#include <cstdlib>

#include "tools/input_fuzzer/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace highwater;
  static const char* const name = std::getenv("HIGHWATER_READER");
  static const auto* const reader = row_named(input_fuzzer::readers, name != nullptr ? name : "");
  HW_ASSERT(reader != nullptr);
  reader->value({reinterpret_cast<const char*>(data), size});
  return 0;
}
