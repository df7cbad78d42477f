// All that a node can do. It cannot see another node, nor ask who is alive.
#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "kafka/config/settings.hpp"
#include "kafka/protocol/group_records.hpp"
#include "kafka/protocol/message.hpp"
#include "kafka/protocol/mirror_records.hpp"
#include "kafka/protocol/names.hpp"
#include "kafka/runtime/dns.hpp"
#include "kafka/runtime/observation.hpp"
#include "kafka/runtime/record_keys.hpp"
#include "sim/world.hpp"

namespace highwater {

using sim::Cause;
using sim::FileId;
using sim::Tag;
using Input = sim::Input<Message>;

inline constexpr sim::Port broker_port{0};
inline constexpr sim::Port controller_port{1};
inline constexpr sim::Port zookeeper_client_port{2};
inline constexpr sim::Port zookeeper_election_port{3};
inline constexpr sim::Port zookeeper_quorum_port{4};

// The part of a process that a timer, a connection or a disk operation belongs to.
enum class Owner : std::uint8_t {
  // The control plane, of either mode
  quorum,
  controller,
  publisher,
  lifecycle,
  controller_channel,
  zookeeper_election,
  zookeeper_port,
  zookeeper_client,
  broker_channels,
  isr_writer,
  controlled_shutdown,
  // The rest of a server
  server,
  request_path,
  produce_handler,
  fetch_handler,
  replica_fetcher,
  alter_partition,
  assignments,
  producer_ids,
  housekeeping,
  coordinators,
  auto_topic_creation,
  // Clients
  client_network,
  client,
  // Of a broker too
  delete_records,
  transaction_verifier,
  marker_channel,
  log_cleaner,
};

enum class Part : std::uint8_t { control_plane, server, broker, client };

[[nodiscard]] constexpr Part part_of(Owner owner) {
  switch (owner) {
    using enum Owner;
    case quorum:
    case controller:
    case publisher:
    case lifecycle:
    case controller_channel:
    case zookeeper_election:
    case zookeeper_port:
    case zookeeper_client:
    case broker_channels:
    case isr_writer:
    case controlled_shutdown: return Part::control_plane;
    case server: return Part::server;
    case request_path:
    case produce_handler:
    case fetch_handler:
    case replica_fetcher:
    case alter_partition:
    case assignments:
    case producer_ids:
    case housekeeping:
    case coordinators:
    case transaction_verifier:
    case marker_channel:
    case log_cleaner:
    case delete_records:
    case auto_topic_creation: return Part::broker;
    case client_network:
    case client: break;
  }
  return Part::client;
}

// `kind` is an enum of the owner's own.
template <class Kind>
[[nodiscard]] constexpr Tag tag(Owner owner, Kind kind, std::size_t index = 0) {
  return {.owner = raw(owner),
          .kind = static_cast<std::uint8_t>(kind),
          .index = static_cast<std::uint32_t>(index)};
}

[[nodiscard]] constexpr Owner owner_of(Tag tag) {
  return static_cast<Owner>(tag.owner);
}

// How the nodes of one cluster find each other, and what they call things.
struct NameService {
  boost::container::flat_map<BrokerId, NodeId> addresses;
  std::shared_ptr<const Names> names = std::make_shared<const Names>();
  Duration dns_cache{};
  // By node: what the header of each of its requests would say.
  std::shared_ptr<const std::vector<std::string>> client_ids;
  // The brokers that have been removed, in order, from when the run settles.
  std::vector<BrokerId> written_off;
};

// One of several clients in a process, and the cluster that it talks to.
struct Lane {
  sim::LaneId number{};
  SiteId site{};
};

// What has come back on one connection of a real client.
struct Delivery {
  enum class Kind : std::uint8_t {
    response,
    taken,  // the socket has taken a request that gets no response
    closed,
  };
  std::uint32_t connection = 0;
  Kind kind{};
  Message response;
};

// What all nodes act upon.
struct Environment {
  sim::World<Message> world;
  std::vector<NameService> sites = std::vector<NameService>(1);
  GroupWrites group_writes;
  TransactionRecords transaction_records;
  std::shared_ptr<const KeyTable> keys = std::make_shared<const KeyTable>();
  RealKeys real_keys;
  MirrorRecords mirror_records;
  Dns dns;
  std::optional<std::vector<Delivery>> deliveries;  // while real clients are there to take them
  std::vector<Observation> observations;            // not yet handed on
  bool detailed = false;
  std::optional<ExitReason> exit;  // the node that has just run wants its process ended

