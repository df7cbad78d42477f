// An interrupt is Ctrl-C, SIGTERM or the loss of the terminal.
#pragma once

#include <atomic>
#include <exception>
#include <string>

namespace highwater::cli {

struct Interrupted : std::exception {};

// From then on an interrupt ends the program at once, with a message. A closed pipe and the limit
// on a file's size are errors of the write that meets them.
void handle_signals();

// From then on the first interrupt only sets a flag, for work that can wind itself up.
void defer_interrupts();
[[nodiscard]] bool is_interrupted();
// For a program that goes on after Ctrl-C.
void forget_interrupt();

// While this lives, an interrupt that ends the program at once removes the file.
class RemovedOnSignal {
 public:
  explicit RemovedOnSignal(std::string path);
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal() { *slot_ = nullptr; }

 private:
  std::string path_;
  std::atomic<const char*>* slot_;
};

}  // namespace highwater::cli
