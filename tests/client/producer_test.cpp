// Batching, memory, retries and timeouts. Idempotence has tests of its own.
#include "tests/client/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::client::test {

TEST_CASE("A batch leaves when it is full or has lingered") {
  ProducerRig rig;
  rig.settings.linger = 100ms;
  rig.warm_up();
  rig.offer(20, 50ms);
  CHECK(rig.batch_counts() == Numbers{1, 16});
  rig.offer(2, 49ms);
  CHECK(rig.batch_counts() == Numbers{1, 16});
  rig.run_for(2ms);
  CHECK(rig.batch_counts() == Numbers{1, 16, 6});
  CHECK(rig[p0].log.at(1).bytes == 61 + (16 * 1009));

  const RecordsAcked last = rig.seen<RecordsAcked>().back();
  CHECK(last.base_offset == Offset{17});
  CHECK(last.last_offered_at - last.first_offered_at == 50ms);
}

TEST_CASE("A request takes one batch of each partition, lingering or not, up to its size limit") {
  for (const Bytes limit : {Bytes{1048576}, Bytes{17000}}) {
    ProducerRig rig(4);
    rig.settings.linger = 500ms;
    rig.settings.max_request_size = limit;
    rig.workload.partition = 0;
    rig.warm_up();
    rig->offer_to(rig.context, PartitionId{3});
    rig.offer(33, 100ms);
    const auto requests = rig.received<ProduceRequest>();
    CHECK(std::get<ProduceRequest>(requests.at(1).message).partitions.size() ==
          (limit > 17000 ? 2 : 1));
    CHECK(rig.batch_counts().at(2) == 16);
    CHECK(rig.logged(PartitionId{3}).size() == 1);
  }
}

TEST_CASE("No more requests are in flight than max.in.flight.requests.per.connection") {
  ProducerRig rig;
  rig.settings.max_in_flight = 3;
  rig.warm_up();
  rig.script(Api::produce, {stay_silent});
  rig.offer(160, 30010ms);
  CHECK(rig.errors(Error::request_timed_out) == 3);
}

TEST_CASE("With one request in flight, a partition is muted even across a change of leader") {
  for (const int max_in_flight : {1, 2}) {
    ProducerRig rig(2);
    rig.workload.partition = 0;
    rig.settings.idempotent = false;
    rig.settings.max_in_flight = max_in_flight;
    rig.settings.client.metadata_max_age = 2s;
    rig.warm_up();
    rig->offer_to(rig.context, p1);  // so that there is an idle connection to ask for metadata on
    rig.run_for(100ms);
    rig.script(Api::produce, {stay_silent});
    rig.offer(1, 100ms);
    rig.elect(p0, b2);
    rig.run_for(5s);
    rig.offer(1, 60s);
    CHECK(rig.logged() == (max_in_flight == 1 ? Numbers{0, 1, 2} : Numbers{0, 2, 1}));
  }
}

TEST_CASE("One stuck partition takes all the memory, and blocks records for the others") {
  ProducerRig rig(2);
  rig.settings.buffer_memory = Bytes{2} * 16384;
  rig.settings.max_block = 3s;
  rig.workload.partition = 0;
  rig.elect(p0, std::nullopt);
  rig.start_producer();
  rig.offer(17, 1s);
  rig->offer_to(rig.context, p1);
  rig.run_for(5s);
  CHECK(rig.times_of<RecordsFailed>() == std::vector<Duration>{4s});
  CHECK(rig.seen<RecordsFailed>().at(0).error == Error::max_block_timeout);
  CHECK_FALSE(rig.seen<RecordsFailed>().at(0).partition);
}

TEST_CASE("Batches stop lingering while send() waits for memory") {
  ProducerRig rig(2);
  rig.settings.buffer_memory = 16384;
  rig.settings.linger = 20s;
  rig.start_producer();
  rig->offer_to(rig.context, p0);
  rig->offer_to(rig.context, p1);
  rig.run_for(1s);
  CHECK(rig.logged(p0).size() == 1);
  CHECK(rig.logged(p1).empty());
}

TEST_CASE("A record above max.request.size fails without being sent") {
  ProducerRig rig;
  rig.workload.record_size = 1048576;
  rig.start_producer();
  rig.offer(3, 1s);
  CHECK(rig.failed() == 3);
  CHECK(rig.seen<RecordsFailed>().at(0).error == Error::record_too_large);
  CHECK(rig.received<ProduceRequest>().empty());
}

TEST_CASE("Retries back off exponentially") {
  ProducerRig rig;
  rig.script(Api::produce, std::vector(6, refuse(Error::not_enough_replicas)));
  rig.start_producer();
  rig.offer(1, 10s);
  const auto tries = rig.received<ProduceRequest>();
  REQUIRE(tries.size() == 7);
  CHECK(between(tries[1].at - tries[0].at, 80ms, 121ms));
  CHECK(between(tries[3].at - tries[2].at, 320ms, 481ms));
  CHECK(between(tries[6].at - tries[5].at, 800ms, 1001ms));
  CHECK(rig.errors(Error::not_enough_replicas) == 6);
  CHECK(rig.received<MetadataRequest>().size() == 1);
  CHECK(rig.acked() == 1);
}

