// Preloaded into a server's JVM, it makes each sync take as long as the harness says. The
// environment's SLOW_DISK names a file that holds the time in microseconds.
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <thread>

namespace {

std::chrono::microseconds slowness() {
  std::chrono::microseconds::rep count = 0;
  if (const char* path = secure_getenv("SLOW_DISK")) std::ifstream{path} >> count;
  return std::chrono::microseconds{count};
}

// A disk serves one operation at a time. The file is read again and again, since the fault can end.
void wait_for_disk() {
  static std::mutex disk;
  const std::scoped_lock turn{disk};
  const auto began = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - began < slowness())
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
}

int sync_slowly(decltype(SYS_fsync) call, int file) {
  wait_for_disk();
  return static_cast<int>(syscall(call, file));
}

}  // namespace

extern "C" int fsync(int fd) {
  return sync_slowly(SYS_fsync, fd);
}

extern "C" int fdatasync(int fildes) {
  return sync_slowly(SYS_fdatasync, fildes);
}
