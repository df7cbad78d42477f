// The application that feeds a producer.
#include "tests/client/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::client::test {

TEST_CASE("The rate offers records evenly, from `from` up to but not at `until`") {
  ProducerRig rig;
  rig.workload.records_per_million_seconds = per_second(3);
  rig.workload.from = time_zero + 1s;
  rig.workload.until = time_zero + 2s;
  rig.start_producer();
  rig.run_for(5s);
  CHECK(rig.times_of<RecordsOffered>() == std::vector<Duration>{1s, 1333333us, 1666666us});

  rig.offer(2, 1s);
  CHECK(rig.acked() == 5);
}

TEST_CASE("A record at a low rate costs two timers") {
  ProducerRig rig(3);
  rig.workload.records_per_million_seconds = per_second(100);
  rig.workload.until = time_zero + 10s;
  rig.start_producer();
  rig.run_for(11s);
  CHECK(rig.acked() == 1000);
  CHECK(rig.timers <= 2010);
}

TEST_CASE("At a high rate the application wakes once a millisecond, and the count is exact") {
  ProducerRig rig(3);
  rig.workload.records_per_million_seconds = per_second(50'000);
  rig.workload.record_size = 10;
  rig.start_producer();
  rig.run_for(1s);
  rig->stop_offering(rig.context);
  rig.run_for(1s);
  CHECK(rig.acked() == 50'000);
  CHECK(rig.timers < 1500);
}

TEST_CASE("A million records offered at once wait for memory, and are observed by the batch") {
  ProducerRig rig(3);
  rig.workload.record_size = 10;
  rig.settings.buffer_memory = 1 << 20;
  rig.start_producer();
  rig.offer(1'000'000, 5s);
  CHECK(rig.acked() == 1'000'000);
  CHECK(rig->is_idle());
  CHECK(rig.environment.observations.size() < 3000);
}

TEST_CASE("Records go to the topics in turn") {
  ProducerRig rig(2);
  rig[p0].topic = TopicId{1};
  rig.workload.topics = {orders, TopicId{1}};
  rig.start_producer();
  rig.offer(5, 1s);
  CHECK(rig.logged(p1) == Numbers{0, 1, 2});
  CHECK(rig.logged(p0) == Numbers{0, 1});
}

TEST_CASE("A synchronous application waits for each answer, and what is late stays unsent") {
  ProducerRig rig;
  rig.workload.sync = true;
  rig.workload.records_per_million_seconds = per_second(10);
  rig.workload.until = time_zero + 1s;
  rig.policy = [](const Received& request) {
    return Move{.delay = api_of(request.message) == Api::produce ? 300ms : 0ms};
  };
  rig.start_producer();
  rig.run_for(5s);
  CHECK(rig.batch_counts() == Numbers{1, 1, 1, 1});
  CHECK(rig.offered() == 4);
}

TEST_CASE("stop_offering() drops what waits, and a probe can still be written") {
  ProducerRig rig(3);
  rig.workload.sync = true;
  rig.workload.partition = 0;
  rig.start_producer();
  rig->offer(rig.context, 10);
  CHECK(rig->unanswered() == 1);
  rig->stop_offering(rig.context);
  rig->offer_to(rig.context, p2);
  CHECK_FALSE(rig->is_idle());
  rig.run_for(1s);
  CHECK(rig->is_idle());
  CHECK(rig.logged(p0) == Numbers{0});
  CHECK(rig.logged(p2) == Numbers{0});
}

TEST_CASE("close() does not linger, and exits once every record is answered") {
  ProducerRig rig;
  rig.settings.linger = 20s;
  rig.start_producer();
  rig.offer(3, 1s);
  rig->close(rig.context);
  CHECK_FALSE(rig.environment.exit);
  rig.offer(1, 10ms);
  CHECK(rig.environment.exit == ExitReason::stopped);
  CHECK(rig.acked() == 3);
  CHECK(rig.offered() == 3);
}

TEST_CASE("abandon() fails what is in flight, queued and blocked") {
  ProducerRig rig;
  rig.settings.max_in_flight = 1;
  rig.settings.buffer_memory = Bytes{2} * 16384;
  rig.warm_up();
  rig.script(Api::produce, {stay_silent});
  rig.offer(100, 1s);
  CHECK(rig->unanswered() == 33);
  rig->abandon(rig.context);
  CHECK(rig.failed() == 33);
  CHECK(rig.errors(Error::producer_closed) == 3);
  CHECK(rig.offered() == 34);
  CHECK(rig->is_idle());
}

TEST_CASE("A restarted producer has a new id, skips what it missed, and keeps its counts") {
  ProducerRig rig;
  rig.workload.records_per_million_seconds = per_second(1);
  rig.workload.records = 4;
  rig.start_producer();
  rig.run_for(1500ms);
  const apps::ProducerProgress progress = rig->progress();
  rig.environment.world.end_process(rig.node);
  rig.run_for(5s);
  rig.environment.world.start_process(rig.node);
  rig.start_producer(progress);
  rig.run_for(10s);

  CHECK(rig.times_of<RecordsOffered>() == std::vector<Duration>{0s, 1s, 7s, 8s});
  CHECK(rig.logged() == Numbers{0, 1, 2, 3});
  CHECK(rig[p0].log.at(2).producer_id != rig[p0].log.at(1).producer_id);
  CHECK(rig[p0].log.at(2).base_sequence == 0);
}

}  // namespace highwater::client::test