TEST_CASE("A batch fails when its retries run out, or its error is not retriable") {
  ProducerRig rig;
  rig.settings.idempotent = false;
  rig.settings.retries = 2;
  rig.script(Api::produce, std::vector(3, refuse(Error::not_enough_replicas)));
  rig.script(Api::produce, {refuse(Error::record_list_too_large)});
  rig.warm_up();
  rig.offer(1, 1s);
  const auto failures = rig.seen<RecordsFailed>();
  REQUIRE(failures.size() == 2);
  CHECK(failures[0].error == Error::not_enough_replicas);
  CHECK(failures[1].error == Error::record_list_too_large);
  CHECK(rig.seen<ClientSawError>().size() == 4);
}

TEST_CASE("Without idempotence a lost answer duplicates a batch, and retries come back reversed") {
  ProducerRig rig;
  rig.settings.idempotent = false;
  rig.send_records_singly();
  rig.warm_up();
  rig.script(Api::produce, {append_and_drop_connection});
  rig.offer(3, 1s);
  CHECK(rig.errors(Error::network_exception) == 3);
  CHECK(rig.logged() == Numbers{0, 1, 3, 2, 1});
  CHECK(rig.acked() == 4);
}

TEST_CASE("A send that failed may be in the log") {
  ProducerRig rig;
  rig.settings.delivery_timeout = 40s;
  rig.warm_up();
  rig.script(Api::produce, {append_and_stay_silent, {.delay = 20s}});
  rig.offer(1, 60s);
  CHECK(rig.times_of<RecordsFailed>() == std::vector<Duration>{41s});
  CHECK(rig.errors(Error::request_timed_out) == 1);
  CHECK(rig.errors(Error::delivery_timeout) == 1);
  CHECK(rig.logged() == Numbers{0, 1});
  CHECK(rig.acked() == 1);  // the broker's late yes changes nothing
}

TEST_CASE("A batch without a leader expires in its queue, and frees its memory") {
  ProducerRig rig;
  rig.settings.buffer_memory = 16384;
  rig.settings.max_block = forever;
  rig.elect(p0, std::nullopt);
  rig.start_producer();
  rig.run_for(1s);
  rig.offer(17, 130s);
  CHECK(rig.times_of<RecordsFailed>() == std::vector<Duration>{121s});
  rig.elect(p0, b1);
  rig.run_for(2s);
  CHECK(rig.logged() == Numbers{16});
}

TEST_CASE("Under acks=0 success means written to the socket, until its buffers are full") {
  ProducerRig rig;
  rig.settings.acks = Acks::none;
  rig.settings.idempotent = false;
  rig.warm_up();
  rig.script(Api::produce, {stay_silent});
  rig.offer(1600, 10s);
  CHECK(rig.logged() == Numbers{0});
  CHECK(rig.acked() > 200);
  CHECK(rig.acked() < 300);
  CHECK_FALSE(rig.seen<RecordsAcked>().back().base_offset);

  rig.run_for(25s);
  CHECK(rig.errors(Error::request_timed_out) == 1);
  CHECK(rig.acked() == 1601);
  CHECK(rig.logged().size() < 1400);
}

TEST_CASE("A request carries acks and the request timeout") {
  ProducerRig rig;
  rig.settings.acks = Acks::leader;
  rig.settings.idempotent = false;
  rig.warm_up();
  const auto request = std::get<ProduceRequest>(rig.received<ProduceRequest>().at(0).message);
  CHECK(request.acks == Acks::leader);
  CHECK(request.timeout == 30s);
  CHECK(request.partitions.at(0).batch.producer_id == no_producer_id);
  CHECK(rig.received<InitProducerIdRequest>().empty());
}

TEST_CASE("A batch that is too large is split until it fits, and a lone record fails") {
  for (const bool idempotent : {false, true}) {
    ProducerRig rig;
    rig.settings.idempotent = idempotent;
    rig.settings.retries = 1;
    rig.warm_up();
    rig.max_message_bytes = 5000;
    rig.offer(16, 1s);
    CHECK(rig.acked() == 17);
    Numbers numbers = rig.logged();
    if (idempotent) CHECK(std::ranges::is_sorted(numbers));
    std::ranges::sort(numbers);
    CHECK(std::ranges::adjacent_find(numbers) == numbers.end());
    CHECK(numbers.size() == 17);

    rig.max_message_bytes = 1000;
    rig.offer(2, 5s);
    CHECK(rig.failed() == 2);
    CHECK(rig.seen<RecordsFailed>().at(0).error == Error::message_too_large);
  }
}

TEST_CASE("Compression shrinks batches at once, and fills them as the estimate improves") {
  ProducerRig rig;
  rig.settings.compressed = true;
  rig.settings.buffer_memory = Bytes{4} * 16384;
  rig.workload.compressed_percent = 25;
  rig.start_producer();
  rig.run_for(1s);
  rig.offer(8000, 5s);
  const std::vector<Batch>& log = rig[p0].log;
  CHECK(log.front().records.count == 15);
  CHECK(log.front().bytes == 61 + 3784);
  CHECK(log.at(log.size() - 2).records.count == 58);
}

TEST_CASE("Twenty thousand partitions all take keyed records") {
  ProducerRig rig(20'000);
  rig.workload.keys = 1'000'000;
  rig.start_producer();
  rig.offer(10'000, 5s);
  CHECK(rig.acked() == 10'000);
  CHECK(std::ranges::count_if(rig.partitions, [](const auto& p) { return !p.log.empty(); }) > 7500);
}

}  // namespace highwater::client::test
