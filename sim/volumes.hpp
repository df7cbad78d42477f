// The file systems of one machine: how much of each is in use, and which of them fail.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/fifo.hpp"
#include "sim/units.hpp"

namespace highwater::sim {

enum class Volume : std::uint8_t {};

// Bit N stands for volume N.
using VolumeSet = std::uint64_t;

// Where a machine keeps all but its data. It has no capacity to run out of.
inline constexpr Volume system_volume{63};
inline constexpr VolumeSet every_volume = ~VolumeSet{};

[[nodiscard]] constexpr VolumeSet only(Volume volume) {
  return VolumeSet{1} << raw(volume);
}
[[nodiscard]] constexpr VolumeSet first_volumes(std::int32_t count) {
  return (VolumeSet{1} << static_cast<unsigned>(count)) - 1;
}

class Volumes {
 public:
  explicit Volumes(std::optional<Bytes> capacity) : capacity_(capacity) {}

  [[nodiscard]] std::optional<Bytes> capacity() const { return capacity_; }
  [[nodiscard]] Bytes used(Instant now, Volume volume) const;
  [[nodiscard]] VolumeSet broken() const { return broken_; }
  // Those that have no room for a byte more, as far as any write has found.
  [[nodiscard]] VolumeSet full() const { return filled_ | exhausted_; }

  void set_capacity(std::optional<Bytes> capacity);
  void set_faults(VolumeSet broken, VolumeSet filled);

  // These three say whether an operation succeeds, and note an error if it does not.
  bool may_sync(Volume volume);
  bool may_write(Instant now, Volume volume);
  bool take(Instant now, Volume volume, Bytes bytes) {
    if ((capacity_ || (broken_ | filled_) != 0) && !has_room(now, volume, bytes)) [[unlikely]]
      return false;
    count(volume, bytes);
    return true;
  }

  // Whether or not it fits.
  void count(Volume volume, Bytes bytes) {
    if (volume == system_volume) return;
    if (raw(volume) >= used_.size()) [[unlikely]]
      add_up_to(volume);
    used_[raw(volume)] += bytes;
  }
  void give_back(Volume volume, Bytes bytes);
  // A file that has been set aside for deletion takes its room until then.
  void linger(Instant now, Volume volume, Bytes bytes, Instant until);
  void clear();

  // The volumes on which the present process has met an error, and whether its last was for lack of
  // room.
  [[nodiscard]] VolumeSet errors() const { return errors_; }
  [[nodiscard]] bool ran_out_of_room() const { return ran_out_; }
  void note_errors(VolumeSet volumes);
  // A new process deletes what the last one had set aside.
  void begin_process();

 private:
  struct Lingering {
    Instant until;
    Volume volume{};
    Bytes bytes = 0;
  };

  bool has_room(Instant now, Volume volume, Bytes bytes);
  void add_up_to(Volume volume);
  void delete_lingering(Instant due);

  std::optional<Bytes> capacity_;  // of each
  std::vector<Bytes> used_;
  Fifo<Lingering> lingering_;
  VolumeSet broken_ = 0;
  VolumeSet filled_ = 0;     // by a fault, whatever they hold
  VolumeSet exhausted_ = 0;  // the write that did not fit has taken what was left
  VolumeSet errors_ = 0;
  bool ran_out_ = false;
};

}  // namespace highwater::sim
