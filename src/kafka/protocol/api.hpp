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
  delete_topics,
  delete_records,
  describe_groups,
  update_features,
  unregister_broker,
  add_raft_voter,
  remove_raft_voter,
  alter_client_quotas,
  add_partitions_to_txn,
  add_offsets_to_txn,
  txn_offset_commit,
  end_txn,
  write_txn_markers,
  list_groups,
  delete_groups,
  offset_delete,
  sasl_handshake,
  sasl_authenticate,
};

// Bit N stands for the Api whose number is N.
using ApiSet = std::uint64_t;

[[nodiscard]] constexpr ApiSet only(Api api) {
  return ApiSet{1} << static_cast<unsigned>(api);
}

// What a broker does with a request.
enum class Route : std::uint8_t {
  answer,
  to_coordinator,  // of a group, or of a transactional id
  forward,         // to the controller
  obey,            // from a controller in ZooKeeper mode
  none,            // it is not a broker's to serve
};

[[nodiscard]] constexpr Route route_of(Api api) {
  switch (api) {
    using enum Api;
    case api_versions:
    case metadata:
    case init_producer_id:
    case produce:
    case consumer_fetch:
    case replica_fetch:
    case list_offsets:
    case offsets_for_leader_epoch:
    case delete_records:
    case write_txn_markers:
    case list_groups:
    case sasl_handshake:
    case sasl_authenticate:
    case find_coordinator: return Route::answer;
    case join_group:
    case sync_group:
    case heartbeat:
    case leave_group:
    case consumer_group_heartbeat:
    case offset_commit:
    case describe_groups:
    case add_partitions_to_txn:
    case add_offsets_to_txn:
    case txn_offset_commit:
    case end_txn:
    case delete_groups:
    case offset_delete:
    case offset_fetch: return Route::to_coordinator;
    case create_topics:
    case create_partitions:
    case alter_partition_reassignments:
    case list_partition_reassignments:
    case incremental_alter_configs:
    case delete_topics:
    case update_features:
    case unregister_broker:
    case add_raft_voter:
    case remove_raft_voter:
    case alter_client_quotas:
    case elect_leaders: return Route::forward;
    case leader_and_isr:
    case update_metadata:
    case stop_replica: return Route::obey;
    case broker_registration:
    case broker_heartbeat:
    case alter_partition:
    case assign_replicas_to_dirs:
    case allocate_producer_ids:
    case vote:
    case begin_quorum_epoch:
    case end_quorum_epoch:
    case quorum_fetch:
    case fetch_snapshot:
    case controlled_shutdown:
    case zookeeper:
    case zookeeper_election:
    case zookeeper_quorum: break;
  }
  return Route::none;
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
