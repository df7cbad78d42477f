// Each invariant fires when it is broken, and stays quiet in the nearest case where it is not.
#include "tests/audit/witness.hpp"
#include "tests/support/catch.hpp"

namespace highwater::audit::test {

TEST_CASE_METHOD(Witness, "a healthy partition gives no finding") {
  commit(0);
  commit(1);
  elect(2, {2, 3});
  const Conclusion conclusion = conclude();
  CHECK(conclusion.verdict == Verdict::no_loss);
  CHECK(conclusion.findings.empty());
}

TEST_CASE_METHOD(Witness, "acked-loss: an acknowledgement that no log bears out") {
  ack(0);
  const Conclusion conclusion = conclude();
  CHECK(summary(conclusion.findings) == "acked-loss");
  CHECK(conclusion.verdict == Verdict::violation);
}

TEST_CASE_METHOD(Witness, "committed-loss: the logs are read, whatever the nodes say") {
  append({1, 2, 3}, 0);
  raise(1, 1);
  say(producer, RecordsOffered{1});
  say(producer, RecordsFailed{partition, {producer, 1, 0}, Error::delivery_timeout});
  for (const int replica : {1, 2, 3}) lose_quietly(replica);
  CHECK(summary(conclude().findings) == "committed-loss");
}

TEST_CASE_METHOD(Witness, "incomplete-replica: the high watermark passes an ISR member") {
  append({1, 2}, 0);
  const bool is_member = GENERATE(true, false);
  if (!is_member) change(1, {1, 2});
  raise(1, 1);
  CHECK(summary(audit.findings()) == (is_member ? "incomplete-replica" : ""));
}

TEST_CASE_METHOD(Witness, "incomplete-replica: a member truncates a committed record") {
  commit(0);
  cut(3, 0);
  CHECK(summary(audit.findings()) == "incomplete-replica");
}

TEST_CASE_METHOD(Witness, "incomplete-replica: only once the broker runs under its new epoch") {
  commit(0);
  power_off(3, 0);
  say(node(3), ProcessStarted{IncarnationId{99}});
  CHECK(audit.findings().empty());
  restart(3);
  CHECK(summary(audit.findings()) == "incomplete-replica");
}

TEST_CASE_METHOD(Witness, "divergence: a follower's high watermark covers another record") {
  change(1, {1, 2});
  append({1, 2}, 0);
  append({3}, 7);
  raise(1, 1);
  CHECK(audit.findings().empty());
  raise(3, 1, false);
  CHECK(summary(audit.findings()) == "divergence");
}

TEST_CASE_METHOD(Witness, "divergence: settled logs differ above the high watermark") {
  append({1, 2}, 0);
  append({3}, 7);
  CHECK(summary(conclude().findings) == "divergence");
}

TEST_CASE_METHOD(Witness, "two-leaders: of a partition") {
  elect(2, {1, 2, 3});
  lead(2);
  CHECK(audit.findings().empty());
  lead(3);
  CHECK(summary(audit.findings()) == "two-leaders");
}

TEST_CASE_METHOD(Witness, "two-leaders: of the quorum") {
  say(controller, QuorumRoleChanged{QuorumRole::leader, QuorumEpoch{2}});
  say(NodeId{7}, QuorumRoleChanged{QuorumRole::leader, QuorumEpoch{3}});
  CHECK(audit.findings().empty());
  say(NodeId{8}, QuorumRoleChanged{QuorumRole::leader, QuorumEpoch{3}});
  CHECK(summary(audit.findings()) == "two-leaders");
}

TEST_CASE_METHOD(Witness, "offset-regression: by epoch first, and then by time") {
  const auto answer = [&](int broker, int epoch, int offset) {
    say(node(broker), LatestOffsetAnswered{partition, LeaderEpoch{epoch}, Offset{offset}});
  };
  answer(1, 0, 8);
  answer(2, 1, 10);
  answer(1, 0, 9);  // a deposed leader, late but not wrong
  CHECK(audit.findings().empty());
  SECTION("within an epoch") {
    answer(2, 1, 9);
  }
  SECTION("in a later epoch") {
    answer(3, 2, 9);
  }
  SECTION("a deposed leader beyond its successor") {
    answer(1, 0, 11);
  }
  CHECK(summary(audit.findings()) == "offset-regression");
}

TEST_CASE_METHOD(Witness, "ineligible-isr: a fenced or stopping broker is added") {
  using Change = BrokerChangeRecord::Change;
  const Change what =
      GENERATE(Change::fenced_by_timeout, Change::controlled_shutdown, Change::unfenced);
  change(1, {1, 2});
  record(BrokerChangeRecord{BrokerId{3}, what});
  change(1, {1, 2, 3}, {ChangeReason::Trigger::alter_partition});
  CHECK(summary(audit.findings()) == (what == Change::unfenced ? "" : "ineligible-isr"));
}

TEST_CASE_METHOD(Witness, "duplicate and reordering: promised within one producer epoch") {
  const Batch idempotent{.producer_id = ProducerId{5}};
  const Batch bumped{.producer_id = ProducerId{5}, .producer_epoch = ProducerEpoch{1}};
  const auto [number, kind] = GENERATE(std::pair{1, "duplicate"}, std::pair{0, "reordering"});
  std::string expected;
  append({1, 2, 3}, 1, idempotent);
  SECTION("the same epoch") {
    append({1, 2, 3}, number, idempotent);
    expected = kind;
  }
  SECTION("after a bump") {
    append({1, 2, 3}, number, bumped);
  }
  SECTION("without idempotence") {
    append({1, 2, 3}, number);
  }
  CHECK(summary(conclude().findings) == expected);
  CHECK(audit.ledger().totals().duplicated == number);
  CHECK(audit.ledger().totals().reordered == 1 - number);
}

TEST_CASE_METHOD(Witness, "metadata-divergence: two entries committed at one offset") {
  const MetadataEntry first{.epoch = QuorumEpoch{1}};
  say(controller, MetadataCommitted{first});
  say(controller, MetadataCommitted{{.base_offset = {1}, .epoch = QuorumEpoch{1}}});
  say(node(1), MetadataCommitted{first});
  CHECK(audit.findings().empty());
  say(node(2), MetadataCommitted{{.epoch = QuorumEpoch{2}}});
  CHECK(summary(audit.findings()) == "metadata-divergence");
}

TEST_CASE_METHOD(Witness, "stall: and a record that some replica still has is not lost") {
  commit(0);
  power_off(1, 0);
  CHECK(summary(conclude({partition}).findings) == "stall");
}

}  // namespace highwater::audit::test
