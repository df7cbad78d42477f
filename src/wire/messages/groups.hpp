// The requests of both group protocols, and those about a group's offsets.
#pragma once

#include "wire/messages/common.hpp"

namespace highwater::wire {

struct JoinGroup {
  struct Protocol {
    Text name;
    Blob metadata;
    void fields(auto& io) { io(name, metadata); }
  };
  struct Request {
    Text group;
    std::int32_t session_timeout_ms = 0;
    std::int32_t rebalance_timeout_ms = -1;
    Text member;
    MaybeText instance;
    Text protocol_type;
    std::vector<Protocol> protocols;
    MaybeText reason;
    void fields(auto& io) {
      io(group, session_timeout_ms)
          .since(1, rebalance_timeout_ms)(member)
          .since(5, instance)(protocol_type, protocols)
          .since(8, reason);
    }
  };
  struct Member {
    Text id;
    MaybeText instance;
    Blob metadata;
    void fields(auto& io) { io(id).since(5, instance)(metadata); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    Generation generation{-1};
    MaybeText protocol_type;
    Text protocol;
    Text leader;
    bool skip_assignment = false;
    Text member;
    std::vector<Member> members;
    void fields(auto& io) {
      io.since(2, throttle_ms)(error, generation)
          .since(7, protocol_type)(protocol, leader)
          .since(9, skip_assignment)(member, members);
    }
  };
};

struct SyncGroup {
  struct Share {
    Text member;
    Blob assignment;
    void fields(auto& io) { io(member, assignment); }
  };
  struct Request {
    Text group;
    Generation generation{};
    Text member;
    MaybeText instance;
    MaybeText protocol_type;
    MaybeText protocol;
    std::vector<Share> shares;
    void fields(auto& io) {
      io(group, generation, member).since(3, instance).since(5, protocol_type, protocol)(shares);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    MaybeText protocol_type;
    MaybeText protocol;
    Blob assignment;
    void fields(auto& io) {
      io.since(1, throttle_ms)(error).since(5, protocol_type, protocol)(assignment);
    }
  };
};

struct Heartbeat {
  struct Request {
    Text group;
    Generation generation{};
    Text member;
    MaybeText instance;
    void fields(auto& io) { io(group, generation, member).since(3, instance); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    void fields(auto& io) { io.since(1, throttle_ms)(error); }
  };
};

struct LeaveGroup {
  struct Member {
    Text id;
    MaybeText instance;
    MaybeText reason;
    void fields(auto& io) { io(id, instance).since(5, reason); }
  };
  struct Request {
    Text group;
    Text member;
    std::vector<Member> members;
    void fields(auto& io) { io(group).until(2, member).since(3, members); }
  };
  struct Outcome {
    Text id;
    MaybeText instance;
    Error error{};
    void fields(auto& io) { io(id, instance, error); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    std::vector<Outcome> members;
    void fields(auto& io) { io.since(1, throttle_ms)(error).since(3, members); }
  };
};

// What the bytes of a classic member hold, if its protocol type is "consumer".
struct ConsumerProtocol {
  struct Subscription {
    std::vector<Text> topics;
    Blob user_data;
    ByTopic<std::int32_t> owned;
    Generation generation{-1};
    void fields(auto& io) { io(topics, user_data).since(1, owned).since(2, generation); }
  };
  struct Share {
    ByTopic<std::int32_t> topics;
    Blob user_data;
    void fields(auto& io) { io(topics, user_data); }
  };
};

struct ConsumerGroupHeartbeat {
  struct Request {
    Text group;
    Text member;
    Generation epoch{};
    MaybeText instance;
    MaybeText rack;
    std::int32_t rebalance_timeout_ms = -1;
    std::optional<std::vector<Text>> topics;
    MaybeText regex;
    MaybeText assignor;
    std::optional<ByTopic<std::int32_t, 0>> owned;
    void fields(auto& io) {
      io(group, member, epoch, instance, rack, rebalance_timeout_ms, topics)
          .since(1, regex)(assignor, owned);
    }
  };
  struct Share {
    ByTopic<std::int32_t, 0> topics;
    void fields(auto& io) { io(topics); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    MaybeText message;
    MaybeText member;
    Generation epoch{};
    std::int32_t interval_ms = 0;
    std::optional<Share> assignment;
    void fields(auto& io) {
      io(throttle_ms, error, message, member, epoch, interval_ms, assignment);
    }
  };
};

struct OffsetCommit {
  struct Partition {
    std::int32_t index = 0;
    Offset offset;
    LeaderEpoch leader_epoch{-1};
    Text metadata;
    void fields(auto& io) { io(index, offset).since(6, leader_epoch)(metadata); }
  };
  struct Request {
    Text group;
    Generation generation{-1};
    Text member;
    MaybeText instance;
    std::int64_t retention_ms = 0;
    ByTopic<Partition, 10> topics;
    void fields(auto& io) {
      io(group, generation, member).since(7, instance).until(4, retention_ms)(topics);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    ByTopic<PartitionError, 10> topics;
    void fields(auto& io) { io.since(3, throttle_ms)(topics); }
  };
};

struct OffsetFetch {
  struct Wanted {
    Text group;
    MaybeText member;
    Generation epoch{-1};
    std::optional<ByTopic<std::int32_t, 10>> topics;
    void fields(auto& io) { io(group).since(9, member, epoch)(topics); }
  };
  struct Request {
    Text group;
    std::optional<ByTopic<std::int32_t, 10>> topics;
    std::vector<Wanted> groups;
    bool requires_stable = false;
    void fields(auto& io) { io.until(7, group, topics).since(8, groups).since(7, requires_stable); }
  };
  struct Outcome {
    std::int32_t index = 0;
    Offset offset{-1};
    LeaderEpoch leader_epoch{-1};
    Text metadata;
    Error error{};
    void fields(auto& io) { io(index, offset).since(5, leader_epoch)(metadata, error); }
  };
  struct Group {
    Text group;
    ByTopic<Outcome, 10> topics;
    Error error{};
    void fields(auto& io) { io(group, topics, error); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    ByTopic<Outcome, 10> topics;
    Error error{};
    std::vector<Group> groups;
    void fields(auto& io) {
      io.since(3, throttle_ms).until(7, topics).between(2, 7, error).since(8, groups);
    }
  };
};

struct OffsetDelete {
  struct Partition {
    std::int32_t index = 0;
    void fields(auto& io) { io(index); }
  };
  struct Request {
    Text group;
    ByTopic<Partition> topics;
    void fields(auto& io) { io(group, topics); }
  };
  struct Response {
    Error error{};
    std::int32_t throttle_ms = 0;
    ByTopic<PartitionError> topics;
    void fields(auto& io) { io(error, throttle_ms, topics); }
  };
};

struct ListGroups {
  struct Request {
    std::vector<Text> states;
    std::vector<Text> types;
    void fields(auto& io) { io.since(4, states).since(5, types); }
  };
  struct Group {
    Text id;
    Text protocol_type;
    Text state;
    Text type;
    void fields(auto& io) { io(id, protocol_type).since(4, state).since(5, type); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    std::vector<Group> groups;
    void fields(auto& io) { io.since(1, throttle_ms)(error, groups); }
  };
};

struct DescribeGroups {
  struct Request {
    std::vector<Text> groups;
    bool operations = false;
    void fields(auto& io) { io(groups).since(3, operations); }
  };
  struct Member {
    Text id;
    MaybeText instance;
    Text client_id;
    Text host;
    Blob metadata;
    Blob assignment;
    void fields(auto& io) { io(id).since(4, instance)(client_id, host, metadata, assignment); }
  };
  struct Group {
    Error error{};
    MaybeText message;
    Text id;
    Text state;
    Text protocol_type;
    Text protocol;
    std::vector<Member> members;
    std::int32_t operations = not_asked;
    void fields(auto& io) {
      io(error).since(6, message)(id, state, protocol_type, protocol, members).since(3, operations);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Group> groups;
    void fields(auto& io) { io.since(1, throttle_ms)(groups); }
  };
};

struct ConsumerGroupDescribe {
  struct Request {
    std::vector<Text> groups;
    bool operations = false;
    void fields(auto& io) { io(groups, operations); }
  };
  struct Held {
    Uuid id{};
    Text name;
    std::vector<std::int32_t> partitions;
    void fields(auto& io) { io(id, name, partitions); }
  };
  struct Share {
    std::vector<Held> topics;
    void fields(auto& io) { io(topics); }
  };
  struct Member {
    Text id;
    MaybeText instance;
    MaybeText rack;
    Generation epoch{};
    Text client_id;
    Text host;
    std::vector<Text> topics;
    MaybeText regex;
    Share assignment;
    Share target;
    std::int8_t type = 1;
    void fields(auto& io) {
      io(id, instance, rack, epoch, client_id, host, topics, regex, assignment, target)
          .since(1, type);
    }
  };
  struct Group {
    Error error{};
    MaybeText message;
    Text id;
    Text state;
    Generation epoch{};
    Generation assignment_epoch{};
    Text assignor;
    std::vector<Member> members;
    std::int32_t operations = not_asked;
    void fields(auto& io) {
      io(error, message, id, state, epoch, assignment_epoch, assignor, members, operations);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Group> groups;
    void fields(auto& io) { io(throttle_ms, groups); }
  };
};

struct DeleteGroups {
  struct Request {
    std::vector<Text> groups;
    void fields(auto& io) { io(groups); }
  };
  struct Outcome {
    Text group;
    Error error{};
    MaybeText message;
    void fields(auto& io) { io(group, error).since(3, message); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    std::vector<Outcome> groups;
    void fields(auto& io) { io(throttle_ms, groups); }
  };
};

}  // namespace highwater::wire
