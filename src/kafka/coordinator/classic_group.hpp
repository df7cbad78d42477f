// A group under the classic protocol: Kafka's ClassicGroup, and its part of GroupMetadataManager.
//
//   empty -> preparing_rebalance -> completing_rebalance -> stable
//
// A change of members leads from any state to preparing_rebalance, which waits for all to join
// again. The last to leave takes it from there to empty. Only empty and stable are stored.
#pragma once

#include <vector>

#include "kafka/coordinator/state.hpp"
#include "kafka/coordinator/turn.hpp"

namespace highwater::group {

class ClassicGroup {
 public:
  explicit ClassicGroup(GroupId id) : id_(id) {}
  // As a new coordinator finds it. Every member gets a whole session.
  ClassicGroup(GroupId id, const ClassicGroupRecord& record, Instant now);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] Instant emptied_at() const { return emptied_at_; }
  [[nodiscard]] bool subscribes_to(TopicId topic) const;
  // Whether its members are no consumers, as the workers of Kafka Connect are not.
  [[nodiscard]] bool has_other_protocol() const;
  [[nodiscard]] ClassicGroupRecord record() const;

  void join(Turn& turn, Caller caller, JoinGroupRequest request);
  void sync(Turn& turn, Caller caller, const SyncGroupRequest& request);
  void heartbeat(Turn& turn, Caller caller, const Credentials& from);
  void leave(Turn& turn, Caller caller, Credentials from);
  // Neither whose partitions they are is checked, nor whether the offsets go forward.
  Error admit_commit(Instant now, const Credentials& from);
  Error check_generation(const Credentials& from);

  void on_stored(Turn& turn, const StoredGroup& stored, Error error);
  [[nodiscard]] Instant next_deadline() const;
  void expire(Turn& turn);
  // The broker is no longer its coordinator.
  void unload(Turn& turn);

 private:
  struct Member {
    Subscriber subscriber;
    AssignorList assignors;
    Duration session_timeout{};
    Duration rebalance_timeout{};
    PartitionSet assignment;
    Opaque as_written{};
    Instant expires_at = never;
    std::optional<Caller> joining;
    std::optional<Caller> syncing;
    bool is_new = false;  // it has yet to see a join complete
    bool owes_sync = false;

    [[nodiscard]] const MemberId& id() const { return subscriber.id; }
    void renew_session(Instant now) { expires_at = now + session_timeout; }
  };

  // An empty group waits for more members, again and again while they keep coming.
  struct InitialDelay {
    Duration remaining{};
    bool member_added = false;
  };

  // Members, in classic_group.cpp
  Member* find(const MemberId& id);
  Member* find(InstanceId instance);
  Error check_member(const Credentials& from);

  void evict(Turn& turn, MemberId id, GroupEvent::Kind why);
  void go_on_without_some(Turn& turn);
  void expire_sessions(Turn& turn);
  [[nodiscard]] Duration rebalance_timeout() const;

  // Joining, in classic_join.cpp
  [[nodiscard]] bool supports(const AssignorList& assignors) const;
  [[nodiscard]] Assignor vote() const;
  void admit(Turn& turn, Caller caller, const JoinGroupRequest& request);
  void rejoin(Turn& turn, Caller caller, const JoinGroupRequest& request);
  void replace_static(Turn& turn, Caller caller, Member& member, const JoinGroupRequest& request);
  void rename(Turn& turn, Member& member, const MemberId& id);
  void finish_replacing(Turn& turn, const std::pair<MemberId, MemberId>& renamed, Error error);
  static void await_join(Turn& turn, Caller caller, Member& member,
                         const JoinGroupRequest& request);
  [[nodiscard]] JoinGroupResponse join_response(const Member& member) const;
  void rebalance(Turn& turn);
  void complete_join_if_all_joined(Turn& turn);
  void end_join_wait(Turn& turn);
  void complete_join(Turn& turn);
  bool elect_joined_leader();

  // Syncing, in classic_sync.cpp
  void answer_syncs(Turn& turn, Error error);
  void expire_syncs(Turn& turn);

  // Answers the request, if there is one.
  static void settle(Turn& turn, std::optional<Caller>& caller, Message&& response);

  GroupId id_;
  State state_ = State::empty;
  Generation generation_{};
  Assignor assignor_{};
  std::optional<MemberId> leader_;
  std::vector<Member> members_;
  // Those that have been given an id and have yet to come back with it, and until when they may.
  boost::container::flat_map<MemberId, Instant> pending_;
  std::optional<InitialDelay> initial_delay_;
  Instant join_deadline_ = never;
  Instant emptied_at_;
  Instant sync_deadline_ = never;
};

}  // namespace highwater::group
