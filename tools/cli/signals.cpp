#include "tools/cli/signals.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <string_view>
#include <utility>

#include "sim/assert.hpp"
#include "tools/cli/console.hpp"

namespace highwater::cli {
namespace {

// All that the handler touches, and so free of locks and allocation.
struct SignalState {
  std::atomic<bool> deferring{false};
  std::atomic<std::chrono::steady_clock::time_point> interrupted_at{};
  std::atomic<int> signal{0};  // of the interrupt, if there has been one
  std::array<std::atomic<const char*>, 8> unfinished_files{};
};

SignalState& signal_state() {
  static constinit SignalState state;
  return state;
}

// timeout(1) signals its command and then its whole process group, so one interrupt can come twice.
bool is_first_interrupt(SignalState& state, int signal) {
  const auto now = std::chrono::steady_clock::now();
  const int earlier = state.signal.exchange(signal);
  if (earlier == 0) state.interrupted_at = now;
  return earlier == 0 ||
         (earlier == signal && now - state.interrupted_at.load() < std::chrono::milliseconds{100});
}

void on_interrupt(int signal) {
  SignalState& state = signal_state();
  if (state.deferring && is_first_interrupt(state, signal)) return;
  for (const std::atomic<const char*>& slot : state.unfinished_files) {
    if (const char* path = slot) unlink(path);
  }
  constexpr std::string_view message = "highwater: interrupted\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::interrupted));
}

std::atomic<const char*>* free_slot() {
  auto& slots = signal_state().unfinished_files;
  auto* slot = std::ranges::find_if(slots, [](const auto& each) { return each == nullptr; });
  HW_ASSERT(slot != slots.end());
  return slot;
}

}  // namespace

void handle_signals() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  // Unless nohup has said otherwise.
  if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void defer_interrupts() {
  signal_state().deferring = true;
}

bool is_interrupted() {
  return signal_state().signal != 0;
}

void forget_interrupt() {
  signal_state().signal = 0;
}

RemovedOnSignal::RemovedOnSignal(std::string path) : path_(std::move(path)), slot_(free_slot()) {
  *slot_ = path_.c_str();
}

}  // namespace highwater::cli
