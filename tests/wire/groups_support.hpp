#pragma once

#include "tests/wire/support.hpp"

namespace highwater::wire {

// A connection to the coordinator of a group, or with key type 1 of a transactional id, once that
// has loaded.
inline Client to_coordinator(Rig& rig, const Text& key = "billing", std::int8_t key_type = 0) {
  Client finder{rig, BrokerId{1}};
  FindCoordinator::Request request;
  request.key_type = key_type;
  request.keys = {key};
  finder.ask<FindCoordinator>(request);  // which creates its topic
  rig.wait(1s);
  const auto found = finder.ask<FindCoordinator>(request).coordinators.at(0);
  REQUIRE(found.error == Error::none);
  return {rig, found.id};
}

inline Blob subscription_for(const Text& topic) {
  Blob blob{std::string(2, '\0')};
  ConsumerProtocol::Subscription subscription{{topic}};
  Encoder{blob.bytes, {}}.field(subscription);
  return blob;
}

inline JoinGroup::Request joining(const Text& type = "consumer", const MaybeText& instance = {}) {
  return {.group = "billing",
          .session_timeout_ms = 45'000,
          .rebalance_timeout_ms = 45'000,
          .instance = instance,
          .protocol_type = type,
          .protocols = {{"mine", subscription_for("orders")}}};
}

// The group is then stable, with this one member.
inline JoinGroup::Response join_alone(Client& member, JoinGroup::Request request = joining()) {
  JoinGroup::Response joined = member.ask<JoinGroup>(request);
  request.member = joined.member;
  if (joined.error == Error::member_id_required) joined = member.ask<JoinGroup>(request);
  REQUIRE(joined.error == Error::none);
  const auto synced = member.ask<SyncGroup>({.group = request.group,
                                             .generation = joined.generation,
                                             .member = joined.member,
                                             .shares = {{joined.member, {"its share"}}}});
  REQUIRE(synced.assignment.bytes == "its share");
  return joined;
}

inline OffsetCommit::Request committing(const TopicRef& topic, std::int64_t offset,
                                        std::int32_t index = 0) {
  return {.group = "billing", .topics = {{topic, {{index, Offset{offset}}}}}};
}

// Without topics, all that it has.
inline OffsetFetch::Group offsets_of(Client& client,
                                     std::optional<ByTopic<std::int32_t, 10>> topics = {},
                                     bool requires_stable = false) {
  return client
      .ask<OffsetFetch>({.groups = {{.group = "billing", .topics = std::move(topics)}},
                         .requires_stable = requires_stable})
      .groups.at(0);
}

}  // namespace highwater::wire
