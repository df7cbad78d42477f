// An operator's requests about topics, configs and leaders.
#pragma once

#include "wire/messages/common.hpp"

namespace highwater::wire {

struct CreateTopics {
  struct Replicas {
    std::int32_t index = 0;
    std::vector<BrokerId> brokers;
    void fields(auto& io) { io(index, brokers); }
  };
  struct Setting {
    Text key;
    MaybeText value;
    void fields(auto& io) { io(key, value); }
  };
  struct Wanted {
    Text name;
    std::int32_t partitions = -1;
    std::int16_t replication_factor = -1;
    std::vector<Replicas> assignment;
    std::vector<Setting> config;
    void fields(auto& io) { io(name, partitions, replication_factor, assignment, config); }
  };
  struct Request {
    std::vector<Wanted> topics;
    std::int32_t timeout_ms = 0;
    bool validates_only = false;
    void fields(auto& io) { io(topics, timeout_ms, validates_only); }
  };
  struct Described {
    Text key;
    MaybeText value;
    bool is_read_only = false;
    std::int8_t source = 0;
    bool is_sensitive = false;
    void fields(auto& io) { io(key, value, is_read_only, source, is_sensitive); }
  };
  struct Outcome {
    Text name;
    Uuid id{};
    Error error{};
    MaybeText message;
    std::int32_t partitions = -1;
    std::int16_t replication_factor = -1;
    std::vector<Described> config;
    void fields(auto& io) {
      io(name).since(7, id)(error, message).since(5, partitions, replication_factor, config);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Outcome> topics;
    void fields(auto& io) { io(throttle_ms, topics); }
  };
};

struct DeleteTopics {
  struct Wanted {
    MaybeText name;
    Uuid id{};
    void fields(auto& io) { io(name, id); }
  };
  struct Request {
    std::vector<Wanted> topics;
    std::vector<Text> names;
    std::int32_t timeout_ms = 0;
    void fields(auto& io) { io.since(6, topics).until(5, names)(timeout_ms); }
  };
  struct Outcome {
    MaybeText name;
    Uuid id{};
    Error error{};
    MaybeText message;
    void fields(auto& io) { io(name).since(6, id)(error).since(5, message); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Outcome> topics;
    void fields(auto& io) { io(throttle_ms, topics); }
  };
};

struct CreatePartitions {
  struct Replicas {
    std::vector<BrokerId> brokers;
    void fields(auto& io) { io(brokers); }
  };
  struct Wanted {
    Text name;
    std::int32_t count = 0;
    std::vector<Replicas> assignment;
    void fields(auto& io) { io(name, count, assignment); }
  };
  struct Request {
    std::vector<Wanted> topics;
    std::int32_t timeout_ms = 0;
    bool validates_only = false;
    void fields(auto& io) { io(topics, timeout_ms, validates_only); }
  };
  struct Outcome {
    Text name;
    Error error{};
    MaybeText message;
    void fields(auto& io) { io(name, error, message); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Outcome> topics;
    void fields(auto& io) { io(throttle_ms, topics); }
  };
};

struct DescribeConfigs {
  struct Resource {
    std::int8_t type = 0;
    Text name;
    std::vector<Text> keys;
    void fields(auto& io) { io(type, name, keys); }
  };
  struct Request {
    std::vector<Resource> resources;
    bool with_synonyms = false;
    bool with_documentation = false;
    void fields(auto& io) { io(resources, with_synonyms).since(3, with_documentation); }
  };
  struct Synonym {
    Text key;
    MaybeText value;
    std::int8_t source = 0;
    void fields(auto& io) { io(key, value, source); }
  };
  struct Setting {
    Text key;
    MaybeText value;
    bool is_read_only = false;
    std::int8_t source = 0;
    bool is_sensitive = false;
    std::vector<Synonym> synonyms;
    std::int8_t type = 0;
    MaybeText documentation;
    void fields(auto& io) {
      io(key, value, is_read_only, source, is_sensitive, synonyms).since(3, type, documentation);
    }
  };
  struct Outcome {
    Error error{};
    MaybeText message;
    std::int8_t type = 0;
    Text name;
    std::vector<Setting> settings;
    void fields(auto& io) { io(error, message, type, name, settings); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Outcome> resources;
    void fields(auto& io) { io(throttle_ms, resources); }
  };
};

struct IncrementalAlterConfigs {
  struct Change {
    Text key;
    std::int8_t operation = 0;
    MaybeText value;
    void fields(auto& io) { io(key, operation, value); }
  };
  struct Resource {
    std::int8_t type = 0;
    Text name;
    std::vector<Change> changes;
    void fields(auto& io) { io(type, name, changes); }
  };
  struct Request {
    std::vector<Resource> resources;
    bool validates_only = false;
    void fields(auto& io) { io(resources, validates_only); }
  };
  struct Outcome {
    Error error{};
    MaybeText message;
    std::int8_t type = 0;
    Text name;
    void fields(auto& io) { io(error, message, type, name); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Outcome> resources;
    void fields(auto& io) { io(throttle_ms, resources); }
  };
};

// It replaces all that has been set on a resource.
struct AlterConfigs {
  struct Resource {
    std::int8_t type = 0;
    Text name;
    std::vector<CreateTopics::Setting> settings;
    void fields(auto& io) { io(type, name, settings); }
  };
  struct Request {
    std::vector<Resource> resources;
    bool validates_only = false;
    void fields(auto& io) { io(resources, validates_only); }
  };
  using Response = IncrementalAlterConfigs::Response;
};

struct DescribeTopicPartitions {
  struct Wanted {
    Text name;
    void fields(auto& io) { io(name); }
  };
  struct Cursor {
    Text topic;
    std::int32_t index = 0;
    void fields(auto& io) { io(topic, index); }
  };
  struct Request {
    std::vector<Wanted> topics;
    std::int32_t most_partitions = 2000;
    std::optional<Cursor> cursor;
    void fields(auto& io) { io(topics, most_partitions, cursor); }
  };
  struct Partition {
    Error error{};
    std::int32_t index = 0;
    BrokerId leader{-1};
    LeaderEpoch leader_epoch{-1};
    std::vector<BrokerId> replicas;
    std::vector<BrokerId> isr;
    std::vector<BrokerId> elr;
    std::vector<BrokerId> last_known_elr;
    std::vector<BrokerId> offline;
    void fields(auto& io) {
      io(error, index, leader, leader_epoch, replicas, isr, elr, last_known_elr, offline);
    }
  };
  struct Entry {
    Error error{};
    Text name;
    Uuid id{};
    bool is_internal = false;
    std::vector<Partition> partitions;
    std::int32_t operations = not_asked;
    void fields(auto& io) { io(error, name, id, is_internal, partitions, operations); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Entry> topics;
    std::optional<Cursor> next;
    void fields(auto& io) { io(throttle_ms, topics, next); }
  };
};

struct ElectLeaders {
  struct Request {
    bool is_unclean = false;
    std::optional<ByTopic<std::int32_t>> topics;
    std::int32_t timeout_ms = 0;
    void fields(auto& io) { io.since(1, is_unclean)(topics, timeout_ms); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    ByTopic<PartitionRefusal> topics;
    void fields(auto& io) { io(throttle_ms).since(1, error)(topics); }
  };
};

struct AlterPartitionReassignments {
  struct Partition {
    std::int32_t index = 0;
    std::optional<std::vector<BrokerId>> replicas;
    void fields(auto& io) { io(index, replicas); }
  };
  struct Request {
    std::int32_t timeout_ms = 0;
    bool may_change_factor = true;
    ByTopic<Partition> topics;
    void fields(auto& io) { io(timeout_ms).since(1, may_change_factor)(topics); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    bool may_change_factor = true;
    Error error{};
    MaybeText message;
    ByTopic<PartitionRefusal> topics;
    void fields(auto& io) { io(throttle_ms).since(1, may_change_factor)(error, message, topics); }
  };
};

struct ListPartitionReassignments {
  struct Request {
    std::int32_t timeout_ms = 0;
    std::optional<ByTopic<std::int32_t>> topics;
    void fields(auto& io) { io(timeout_ms, topics); }
  };
  struct Move {
    std::int32_t index = 0;
    std::vector<BrokerId> replicas;
    std::vector<BrokerId> adding;
    std::vector<BrokerId> removing;
    void fields(auto& io) { io(index, replicas, adding, removing); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    MaybeText message;
    ByTopic<Move> topics;
    void fields(auto& io) { io(throttle_ms, error, message, topics); }
  };
};

}  // namespace highwater::wire
