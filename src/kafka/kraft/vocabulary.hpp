// What KRaft takes from the layer that it shares with ZooKeeper mode.
#pragma once

#include "kafka/membership/controller_channel.hpp"
#include "kafka/membership/listener.hpp"
#include "kafka/membership/notice.hpp"
#include "kafka/membership/peer_client.hpp"
#include "kafka/membership/setup.hpp"

namespace highwater::kraft {

using namespace membership;

// A place in the list of voters.
using VoterIndex = PeerIndex;

}  // namespace highwater::kraft
