#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include "scenario/live/client_config.hpp"
#include "scenario/live/live.hpp"
#include "tests/support/catch.hpp"

namespace highwater::live {
namespace {

std::string translated(const std::string& properties) {
  std::string text;
  for (const importer::Setting& each :
       client_config_in({"client.properties", properties}).settings) {
    if (!each.key.ends_with("relogin")) text += each.key + "=" + each.value + ";";
  }
  return text;
}

// librdkafka's own, on a port of its choice. It lists topics, and describes no settings.
class MockCluster {
 public:
  MockCluster()
      : host_(rd_kafka_new(RD_KAFKA_PRODUCER, quiet(), nullptr, 0)),
        cluster_(rd_kafka_mock_cluster_new(host_, 1)) {
    rd_kafka_mock_topic_create(cluster_, "orders", 1, 1);
  }
  MockCluster(const MockCluster&) = delete;
  MockCluster& operator=(const MockCluster&) = delete;
  ~MockCluster() {
    rd_kafka_mock_cluster_destroy(cluster_);
    rd_kafka_destroy(host_);
  }

  void stop_answering() { rd_kafka_mock_broker_set_rtt(cluster_, 1, 3'600'000); }

  // The failure, and then the remarks.
  [[nodiscard]] std::string failure_with(const std::string& properties,
                                         std::chrono::milliseconds timeout = 30s) const {
    importer::Remarks remarks;
    try {
      return describe_cluster({rd_kafka_mock_cluster_bootstraps(cluster_),
                               scenario::Source{"client.properties", properties}, timeout},
                              remarks)
          .bytes;
    } catch (const Failure& failure) {
      std::string text = failure.what();
      for (const importer::Remark& remark : remarks.take()) text += "\n" + remark.text;
      return text;
    }
  }

 private:
  static rd_kafka_conf_t* quiet() {
    rd_kafka_conf_t* conf = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(conf, nullptr);
    return conf;
  }

  rd_kafka_t* host_;
  rd_kafka_mock_cluster_t* cluster_;
};

TEST_CASE("A Java client's properties become librdkafka's") {
  CHECK(translated(R"(security.protocol=SASL_SSL
sasl.jaas.config=a.ScramLoginModule required \
  username="me" password="a; b=#c";
ssl.truststore.type=PEM
ssl.truststore.location=ca.pem
ssl.endpoint.identification.algorithm=
acks=1
plugin.library.paths=evil.so
)") == "security.protocol=SASL_SSL;sasl.username=me;sasl.password=a; "
       "b=#c;ssl.ca.location=ca.pem;ssl.endpoint.identification.algorithm=none;");
  CHECK(translated(R"(sasl.jaas.config=a.Plain required username = me password = 'a\\\\b';)") ==
        R"(sasl.username=me;sasl.password=a\b;)");
  CHECK_THROWS_AS(translated("sasl.kerberos.principal=me; date"), Failure);
  CHECK(translated("ssl.truststore.certificates=-----BEGIN CERTIFICATE----- AB CD -----END "
                   "CERTIFICATE-----") ==
        "ssl.ca.pem=-----BEGIN CERTIFICATE-----\nAB\nCD\n-----END CERTIFICATE-----\n;");
}

TEST_CASE("A topic whose settings cannot be described is named, and not guessed at") {
  const std::string failure = MockCluster{}.failure_with("");
  INFO(failure);
  CHECK(failure.starts_with("it describes no topic"));
  CHECK(failure.find("could not describe the settings of topics orders") != std::string::npos);
}

TEST_CASE("A cluster that does not answer, and a setting that is refused") {
  MockCluster cluster;
  const std::string refused = cluster.failure_with("\nsecurity.protocol=hunter2");
  CHECK(refused.starts_with("client.properties:2: librdkafka"));
  CHECK(refused.ends_with("does not take this security.protocol"));
  CHECK(cluster.failure_with("ssl.truststore.location=absent.jks")
            .starts_with("client.properties:1: the truststore cannot be opened"));
  cluster.stop_answering();
  CHECK(cluster.failure_with("", 200ms).starts_with("no broker answered within 200ms"));
}

}  // namespace
}  // namespace highwater::live
