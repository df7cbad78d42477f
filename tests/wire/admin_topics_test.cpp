// What kafka-topics.sh asks.
#include "tests/wire/support.hpp"

namespace highwater::wire {
namespace {

struct TopicTool {
  DescribeTopicPartitions::Entry describe(const Text& name) {
    rig.wait(1s);
    return admin.ask<DescribeTopicPartitions>({{{name}}}).topics.at(0);
  }

  Rig rig;
  Client admin{rig, BrokerId{1}};
};

TEST_CASE_METHOD(TopicTool, "A topic is created, grown and deleted") {
  const auto created = admin.ask<CreateTopics>({{{"new", 2, 2}}}).topics.at(0);
  CHECK(created.id == describe("new").id);
  CHECK(created.replication_factor == 2);
  CHECK(admin.ask<CreateTopics>({{{"new"}}}).topics.at(0).error == Error::topic_already_exists);
  CHECK(admin.ask<CreatePartitions>({{{"new", 1}}}).topics.at(0).error ==
        Error::invalid_partitions);
  CHECK(admin.ask<CreatePartitions>({{{"new", 3}}}).topics.at(0).error == Error::none);
  CHECK(describe("new").partitions.size() == 3);

  CHECK(admin.ask<DeleteTopics>({{{"new", created.id}}}).topics.at(0).error ==
        Error::invalid_request);
  CHECK(admin.ask<DeleteTopics>({{{.id = created.id}}}).topics.at(0).name == "new");
  CHECK(describe("new").error == Error::unknown_topic_or_partition);
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE_METHOD(TopicTool, "A request that only validates tells what it would have made") {
  const CreateTopics::Wanted wanted{.name = "new", .config = {{"retention.ms", "5"}}};
  const auto planned = admin.ask<CreateTopics>({{wanted}, 0, true}).topics.at(0);
  CHECK(planned.partitions == 1);
  CHECK(planned.replication_factor == 3);
  const auto own = std::ranges::find(planned.config, "retention.ms", &CreateTopics::Described::key);
  REQUIRE(own != planned.config.end());
  CHECK(own->value == "5");
  CHECK(describe("new").error == Error::unknown_topic_or_partition);
}

TEST_CASE_METHOD(TopicTool, "A topic that a request has twice is refused once") {
  const auto outcomes = admin.ask<CreateTopics>({{{"a"}, {"b"}, {"a"}}}).topics;
  REQUIRE(outcomes.size() == 2);
  CHECK(outcomes[0].error == Error::invalid_request);
  CHECK(outcomes[1].error == Error::none);
  CHECK(describe("a").error == Error::unknown_topic_or_partition);
}

TEST_CASE_METHOD(TopicTool, "Pages of any size add up to every partition") {
  for (const std::int32_t size : {1, 2, 3}) {
    DescribeTopicPartitions::Request request{.most_partitions = size};
    std::string seen;
    int pages = 0;
    for (bool has_more = true; has_more && pages < 9; ++pages) {
      const auto page = admin.ask<DescribeTopicPartitions>(request);
      for (const auto& topic : page.topics) {
        for (const auto& each : topic.partitions) seen += topic.name + std::to_string(each.index);
      }
      request.cursor = page.next;
      has_more = page.next.has_value();
    }
    CHECK(seen == "orders0orders1stock0");
    CHECK(pages == 4 - size);
  }
}

TEST_CASE_METHOD(TopicTool, "A replica that leaves an ISR below its minimum is shown as eligible") {
  for (const char* broker : {"2", "3"}) {
    rig.play(scenario::Crash{nodes(broker)});
    rig.wait(40s);
  }
  const auto partition = describe("orders").partitions.at(0);
  CHECK(partition.isr == std::vector{BrokerId{1}});
  CHECK(partition.elr == std::vector{BrokerId{3}});
  CHECK(partition.offline.size() == 2);
}

}  // namespace
}  // namespace highwater::wire