  [[nodiscard]] RecordKeys keys_in(PartitionId partition, SiteId site) const {
    return {partition,    *sites[raw(site)].names, *keys, real_keys,
            group_writes, transaction_records};
  }
};

class Context {
 public:
  Context(Environment& environment, NodeId self)
      : environment_(&environment), self_(self), lane_{.site = environment.world.site_of(self)} {}

  // What it sets up comes back with that lane's number in its tag.
  [[nodiscard]] Context on(Lane lane) const {
    Context same = *this;
    same.lane_ = lane;
    return same;
  }

  [[nodiscard]] Context on(sim::LaneId lane) const { return on(Lane{lane, lane_.site}); }

  [[nodiscard]] NodeId self() const { return self_; }
  [[nodiscard]] Instant now() const { return world().now(); }
  sim::Random& random() { return world().random(self_); }
  // See sim::Lateness.
  bool is_punctual() { return world().lateness(self_).is_punctual(); }
  Duration slack(Duration most) { return world().lateness(self_).slack(most); }
  std::uint64_t whim() { return world().lateness(self_).whim(); }
  Instant ready_to_serve(Api api, Instant due) {
    return world().lateness(self_).of_request(due, sim::MessageKind{raw(api)});
  }

  // Timers cannot be cancelled: see Alarm.
  void set_timer(Instant at, Tag tag) { world().set_timer(self_, at, on_lane(tag)); }

  // The process ends once the present input has been handled.
  void exit(ExitReason reason) {
    if (!environment_->exit) environment_->exit = reason;
  }

  template <class Observed>
  void observe(Observed&& fact) {
    environment_->observations.emplace_back(now(), self_, std::forward<Observed>(fact), lane_.site);
  }
  // For a process that stands for several clients.
  template <class Observed>
  void observe_for(NodeId client, Observed&& fact) {
    environment_->observations.emplace_back(now(), client, std::forward<Observed>(fact),
                                            lane_.site);
  }
  void deliver(Delivery delivery) {
    if (environment_->deliveries) environment_->deliveries->push_back(std::move(delivery));
  }
  RealKeys& real_keys() { return environment_->real_keys; }
  [[nodiscard]] bool wants_detail() const { return environment_->detailed; }
  // For each batch of the message, if that is a Produce request.
  void observe_batches(const Message& message, BatchMoved::Stage stage, Instant at);

  [[nodiscard]] const Names& names() const { return *site().names; }
  [[nodiscard]] std::span<const BrokerId> written_off() const { return site().written_off; }
  GroupWrites& group_writes() { return environment_->group_writes; }
  TransactionRecords& transaction_records() { return environment_->transaction_records; }
  [[nodiscard]] RecordKeys keys_in(PartitionId partition) const {
    return environment_->keys_in(partition, lane_.site);
  }
  MirrorRecords& mirror_records() { return environment_->mirror_records; }

