// Sequences and epochs.
#include "tests/client/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::client::test {

TEST_CASE("Nothing is sent, and nothing expires, until InitProducerId succeeds") {
  ProducerRig rig;
  rig.settings.delivery_timeout = 1s;
  rig.script(Api::init_producer_id, {drop_connection});
  rig.script(Api::init_producer_id, std::vector(20, refuse(Error::coordinator_load_in_progress)));
  rig.start_producer();
  rig.offer(1, 1900ms);
  CHECK(rig.received<ProduceRequest>().empty());
  CHECK(rig->unanswered() == 1);

  rig.run_for(1s);
  CHECK(rig.errors(Error::coordinator_load_in_progress) == 20);
  CHECK(rig.failed() == 1);
  rig.offer(1, 1s);
  CHECK(rig.acked() == 1);
}

TEST_CASE("Retries keep their sequences, so a lost answer causes no duplicate") {
  ProducerRig rig;
  rig.send_records_singly();
  rig.warm_up();
  rig.script(Api::produce, {append_and_drop_connection});
  rig.offer(3, 2s);

  CHECK(rig.logged() == Numbers{0, 1, 2, 3});
  CHECK(rig[p0].log.back().base_sequence == 3);
  CHECK(rig.seen<RecordsAcked>().at(1).base_offset == Offset{1});
  CHECK(rig.seen<ProducerEpochBumped>().empty());
}

TEST_CASE("Batches behind a refused one are out of order, and are simply retried") {
  ProducerRig rig;
  rig.send_records_singly();
  rig.warm_up();
  rig.script(Api::produce, {refuse(Error::not_enough_replicas)});
  rig.offer(3, 2s);
  CHECK(rig.errors(Error::out_of_order_sequence_number) == 2);
  CHECK(rig.logged() == Numbers{0, 1, 2, 3});
  CHECK(rig.seen<ProducerEpochBumped>().empty());
}

TEST_CASE("A retry waits while an earlier batch is on the wire") {
  ProducerRig rig;
  rig.send_records_singly();
  rig.warm_up();
  rig.script(Api::produce, {drop_connection, {.then = Move::Then::hang_up, .delay = 2s}});
  rig.offer(3, 5s);
  CHECK(rig.errors(Error::network_exception) == 3 + 1);
  CHECK(rig.logged() == Numbers{0, 1, 2, 3});
}

TEST_CASE("Idempotence neither prevents nor reports lost records: the epoch is bumped") {
  ProducerRig rig;
  rig.warm_up();
  rig.offer(1, 1s);
  rig[p0].log.pop_back();
  rig.offer(1, 1s);

  CHECK(rig.logged() == Numbers{0, 2});
  CHECK(rig.acked() == 3);
  CHECK(rig.failed() == 0);
  CHECK(rig.seen<ProducerEpochBumped>().size() == 1);
  CHECK(rig[p0].log.back().producer_epoch == ProducerEpoch{1});
  CHECK(rig[p0].log.back().base_sequence == 0);
}

TEST_CASE("UNKNOWN_PRODUCER_ID and a failed batch each bump the epoch") {
  for (const Error error : {Error::unknown_producer_id, Error::record_list_too_large}) {
    ProducerRig rig;
    rig.warm_up();
    rig.script(Api::produce, {refuse(error)});
    rig.offer(1, 1s);
    rig.offer(1, 1s);
    CHECK(rig.logged() == (error == Error::unknown_producer_id ? Numbers{0, 1, 2} : Numbers{0, 2}));
    CHECK(rig[p0].log.back().producer_epoch == ProducerEpoch{1});
    CHECK(rig.errors(Error::out_of_order_sequence_number) == 0);
  }
}

