// What KRaft takes from the layer that it shares with ZooKeeper mode.
#pragma once

#include "membership/controller_channel.hpp"
#include "membership/listener.hpp"
#include "membership/notice.hpp"
#include "membership/peer_client.hpp"
#include "membership/setup.hpp"

namespace highwater::kraft {

using namespace membership;

// A place in the list of voters.
using VoterIndex = PeerIndex;

}  // namespace highwater::kraft
