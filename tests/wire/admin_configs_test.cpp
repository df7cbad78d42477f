// What kafka-configs.sh asks.
#include "tests/wire/support.hpp"

namespace highwater::wire {
namespace {

using ConfigChanges = std::vector<IncrementalAlterConfigs::Change>;
constexpr std::int8_t set_op = 0;
constexpr std::int8_t delete_op = 1;
constexpr std::int8_t append_op = 2;
constexpr std::int8_t subtract_op = 3;

struct ConfigTool {
  Error alter(ConfigChanges changes, std::int8_t type = topic_resource,
              const Text& name = "orders") {
    const auto response = admin.ask<IncrementalAlterConfigs>({{{type, name, std::move(changes)}}});
    rig.wait(1s);
    return response.resources.at(0).error;
  }
  DescribeConfigs::Setting setting(const Text& key, bool with_synonyms = false) {
    return admin.ask<DescribeConfigs>({{{topic_resource, "orders", {key}}}, with_synonyms})
        .resources.at(0)
        .settings.at(0);
  }

  Rig rig;
  Client admin{rig, BrokerId{1}};
};

TEST_CASE_METHOD(ConfigTool, "A topic's setting names each place that has a say in it") {
  REQUIRE(alter({{"log.retention.ms", set_op, "7000000"}}, broker_resource, "") == Error::none);
  CHECK(setting("retention.ms").value == "7000000");
  CHECK(setting("retention.ms").source == 3);
  CHECK(setting("retention.ms").synonyms.empty());

  REQUIRE(alter({{"retention.ms", set_op, "5000000"}}) == Error::none);
  std::vector<std::tuple<Text, MaybeText, int>> chain;
  for (const auto& [key, value, source] : setting("retention.ms", true).synonyms)
    chain.emplace_back(key, value, source);
  CHECK(chain == decltype(chain){{"retention.ms", "5000000", 1},
                                 {"log.retention.ms", "7000000", 3},
                                 {"log.retention.hours", "168", 5}});
  REQUIRE(alter({{"retention.ms", delete_op}}) == Error::none);
  CHECK(setting("retention.ms").value == "7000000");
  CHECK(setting("message.timestamp.type").value == "CreateTime");
  CHECK(rig.verdict().findings.empty());
}

TEST_CASE_METHOD(ConfigTool, "Only a list can be added to, and it keeps its order") {
  CHECK(alter({{"cleanup.policy", append_op, "compact,delete"}}) == Error::none);
  CHECK(setting("cleanup.policy").value == "delete,compact");
  CHECK(alter({{"cleanup.policy", subtract_op, "delete"}}) == Error::none);
  CHECK(setting("cleanup.policy").value == "compact");
  CHECK(alter({{"retention.ms", append_op, "604800000"}}) == Error::invalid_config);
}

TEST_CASE_METHOD(ConfigTool, "A change that Kafka would refuse is refused") {
  for (const auto& [key, value] : Config{{"retention.ms", "1e3"},
                                         {"cleanup.policy", "COMPACT"},
                                         {"min.insync.replicas", "0"},
                                         {"message.timestamp.type", "Now"},
                                         {"message.format.version", "2.8"},
                                         {"remote.storage.enable", "true"},
                                         {"compression.type", "rar"},
                                         {"retention", "1"}}) {
    CAPTURE(key);
    CHECK(alter({{key, set_op, value}}) == Error::invalid_config);
    CHECK(
        admin.ask<CreateTopics>({{{.name = "new", .config = {{key, value}}}}}).topics.at(0).error ==
        Error::invalid_config);
  }
  CHECK(alter({{"retention.ms", 4, "1"}}) == Error::invalid_request);
  CHECK(alter({{"retention.ms", set_op}}) == Error::invalid_request);
  CHECK(alter({{"retention.ms", set_op, "1"}, {"retention.ms", delete_op}}) ==
        Error::invalid_request);
  CHECK(setting("retention.ms").source == 5);
  CHECK(alter({{"min.compaction.lag.ms", set_op, "5000"}}) == Error::none);
  CHECK(alter({{"max.compaction.lag.ms", set_op, "1000"}}) == Error::invalid_config);
}

TEST_CASE_METHOD(ConfigTool, "The older AlterConfigs removes what it does not set") {
  REQUIRE(alter({{"retention.ms", set_op, "5000000"}}) == Error::none);
  const auto response =
      admin.ask<AlterConfigs>({{{topic_resource, "orders", {{"min.insync.replicas", "3"}}}}});
  CHECK(response.resources.at(0).error == Error::none);
  rig.wait(1s);
  CHECK(setting("min.insync.replicas").value == "3");
  CHECK(setting("retention.ms").value == "604800000");
}

TEST_CASE_METHOD(ConfigTool, "A client's quota is set a rate at a time, and throttles it") {
  const auto set_rate = [&](const Text& type, const Text& key, double rate) {
    const AlterClientQuotas::Entry entry{{{type, "shop"}},
                                         {{{key, std::bit_cast<std::uint64_t>(rate)}}}};
    const Error error = admin.ask<AlterClientQuotas>({{entry}}).entries.at(0).error;
    rig.wait(1s);
    return error;
  };
  CHECK(set_rate("client-id", "producer_byte_rate", 1000) == Error::none);
  CHECK(set_rate("client-id", "consumer_byte_rate", 2000) == Error::none);
  CHECK(set_rate("client-id", "producer_byte_rate", 0.5) == Error::invalid_request);
  CHECK(set_rate("client-id", "request_percentage", 50) == Error::invalid_request);
  CHECK(set_rate("user", "producer_byte_rate", 1) == Error::invalid_request);
  const auto quotas_of = [&](const Text& client_id) {
    return admin.ask<DescribeClientQuotas>({{{.type = "client-id", .name = client_id}}}).entries;
  };
  CHECK(quotas_of("other").empty());
  CHECK(quotas_of("shop").at(0).values.at(0).number() == 1000);
  CHECK(quotas_of("shop").at(0).values.at(1).number() == 2000);

  Client shop{rig, rig.leader_of("orders"), "shop"};
  const auto request = writing(rig.topic("orders"), batch_of({std::string(30'000, 'x')}));
  CHECK(shop.ask<Produce>(request).throttle_ms / 1000 == 20);
  CHECK(rig.verdict().records.acked == 1);
}

}  // namespace
}  // namespace highwater::wire
