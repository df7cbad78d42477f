// How a connection begins, and how a client learns of the cluster.
#pragma once

#include "wire/messages/common.hpp"

namespace highwater::wire {

inline constexpr const char* cluster_id = "SGlnaHdhdGVyU2VydmVzIQ";

struct ApiVersions {
  struct Request {
    Text software;
    Text software_version;
    MaybeText cluster;
    std::int32_t node = -1;
    void fields(auto& io) { io.since(3, software, software_version).since(5, cluster, node); }
  };
  struct Range {
    std::int16_t key = 0;
    std::int16_t oldest = 0;
    std::int16_t newest = 0;
    void fields(auto& io) { io(key, oldest, newest); }
  };
  struct Supported {
    Text name;
    std::int16_t least = 0;
    std::int16_t most = 0;
    void fields(auto& io) { io(name, least, most); }
  };
  struct Finalized {
    Text name;
    std::int16_t most = 0;
    std::int16_t least = 0;
    void fields(auto& io) { io(name, most, least); }
  };
  struct Response {
    Error error{};
    std::vector<Range> apis;
    std::int32_t throttle_ms = 0;
    std::optional<std::vector<Supported>> supported;
    std::optional<std::int64_t> features_epoch;
    std::optional<std::vector<Finalized>> finalized;
    void fields(auto& io) {
      io(error, apis)
          .since(1, throttle_ms)
          .tagged(3, 0, supported)
          .tagged(3, 1, features_epoch)
          .tagged(3, 2, finalized);
    }
  };
};

struct SaslHandshake {
  struct Request {
    Text mechanism;
    void fields(auto& io) { io(mechanism); }
  };
  struct Response {
    Error error{};
    std::vector<Text> mechanisms;
    void fields(auto& io) { io(error, mechanisms); }
  };
};

struct SaslAuthenticate {
  struct Request {
    Blob token;
    void fields(auto& io) { io(token); }
  };
  struct Response {
    Error error{};
    MaybeText message;
    Blob token;
    std::int64_t lifetime_ms = 0;
    void fields(auto& io) { io(error, message, token).since(1, lifetime_ms); }
  };
};

struct Metadata {
  struct Wanted {
    Uuid id{};
    MaybeText name;
    void fields(auto& io) { io.since(10, id)(name); }
  };
  struct Request {
    std::optional<std::vector<Wanted>> topics;
    bool allow_auto_create = true;
    bool cluster_operations = false;
    bool topic_operations = false;
    void fields(auto& io) {
      io(topics)
          .since(4, allow_auto_create)
          .between(8, 10, cluster_operations)
          .since(8, topic_operations);
    }
  };
  struct Broker {
    BrokerId id{};
    Text host;
    std::int32_t port = 0;
    MaybeText rack;
    void fields(auto& io) { io(id, host, port).since(1, rack); }
  };
  struct Partition {
    Error error{};
    std::int32_t index = 0;
    BrokerId leader{-1};
    LeaderEpoch leader_epoch{-1};
    std::vector<BrokerId> replicas;
    std::vector<BrokerId> isr;
    std::vector<BrokerId> offline;
    void fields(auto& io) {
      io(error, index, leader).since(7, leader_epoch)(replicas, isr).since(5, offline);
    }
  };
  struct Entry {
    Error error{};
    MaybeText name;
    Uuid id{};
    bool is_internal = false;
    std::vector<Partition> partitions;
    std::int32_t operations = not_asked;
    void fields(auto& io) {
      io(error, name).since(10, id).since(1, is_internal)(partitions).since(8, operations);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Broker> brokers;
    Text cluster;
    BrokerId controller{};
    std::vector<Entry> topics;
    std::int32_t operations = not_asked;
    Error error{};
    void fields(auto& io) {
      io.since(3, throttle_ms)(brokers)
          .since(2, cluster)
          .since(1, controller)(topics)
          .between(8, 10, operations)
          .since(13, error);
    }
  };
};

struct DescribeCluster {
  struct Request {
    bool operations = false;
    std::int8_t endpoint_type = 1;
    bool with_fenced = false;
    void fields(auto& io) { io(operations).since(1, endpoint_type).since(2, with_fenced); }
  };
  struct Broker {
    BrokerId id{};
    Text host;
    std::int32_t port = 0;
    MaybeText rack;
    bool is_fenced = false;
    void fields(auto& io) { io(id, host, port, rack).since(2, is_fenced); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    MaybeText message;
    std::int8_t endpoint_type = 1;
    Text cluster;
    BrokerId controller{-1};
    std::vector<Broker> brokers;
    std::int32_t operations = not_asked;
    void fields(auto& io) {
      io(throttle_ms, error, message)
          .since(1, endpoint_type)(cluster, controller, brokers, operations);
    }
  };
};

struct FindCoordinator {
  struct Request {
    Text key;
    std::int8_t key_type = 0;
    std::vector<Text> keys;
    void fields(auto& io) { io.until(3, key).since(1, key_type).since(4, keys); }
  };
  struct Coordinator {
    Text key;
    BrokerId id{-1};
    Text host;
    std::int32_t port = -1;
    Error error{};
    MaybeText message;
    void fields(auto& io) { io(key, id, host, port, error, message); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    MaybeText message;
    BrokerId id{};
    Text host;
    std::int32_t port = 0;
    std::vector<Coordinator> coordinators;
    void fields(auto& io) {
      io.since(1, throttle_ms)
          .until(3, error)
          .between(1, 3, message)
          .until(3, id, host, port)
          .since(4, coordinators);
    }
  };
};

}  // namespace highwater::wire
