#pragma once

#include <memory>

#include "kafka/config/settings.hpp"
#include "kafka/replication/history/algorithms.hpp"

namespace highwater::replication {

// What a broker knows about itself.
struct BrokerSetup {
  BrokerId id{};
  BrokerEpoch epoch{};  // no_broker_epoch until it has registered
  DirectoryId directory{};
  std::shared_ptr<const ServerSettings> settings;
  ServiceTimes service_times;
  Rules rules;
  // Where history/ can put an older function in place of today's. Read `algorithms.f(...)` as
  // `f(...)`.
  Algorithms algorithms;
  bool skips_idle_fetches = true;  // see may_skip_fetches
  // It is time 0 and the broker has long been running, so its periodic tasks are in mid-cycle.
  bool established = false;
};

}  // namespace highwater::replication
