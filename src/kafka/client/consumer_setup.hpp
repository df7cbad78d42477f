#pragma once

#include <optional>

#include "kafka/config/settings.hpp"

namespace highwater::client {

// Whether the application calls commitSync() for each poll that returns records, and when.
enum class ManualCommit : std::uint8_t { never, before_processing, after_processing };

struct GroupSetup {
  GroupId id{};
  std::optional<InstanceId> instance;
  std::uint32_t client_order = 0;  // the place of its client.id among all of them
  ManualCommit manual_commit = ManualCommit::never;
};

struct ConsumerSetup {
  BrokerList bootstrap;
  TopicList topics;
  Duration processing_time{};                // per record
  std::optional<Duration> poll_end_offsets;  // asks for the latest offsets that often
  ConsumerSettings settings;
  std::optional<RackId> rack;  // client.rack
  std::optional<GroupSetup> group;
};

}  // namespace highwater::client
