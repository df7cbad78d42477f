#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace highwater {

// Kafka's APIs. Fetch is three, so that a fault can pick one of its uses.
enum class Api : std::uint8_t {
  api_versions,
  metadata,
  init_producer_id,
  produce,
  consumer_fetch,
  replica_fetch,
  list_offsets,
  offsets_for_leader_epoch,
  find_coordinator,
  join_group,
  sync_group,
  heartbeat,
  leave_group,
  consumer_group_heartbeat,
  offset_commit,
  offset_fetch,
  create_topics,
  create_partitions,
  alter_partition_reassignments,
  list_partition_reassignments,
  incremental_alter_configs,
  broker_registration,
  broker_heartbeat,
  alter_partition,
  elect_leaders,
  assign_replicas_to_dirs,
  allocate_producer_ids,
  vote,
  begin_quorum_epoch,
  end_quorum_epoch,
  quorum_fetch,
  fetch_snapshot,
  leader_and_isr,
  update_metadata,
  stop_replica,
  controlled_shutdown,
  zookeeper,
  zookeeper_election,
  zookeeper_quorum,
};

// Bit N stands for the Api whose number is N.
using ApiSet = std::uint64_t;

[[nodiscard]] constexpr ApiSet only(Api api) {
  return ApiSet{1} << static_cast<unsigned>(api);
}

// Those that a group's coordinator serves.
[[nodiscard]] constexpr bool is_for_coordinator(Api api) {
  return Api::join_group <= api && api <= Api::offset_fetch;
}

// Those that a broker passes on to the controller.
[[nodiscard]] constexpr bool is_forwarded(Api api) {
  return (Api::create_topics <= api && api <= Api::incremental_alter_configs) ||
         api == Api::elect_leaders;
}

// Those that a controller sends to brokers, in ZooKeeper mode.
[[nodiscard]] constexpr bool is_from_controller(Api api) {
  return Api::leader_and_isr <= api && api <= Api::stop_replica;
}

struct ApiName {
  std::string_view name;
  ApiSet apis = 0;
};

// As in Kafka's request metrics: "Produce", "FetchFollower".
[[nodiscard]] std::string_view name_of(Api api);
// Every Api's own name, then "Fetch" for its three uses.
[[nodiscard]] std::span<const ApiName> api_names();

}  // namespace highwater
