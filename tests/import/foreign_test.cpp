#include "tests/import/importing.hpp"

namespace highwater::test {
namespace {

void check_refused_as(const std::string& text, const std::string& kind) {
  INFO(text);
  const std::string refusal = "error: this looks like " + kind;
  import_of(text).is_refused(refusal);
  Import{{orders_listing(), text, "node.id=1\nmin.insync.replicas=2"}}.is_refused(refusal);
  import_of(orders_listing() + "$ cat file\n" + text).is_refused("error: ");
}

TEST_CASE("A file that has no reader is refused by kind, though its lines pass for properties") {
  const auto [text, kind] = GENERATE(table<std::string, std::string>({
      {"settings: >\n  min.insync.replicas=2\n", "YAML"},
      {"config:\n  min.insync.replicas: 2\n", "YAML"},
      {"node.id=1\n{% if big %}\nnum.io.threads=9\n{% endif %}\n", "a template"},
      {"node.id=1\n<% if @big %>\nnum.io.threads=9\n<% end %>\n", "a template"},
      {"node.id=1\n{{- if .big }}\nnum.io.threads=9\n{{- end }}\n", "a template"},
      {"kafka-clients {\n  acks = 1\n}\n", "a file of nested blocks"},
      {"[orders]\nacks=1\n[audit]\nacks=all\n", "an INI"},
      {"KAFKA_MIN_INSYNC_REPLICAS=2\nport=9092\n", "a list of environment variables"},
      {"\tacks = 1\n\ttransactional.id = null\n", "a part of a log"},
      {"acks=1\nrequestTimeoutMs=5\n", "the settings of an unknown client"},
      {"connector.class=a.B\nproducer.override.acks=1\n", "a connector's"},
      {"bootstrap.servers=a:1\nproducer.acks=1\n", "an application's properties"},
      {"bootstrap.servers=a:1\napplication.id=x\n", "the properties of Kafka Streams"},
      {"listeners=http://a:1\nkafkastore.topic=_schemas\n", "Schema Registry's"},
      {"zookeeper.connect=a:1\ngroup.id=g\n", "the settings of Kafka's old Scala"},
      {"retention.ms=5\nmin.insync.replicas=1\n", "a topic's settings"},
  }));
  check_refused_as(text, kind);
}

TEST_CASE("A vendor's keys do not make a file foreign") {
  CHECK(import_of("node.id=1\nacme.reporter.producer.acks=1\nnum.io.threads=2")
            .made()
            .cluster.config == Config{{"num.io.threads", "2"}});
  CHECK(import_of("acks=1\nschema.registry.url=x\nmax.retries=3\nssl.key.password=a{%b{")
            .made()
            .producers.at(0)
            .config == Config{{"acks", "1"}});
}

TEST_CASE("A command that changes the cluster needs a listing after it") {
  const std::string alter = "$ kafka-configs.sh --alter --topic orders --add-config flush.ms=1\n";
  import_of(orders_listing() + alter).is_refused("alters something");
  CHECK(import_of(alter + "$ describe\n" + orders_listing()).replicas("orders") == "3,1,2 1,2,4");
}

TEST_CASE("ZooKeeper's keys show its mode, even without its address") {
  const std::string file = kept_input("zookeeper-broker.properties");
  const Import result = import_of(file);
  CHECK(name_of(result.made().kafka) == "3.9");
  CHECK(result.made().cluster.uses_zookeeper());
  CHECK(scenario::value_in(result.made().cluster.config, "zookeeper.session.timeout.ms") == "6000");
  CHECK(import_of(file, {.kafka = "3.5"}).made().cluster.uses_zookeeper());
  CHECK(name_of(import_of("inter.broker.protocol.version=2.7").made().kafka) == "2.7");
  CHECK_FALSE(import_of(file + "process.roles=broker").made().cluster.uses_zookeeper());
  CHECK_FALSE(import_of(file, {.kafka = "4.0"}).made().cluster.uses_zookeeper());
}

TEST_CASE("A placeholder is named, and never counted") {
  const Import result = import_of(kept_input("server.properties.j2"));
  CHECK(result.made().cluster.uses_zookeeper());
  CHECK(Import::servers(result.made().cluster.dedicated()) == "1 2 3");
  result.says("file1:1: warning: broker.id is a placeholder");
  result.says("file1:3: warning: zookeeper.connect is a placeholder");
  CHECK(import_of("broker.id=1\nzookeeper.connect=${A}:1,${B}:1,${C}:1,${D}:1,${E}:1")
            .made()
            .cluster.dedicated()
            .size() == 5);
  import_of("node.id=1\ncontroller.quorum.voters=$VOTERS").says("voters is a placeholder");
}

}  // namespace
}  // namespace highwater::test
