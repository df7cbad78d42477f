#pragma once

#include <cstdint>

#include "sim/event_queue.hpp"
#include "sim/input.hpp"

namespace highwater::sim {

// Something due to happen in the world. Events are never cancelled: each carries the stamp that
// its subject had when it was scheduled, and is ignored if the subject has moved on.
struct Event {
  enum class Type : std::uint8_t {
    input,      // a timer or a disk completion for a process
    arrival,    // the first packet in transit reaches its destination, or is sent again
    readable,   // a socket may have something for its process
    disk_done,  // the operation at the head of a disk's queue ends
    writeback,  // a kernel looks for old dirty pages
  };

  Type type = Type::input;
  Cause cause = Cause::timer;
  std::uint8_t side = 0;      // of a connection
  bool was_held = false;      // by a pause
  std::uint32_t subject = 0;  // a node, or a connection's slot
  std::uint32_t stamp = 0;
  Tag tag;
};

using Agenda = EventQueue<Event>;

}  // namespace highwater::sim
