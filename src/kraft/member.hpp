#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "protocol/context.hpp"

namespace highwater::kraft {

// What a server keeps on disk for the quorum: the metadata log, its snapshot and the election
// state. A default-constructed one is a freshly formatted, empty disk.
class MetadataStore {
 public:
  // The disk of a member of a healthy cluster whose metadata is `image`, led by `leader`.
  static MetadataStore established(std::shared_ptr<const MetadataImage> image, NodeId leader);

  // After a power cut: keeps only what the disk still holds.
  void drop_unsynced(const sim::Disk& disk);
};

struct BrokerIdentity {
  BrokerId id{};
  IncarnationId incarnation{};
  std::optional<RackId> rack;
};

struct MemberSetup {
  std::vector<NodeId> voters;            // a member that is one of them is a controller
  std::optional<BrokerIdentity> broker;  // if the process also holds a broker
  std::shared_ptr<const ServerSettings> settings;
  Rules rules;
};

// What a member tells the broker in its process.
struct EntryCommitted {  // only entries with records
  MetadataEntry entry;
};
struct SnapshotLoaded {  // replaces all earlier metadata
  std::shared_ptr<const MetadataImage> image;
};
struct CaughtUp {};     // registered, and the metadata above is recent enough to publish
struct Unfenced {};     // for the first time in this process
struct MayShutDown {};  // controlled shutdown is over
struct ControllerReplied {
  Tag token;
  std::optional<Message> response;  // none: the channel gave up
};
using Notice =
    std::variant<EntryCommitted, SnapshotLoaded, CaughtUp, Unfenced, MayShutDown, ControllerReplied>;

// Everything that one server process does with the quorum: its replica of the metadata log, the
// controller if it is a voter, and its broker's registration, heartbeats and requests.
class Member {
 public:
  Member(MemberSetup setup, MetadataStore store);

  // Starts as a new process does. A broker registers with the epoch in its clean-shutdown marker.
  void start(Context& context, std::optional<BrokerEpoch> previous_epoch);
  // Starts at time 0, as if it had long been running: the store's leader leads and is active, and
  // the broker is registered and unfenced. The only notice that follows at once is SnapshotLoaded.
  void start_established(Context& context);

  // For inputs whose owner is the quorum, controller, lifecycle or controller channel.
  void handle(Context& context, const Input& input);
  // The caller empties it after each call.
  std::vector<Notice>& notices();

  // The broker's side.
  [[nodiscard]] std::optional<BrokerEpoch> broker_epoch() const;
  void set_ready_to_unfence(Context& context);
  void begin_controlled_shutdown(Context& context);
  // No more registrations, heartbeats or requests.
  void stop_broker(Context& context);
  // Sends an AlterPartition or an ElectLeaders to the active controller, each kind on a channel of
  // its own, following the controller as it moves. ControllerReplied carries the token back.
  void send_to_controller(Context& context, Message request, Tag token);

  // The last part of a clean stop: a leader resigns and waits for a successor, for a bounded time.
  void begin_shutdown(Context& context);
  [[nodiscard]] bool has_shut_down() const;

  // What survives the process.
  MetadataStore release_store() &&;
};

}  // namespace highwater::kraft