TEST_CASE("Another partition takes up a new epoch only when its batches in flight are done") {
  ProducerRig rig(2);
  rig.workload.partition = 0;
  rig.warm_up();
  rig.script(Api::produce, {{.delay = 5s}, refuse(Error::unknown_producer_id)});
  rig.offer(1, 1s);
  rig->offer_to(rig.context, p1);
  rig.run_for(1s);
  rig.offer(1, 5s);

  const std::vector<Batch>& log = rig[p0].log;
  REQUIRE(log.size() == 3);
  CHECK(log[1].producer_epoch == ProducerEpoch{0});
  CHECK(log[2].producer_epoch == ProducerEpoch{1});
  CHECK(log[2].base_sequence == 0);
}

TEST_CASE("After a retried batch expires, the next starts a new epoch") {
  ProducerRig rig;
  rig.settings.delivery_timeout = 35s;
  rig.warm_up();
  rig.policy = [](const Received& request) {
    return api_of(request.message) == Api::produce ? refuse(Error::not_enough_replicas) : Move{};
  };
  rig.offer(1, 36s);
  rig.policy = nullptr;
  rig.offer(1, 1s);
  CHECK(rig.logged() == Numbers{0, 2});
  CHECK(rig[p0].log.back().producer_epoch == ProducerEpoch{1});
  CHECK(rig.errors(Error::out_of_order_sequence_number) == 0);
}

TEST_CASE("No bump is needed if a later acknowledgement shows that the expired batch was written") {
  ProducerRig rig;
  rig.settings.delivery_timeout = 35s;
  rig.warm_up();
  rig.script(Api::produce, {append_and_stay_silent, {.delay = 10s}});
  rig.offer(1, 32s);
  rig.offer(1, 20s);
  rig.offer(1, 1s);
  CHECK(rig.failed() == 1);
  CHECK(rig.logged() == Numbers{0, 1, 2, 3});
  CHECK(rig.seen<ProducerEpochBumped>().empty());
}

TEST_CASE("A batch that expires in its first attempt leaves a gap that costs the next one") {
  ProducerRig rig;
  rig.settings.delivery_timeout = 35s;
  rig.warm_up();
  rig.crash(b1);
  rig.offer(1, 20s);
  rig.start(b1);
  rig.script(Api::produce, {stay_silent});
  rig.run_for(40s);
  rig.offer(1, 40s);
  CHECK(rig.failed() == 2);
  CHECK(rig.errors(Error::out_of_order_sequence_number) > 30);
  rig.offer(1, 1s);
  CHECK(rig.logged() == Numbers{0, 3});
}

TEST_CASE("A written batch that the broker no longer remembers is retried until it expires") {
  ProducerRig rig;
  rig.send_records_singly();
  rig.warm_up();
  // The limit counts requests, so more batches pass while the second attempt is out.
  const Move written_but_refused{.error = Error::request_timed_out};
  rig.script(Api::produce, {written_but_refused, {}, {}, {}, {}, written_but_refused});
  rig.offer(10, 119s);
  CHECK(rig.errors(Error::out_of_order_sequence_number) > 100);
  CHECK(rig.failed() == 0);

  rig.run_for(2s);
  CHECK(rig.seen<RecordsFailed>().at(0).records.first == 1);
  CHECK(rig.logged() == Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
}

TEST_CASE("When the epochs run out, the producer starts again under a new id") {
  ProducerRig rig;
  Idempotence idempotence;
  BatchPool batches;
  const BatchId id = batches.add({.wire = {.records = {.count = 1}}});
  idempotence.set_producer_id(ProducerId{1}, batches);
  REQUIRE_FALSE(idempotence.holds_back(id, batches[id]));
  for (int bump = 0; bump <= 32767; ++bump) {
    idempotence.number(id, batches[id]);
    idempotence.can_retry(batches[id], {.error = Error::unknown_producer_id});
    idempotence.bump_epoch_if_needed(rig.context, batches);
  }
  CHECK_FALSE(idempotence.has_producer_id());
  CHECK(batches[id].wire.producer_epoch == ProducerEpoch{32767});

  idempotence.set_producer_id(ProducerId{2}, batches);
  CHECK(batches[id].wire.producer_id == ProducerId{2});
  CHECK(batches[id].wire.producer_epoch == ProducerEpoch{0});
}

}  // namespace highwater::client::test
