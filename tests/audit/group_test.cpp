// The invariants about groups fire when they are broken, and not in the nearest case.
#include "tests/audit/witness.hpp"
#include "tests/support/catch.hpp"

namespace highwater::audit::test {

TEST_CASE_METHOD(Witness,
                 "skipped-records: a member takes up a partition beyond what was processed") {
  using Cause = PositionMoved::Cause;
  const Cause cause = GENERATE(Cause::committed, Cause::first_position);
  say(member, PositionMoved{.partition = partition});
  for (const int number : {0, 1, 2, 3}) commit(number);
  say(member, RecordsConsumed{partition, Offset{0}, {producer, 1, 0}});
  say(member, PositionMoved{.partition = partition, .cause = cause, .to = Offset{3}});
  say(member, RecordsConsumed{partition, Offset{3}, {producer, 1, 3}});

  // auto.offset.reset may skip: that is what it was set to do.
  CHECK(summary(conclude().findings) == (cause == Cause::committed ? "skipped-records" : ""));
  CHECK(audit.ledger().counts(member).skipped == 2);
}

TEST_CASE("ownership: a stored assignment gives a partition to two members") {
  Witness cluster{Acks::all, {.min_insync_replicas = 2}, true};
  const bool shares = GENERATE(true, false);
  ClassicGroupRecord record{.generation = Generation{1}, .members = {{}, {}}};
  record.members[0].assignment = {Witness::partition};
  if (shares) record.members[1].assignment = {Witness::partition};
  cluster.store({Witness::group, record});
  CHECK(summary(cluster.audit.findings()) == (shares ? "ownership" : ""));
  CHECK(cluster.audit.groups().book(Witness::group).generation == Generation{1});
}

TEST_CASE("ownership: under KIP-848 a member owns a partition until it has let go") {
  Witness cluster{Acks::all, {.min_insync_replicas = 2}, true};
  const Shared blank{ConsumerGroupRecord::Member{}};
  ConsumerGroupRecord record{.members = {blank, blank}};
  record.members[0].change().revoking[Witness::partition] = Generation{1};
  record.members[1].change().target = {Witness::partition};
  cluster.store({Witness::group, record});
  CHECK(cluster.audit.findings().empty());

  record.members[1].change().assigned[Witness::partition] = Generation{2};
  cluster.store({Witness::group, record});
  CHECK(summary(cluster.audit.findings()) == "ownership");
}

}  // namespace highwater::audit::test