  // Sockets. See sim::Network.
  [[nodiscard]] std::optional<NodeId> address_of(BrokerId broker) const;
  void listen(sim::Port port, Tag tag) { network().listen(self_, port, tag); }
  void stop_listening(sim::Port port) { network().stop_listening(self_, port); }
  // Without a name, by the one that the server has now.
  sim::Address resolve(NodeId server, std::optional<HostName> name = {});
  // With nothing remembered.
  [[nodiscard]] sim::Address locate(NodeId server) const {
    return environment_->dns.look_up(server, bootstrap_host);
  }
  ConnectionId connect(NodeId to, sim::Port port, Tag tag) {
    return connect(to, resolve(to), port, tag);
  }
  ConnectionId connect(NodeId to, sim::Address at, sim::Port port, Tag tag) {
    return network().connect(agenda(), self_, to, port, on_lane(tag), at);
  }
  // Empty if the peer is no application.
  std::string_view client_id_on(ConnectionId connection);
  // `after` is processor time that passes before the message leaves. If the peer has reset the
  // connection, the message is dropped, this returns false, and Cause::disconnected follows.
  bool send(ConnectionId connection, Message&& message, Duration after = {}) {
    const Bytes bytes = wire_size(message);
    return send_sized(connection, std::move(message), bytes, after);
  }
  // For a sender that has the message's wire_size already.
  bool send_sized(ConnectionId connection, Message&& message, Bytes bytes, Duration after);
  bool await_written(ConnectionId connection) { return network().await_written(connection); }
  // No further input comes from the connection.
  void close(ConnectionId connection) { network().close(agenda(), connection); }
  void retag(ConnectionId connection, Tag tag) { network().retag(connection, tag); }
  void mute(ConnectionId connection) { network().mute(connection); }
  void unmute(ConnectionId connection) { network().unmute(agenda(), connection); }

  // Files. See sim::Disk. Whatever takes a tag ends in Cause::disk_done or Cause::disk_failed.
  FileId create_file(Volume volume = {}, Bytes size = 0) {
    return disk().create_file(volume, size);
  }
  // Whether a small file could be written there. If not, that is an error like any other.
  bool may_write(Volume volume) { return disk().may_write(now(), volume); }
  // Those on which this process has met an error.
  VolumeSet failed_volumes() { return disk().volumes().errors(); }
  bool ran_out_of_room() { return disk().volumes().ran_out_of_room(); }
  // A write fails alike on a broken disk and on a full one.
  ExitReason explained(ExitReason reason) {
    return reason == ExitReason::disk_failure && ran_out_of_room() ? ExitReason::disk_full : reason;
  }
  // What has just been deleted keeps its room for that long.
  void linger(Volume volume, Bytes bytes, Duration delay) {
    disk().volumes().linger(now(), volume, bytes, now() + delay);
  }
  sim::WriteResult append(FileId file, Bytes bytes) { return disk().append(agenda(), file, bytes); }
  void truncate(FileId file, Bytes size) { disk().truncate(file, size); }
  void delete_front(FileId file, Bytes position) { disk().delete_front(file, position); }
  // What lay below `end` has been written anew from `front` on, and synced.
  void replace_front(FileId file, Bytes front, Bytes end) {
    disk().delete_front(file, front);
    disk().persist(file, end);
  }
  void await_writeback(Tag tag) { disk().await_writeback(agenda(), waiter(tag)); }
  void fsync(FileId file, Tag tag, Bytes up_to = unlimited) {
    disk().fsync(agenda(), file, up_to, waiter(tag));
  }
  void fsync_small_file(Tag tag, Volume volume = sim::system_volume) {
    disk().fsync_small_file(agenda(), waiter(tag), volume);
  }
  Bytes cold_bytes(FileId file, Bytes position, Bytes bytes) {
    return disk().cold_bytes(file, position, bytes);
  }
  void read_cold(Bytes bytes, Tag tag) { disk().read_cold(agenda(), bytes, waiter(tag)); }

 private:
  [[nodiscard]] sim::World<Message>& world() const { return environment_->world; }
  [[nodiscard]] const NameService& site() const { return environment_->sites[raw(lane_.site)]; }
  [[nodiscard]] Tag on_lane(Tag tag) const {
    tag.lane = lane_.number;
    return tag;
  }
  void observe_sent(ConnectionId connection, const Message& message, Bytes bytes);
  sim::Network& network() { return world().network(); }
  sim::Agenda& agenda() { return world().agenda(); }
  sim::Disk& disk() { return world().disk(self_); }
  sim::Waiter waiter(Tag tag) { return world().waiter(self_, tag); }

  Environment* environment_;
  NodeId self_;
  Lane lane_;
};

}  // namespace highwater
