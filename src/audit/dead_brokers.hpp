// Which brokers a controller in ZooKeeper mode knows to be dead. It hears of a session's end only
// afterwards, so the metadata alone cannot say. It has heard once it has acted on it.
#pragma once

#include <boost/container/flat_map.hpp>

#include "kafka/protocol/metadata.hpp"

namespace highwater::audit {

class DeadBrokers {
 public:
  void note(const MetadataRecord& record);
  // It has a session, and has been added to an ISR.
  void note_rejoined(BrokerId broker) { states_.erase(broker); }
  [[nodiscard]] bool includes(BrokerId broker) const;

 private:
  enum class State : std::uint8_t {
    alive,
    ended,  // its session
    known_dead,
    bounced,  // it is back before the controller has acted, which may then mean either session
  };

  boost::container::flat_map<BrokerId, State> states_;
};

}  // namespace highwater::audit
