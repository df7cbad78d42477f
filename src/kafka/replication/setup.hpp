#pragma once

#include <memory>

#include "kafka/config/settings.hpp"

namespace highwater::broker {

// What a broker knows about itself.
struct BrokerSetup {
  BrokerId id{};
  BrokerEpoch epoch{};  // no_broker_epoch until it has registered
  DirectoryId directory{};
  std::shared_ptr<const ServerSettings> settings;
  ServiceTimes service_times;
  Rules rules;
  // It is time 0 and the broker has long been running, so its periodic tasks are in mid-cycle.
  bool established = false;
};

}  // namespace highwater::broker
