// What a member tells the broker in its process.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "protocol/context.hpp"

namespace highwater::kraft {

struct EntryCommitted {  // only entries with records
  MetadataEntry entry;
};
struct SnapshotLoaded {  // replaces all earlier metadata
  std::shared_ptr<const MetadataImage> image;
};
struct Registered {
  BrokerEpoch epoch{};
};
struct RegistrationTimedOut {};  // initial.broker.registration.timeout.ms
struct CaughtUp {};              // the controller agrees that the metadata is recent enough
struct Unfenced {};              // for the first time in this process
struct MayShutDown {};           // controlled shutdown is over
struct ControllerReplied {
  Tag token;
  std::optional<Message> response;  // none: the channel gave up
};

using Notice = std::variant<EntryCommitted, SnapshotLoaded, Registered, RegistrationTimedOut,
                            CaughtUp, Unfenced, MayShutDown, ControllerReplied>;
using Notices = std::vector<Notice>;

}  // namespace highwater::kraft
