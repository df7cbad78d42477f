#include "sim/volumes.hpp"

namespace highwater::sim {

Bytes Volumes::used(Instant now, Volume volume) const {
  Bytes bytes = raw(volume) < used_.size() ? used_[raw(volume)] : 0;
  for (const Lingering& each : lingering_) {
    if (each.volume == volume && each.until <= now) bytes -= each.bytes;
  }
  return bytes;
}

void Volumes::set_capacity(std::optional<Bytes> capacity) {
  if (!capacity || (capacity_ && capacity > capacity_)) exhausted_ = 0;
  capacity_ = capacity;
}

void Volumes::set_faults(VolumeSet broken, VolumeSet filled) {
  broken_ = broken;
  filled_ = filled;
}

void Volumes::note_errors(VolumeSet volumes) {
  errors_ |= volumes;
  ran_out_ = false;
}

bool Volumes::may_sync(Volume volume) {
  if ((broken_ & only(volume)) == 0) return true;
  note_errors(only(volume));
  return false;
}

bool Volumes::may_write(Instant now, Volume volume) {
  return has_room(now, volume, 1);
}

bool Volumes::has_room(Instant now, Volume volume, Bytes bytes) {
  if (!may_sync(volume)) return false;
  delete_lingering(now);
  const Bytes in_use = raw(volume) < used_.size() ? used_[raw(volume)] : 0;
  if (capacity_ && volume != system_volume && in_use + bytes > *capacity_)
    exhausted_ |= only(volume);
  if ((full() & only(volume)) == 0) return true;
  errors_ |= only(volume);
  ran_out_ = true;
  return false;
}

void Volumes::add_up_to(Volume volume) {
  used_.resize(raw(volume) + 1U);
}

void Volumes::give_back(Volume volume, Bytes bytes) {
  if (bytes <= 0) return;
  count(volume, -bytes);
  exhausted_ &= ~only(volume);
}

void Volumes::linger(Instant now, Volume volume, Bytes bytes, Instant until) {
  delete_lingering(now);
  count(volume, bytes);
  lingering_.push_back({until, volume, bytes});
}

void Volumes::delete_lingering(Instant due) {
  while (!lingering_.empty() && lingering_.front().until <= due) {
    const Lingering gone = lingering_.pop_front();
    give_back(gone.volume, gone.bytes);
  }
}

void Volumes::clear() {
  used_.clear();
  lingering_.clear();
  exhausted_ = 0;
}

void Volumes::begin_process() {
  delete_lingering(Instant::max());
  errors_ = 0;
  ran_out_ = false;
}

}  // namespace highwater::sim
