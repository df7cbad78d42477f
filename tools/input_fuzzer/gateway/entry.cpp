// libFuzzer's way in to the gateway. Given HIGHWATER_SEEDS, it only writes its seeds to that
// folder.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tools/input_fuzzer/rig/script.hpp"

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const folder = std::getenv("HIGHWATER_SEEDS");
  if (folder == nullptr) return 0;
  std::filesystem::create_directories(folder);
  for (int number = 0; const std::string& script : highwater::rig::valid_scripts())
    std::ofstream{std::filesystem::path{folder} / std::to_string(++number), std::ios::binary}
        << script;
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  highwater::rig::try_script({reinterpret_cast<const char*>(data), size});
  return 0;
}
