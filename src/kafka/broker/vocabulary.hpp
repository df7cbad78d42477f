// The names from replication/ that the whole broker speaks of.
#pragma once

#include "kafka/replication/replica_manager.hpp"

namespace highwater::broker {

using replication::BrokerSetup;
using replication::FetchState;
using replication::Partition;
using replication::ReplicaManager;
using replication::Round;
using replication::Slot;

}  // namespace highwater::broker
