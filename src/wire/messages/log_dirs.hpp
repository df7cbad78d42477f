// An operator's requests about one broker's log directories.
#pragma once

#include "wire/messages/common.hpp"

namespace highwater::wire {

struct DescribeLogDirs {
  struct Request {
    std::optional<ByTopic<std::int32_t>> topics;
    void fields(auto& io) { io(topics); }
  };
  struct Replica {
    std::int32_t index = 0;
    std::int64_t size = 0;
    std::int64_t lag = 0;
    bool is_future = false;
    void fields(auto& io) { io(index, size, lag, is_future); }
  };
  struct Directory {
    Error error{};
    Text path;
    ByTopic<Replica> topics;
    std::int64_t capacity = -1;
    std::int64_t room = -1;
    bool is_cordoned = false;
    void fields(auto& io) {
      io(error, path, topics).since(4, capacity, room).since(5, is_cordoned);
    }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    Error error{};
    std::vector<Directory> directories;
    void fields(auto& io) { io(throttle_ms).since(3, error)(directories); }
  };
};

struct AlterReplicaLogDirs {
  struct Directory {
    Text path;
    ByTopic<std::int32_t> topics;
    void fields(auto& io) { io(path, topics); }
  };
  struct Request {
    std::vector<Directory> directories;
    void fields(auto& io) { io(directories); }
  };
  struct Response {
    std::int32_t throttle_ms = 0;
    ByTopic<PartitionError> topics;
    void fields(auto& io) { io(throttle_ms, topics); }
  };
};

}  // namespace highwater::wire
