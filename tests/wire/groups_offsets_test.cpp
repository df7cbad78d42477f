// Committed offsets, within transactions and without.
#include "tests/wire/groups_support.hpp"

namespace highwater::wire {
namespace {

// Of transaction version 2, which has sent offset 7 of orders-0.
struct OpenTransaction {
  explicit OpenTransaction(Rig& rig)
      : group(to_coordinator(rig)),
        own(to_coordinator(rig, "mover", 1)),
        identity(own.ask<InitProducerId>({"mover", 60'000})) {
    REQUIRE(identity.error == Error::none);
    REQUIRE(send(rig.topic("orders"), 0) == Error::none);
  }

  Error send(const TopicRef& topic, std::int32_t index) {
    return only_partition(group.ask<TxnOffsetCommit>({.transactional_id = "mover",
                                                      .group = "billing",
                                                      .producer = identity.producer,
                                                      .epoch = identity.epoch,
                                                      .topics = {{topic, {{index, Offset{7}}}}}}))
        .error;
  }
  void end(Rig& rig, bool commits) {
    REQUIRE(own.ask<EndTxn>({"mover", identity.producer, identity.epoch, commits}).error ==
            Error::none);
    rig.wait(1s);
  }

  Client group;
  Client own;
  InitProducerId::Response identity;
};

TEST_CASE("A commit comes back with its epoch and metadata, in every version") {
  Rig rig;
  Client admin = to_coordinator(rig);
  OffsetCommit::Request request = committing(rig.topic("orders"), 3, 1);
  request.topics[0].partitions[0].leader_epoch = LeaderEpoch{4};
  request.topics[0].partitions[0].metadata = "note";
  CHECK(only_partition(admin.ask<OffsetCommit>(request)).error == Error::none);
  const ByTopic<std::int32_t, 10> wanted{{rig.topic("orders"), {1}}};
  for (int version = 1; version <= 10; ++version) {
    CAPTURE(version);
    const auto response = admin.ask<OffsetFetch>(
        {"billing", wanted, {{.group = "billing", .topics = wanted}}}, version);
    const auto told =
        version < 8 ? only_partition(response) : only_partition(response.groups.at(0));
    CHECK(told.offset.value == 3);
    CHECK(told.metadata == "note");
    CHECK(raw(told.leader_epoch) == (version < 5 ? -1 : 4));
  }
}

TEST_CASE("A consumer that has an id but is no member commits only to an empty group") {
  Rig rig;
  Client consumer = to_coordinator(rig);
  OffsetCommit::Request request = committing(rig.topic("orders"), 0);
  request.member = "picks-its-own";
  CHECK(only_partition(consumer.ask<OffsetCommit>(request)).error == Error::none);
  join_alone(consumer);
  CHECK(only_partition(consumer.ask<OffsetCommit>(request)).error == Error::unknown_member_id);
}

TEST_CASE("The id of a deleted topic gets no offset of its successor") {
  Rig rig;
  Client admin = to_coordinator(rig);
  const TopicRef old = rig.topic("orders");
  admin.ask<DeleteTopics>({{{"orders"}}});
  admin.ask<CreateTopics>({{{"orders"}}});
  rig.wait(1s);
  REQUIRE(only_partition(admin.ask<OffsetCommit>(committing(rig.topic("orders"), 5))).error ==
          Error::none);
  CHECK(only_partition(admin.ask<OffsetCommit>(committing(old, 9))).error ==
        Error::unknown_topic_id);
  const auto told = only_partition(offsets_of(admin, ByTopic<std::int32_t, 10>{{old, {0}}}));
  CHECK(told.error == Error::unknown_topic_id);
  CHECK(told.offset.value == -1);
  CHECK(only_partition(admin.ask<OffsetDelete>({"billing", {{{"orders"}, {{1}}}}})).error ==
        Error::unknown_topic_or_partition);
}

TEST_CASE("Only the offsets of an open transaction are unstable, whether or not they are named") {
  Rig rig;
  OpenTransaction transaction{rig};
  Client& group = transaction.group;
  group.ask<OffsetCommit>(committing(rig.topic("orders"), 2, 1));
  std::optional<ByTopic<std::int32_t, 10>> wanted;
  SECTION("named") {
    wanted = ByTopic<std::int32_t, 10>{{rig.topic("orders"), {0, 1}}};
  }
  SECTION("all") {
    group.ask<OffsetCommit>(committing(rig.topic("orders"), 1));
  }
  const auto told = offsets_of(group, wanted, true).topics.at(0).partitions;
  CHECK(told.at(0).error == Error::unstable_offset_commit);
  CHECK(told.at(0).offset.value == -1);
  CHECK(told.at(1).error == Error::none);
  CHECK(told.at(1).offset.value == 2);
  CHECK(offsets_of(group, wanted).topics.at(0).partitions.at(0).error == Error::none);
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE("A transaction's offsets count if it commits, unless they were deleted meanwhile") {
  Rig rig;
  OpenTransaction transaction{rig};
  Client& group = transaction.group;
  SECTION("committed") {
    transaction.end(rig, true);
    CHECK(only_partition(offsets_of(group)).offset.value == 7);
    return;
  }
  SECTION("aborted") {
    transaction.end(rig, false);
  }
  SECTION("the group is deleted") {
    CHECK(group.ask<DeleteGroups>({{"billing"}}).groups.at(0).error == Error::none);
    transaction.end(rig, true);
  }
  SECTION("the offset is deleted") {
    CHECK(group.ask<OffsetDelete>({"billing", {{{"orders"}, {{0}}}}}).error == Error::none);
    transaction.end(rig, true);
  }
  CHECK(offsets_of(group).topics.empty());
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE("A transaction takes no partition that does not exist") {
  Rig rig;
  OpenTransaction transaction{rig};
  CHECK(transaction.send(rig.topic("orders"), 9) != Error::none);
  transaction.own.ask<DeleteTopics>({{{"stock"}}});
  const auto added =
      transaction.own.ask<AddPartitionsToTxn>({"mover",
                                               transaction.identity.producer,
                                               transaction.identity.epoch,
                                               {{{"orders"}, {0}}, {{"stock"}, {0}}}});
  CHECK(added.topics.at(0).partitions.at(0).error == Error::operation_not_attempted);
  CHECK(added.topics.at(1).partitions.at(0).error == Error::unknown_topic_or_partition);
}

TEST_CASE("A fenced producer is told so in the words of its version") {
  Rig rig;
  Client own = to_coordinator(rig, "mover", 1);
  const auto old = own.ask<InitProducerId>({"mover", 60'000});
  own.ask<InitProducerId>({"mover", 60'000});
  const EndTxn::Request ending{"mover", old.producer, old.epoch, true};
  CHECK(own.ask<EndTxn>(ending, 1).error == Error::invalid_producer_epoch);
  CHECK(own.ask<EndTxn>(ending, 2).error == Error::producer_fenced);
  CHECK(own.ask<InitProducerId>({"mover", 60'000, old.producer}).error == Error::invalid_request);
}

}  // namespace
}  // namespace highwater::wire
