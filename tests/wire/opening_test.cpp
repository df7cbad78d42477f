// Versions, metadata and SASL.
#include "scenario/json/write.hpp"
#include "tests/wire/support.hpp"

namespace highwater::wire {
namespace {

using namespace std::string_literals;

scenario::Scenario cluster_of(const std::string& release) {
  return scenario_in(R"({"kafka": ")" + release + R"("})");
}

struct SaslRig : Rig {
  SaslRig()
      : Rig(scenario_in(R"({"cluster": {"sasl": "PLAIN"}})"), {.users = {{"ann", "sesame"}}}) {}
};

TEST_CASE("A release offers its own versions, and refuses a later one") {
  const auto [release, newest] =
      GENERATE(table<std::string, int>({{"0.11.0", 5}, {"2.3", 11}, {"3.6", 15}, {"4.4", 18}}));
  Rig rig{cluster_of(release)};
  Client client{rig, BrokerId{1}};
  const auto apis = client.ask<ApiVersions>({}, 0).apis;
  CHECK(std::ranges::find(apis, 1, &ApiVersions::Range::key)->newest == newest);
  client.send<Fetch>({}, newest + 1);
  CHECK(client.ending() == Ending::close);
}

TEST_CASE("A client that is too new is told which ApiVersions to ask with") {
  Rig rig{cluster_of("2.8")};
  Client client{rig, BrokerId{1}};
  client.send_bytes(framed(request_bytes<ApiVersions>({"rig", "1"}, {4, true}, 7, "app")));
  CHECK(client.next_frame() == "\0\0\0\7\0\x23\0\0\0\1\0\x12\0\0\0\3"s);
}

TEST_CASE("ApiVersions checks whom a client says that it is, and whom it wants") {
  Rig rig;
  Client client{rig, BrokerId{1}};
  CHECK(client.ask<ApiVersions>({"my-app", "1.0", cluster_id, 1}).finalized.has_value());
  CHECK(client.ask<ApiVersions>({"my app", "1.0"}).error == Error::invalid_request);
  CHECK(client.ask<ApiVersions>({"my-app", "1.0", cluster_id}).error == Error::invalid_request);
  CHECK(client.ask<ApiVersions>({"my-app", "1.0", cluster_id, 2}).error == rebootstrap_required);
}

TEST_CASE("Metadata has each topic once, and creates one only if it may") {
  const auto [release, while_creating] = GENERATE(table<std::string, Error>(
      {{"4.4", Error::unknown_topic_or_partition}, {"2.7", Error::leader_not_available}}));
  Rig rig{cluster_of(release)};
  Client client{rig, BrokerId{1}};
  const auto error_of = [&](const Text& name, bool may_create) {
    rig.wait(1s);
    const auto topics =
        client.ask<Metadata>({{{{.name = name}, {.name = name}}}, may_create}, 9).topics;
    REQUIRE(topics.size() == 1);
    return topics.front().error;
  };
  CHECK(error_of("no/name", true) == Error::invalid_topic_exception);
  CHECK(error_of("fresh", false) == Error::unknown_topic_or_partition);
  CHECK(error_of("fresh", true) == while_creating);
  CHECK(error_of("fresh", false) == Error::none);
}

TEST_CASE("Metadata names an offline replica, but for version 0, which leaves it out") {
  Rig rig;
  rig.play(scenario::Stop{nodes("broker-2")});
  rig.wait(10s);
  Client client{rig, BrokerId{1}};
  const Metadata::Request request{{{{.name = "stock"}}}};
  const auto now = client.ask<Metadata>(request).topics.at(0).partitions.at(0);
  CHECK((now.error == Error::none && now.replicas.size() == 3));
  CHECK(now.offline == std::vector{BrokerId{2}});
  const auto then = client.ask<Metadata>(request, 0).topics.at(0).partitions.at(0);
  CHECK((then.error == replica_not_available && then.replicas.size() == 2));
}

TEST_CASE("A failed login gets Kafka's error and is closed, and no password is shown") {
  const auto [mechanism, token, message] = GENERATE(
      table<Text, Text, Text>({{"PLAIN", "\0ann\0barley"s, "Invalid username or password"},
                               {"PLAIN", "\0bob\0sesame"s, "Invalid username or password"},
                               {"PLAIN", "bob\0ann\0sesame"s, "authorization id"},
                               {"PLAIN", "\0ann\0"s, "password not specified"},
                               {"PLAIN", "sesame", "expected 3 tokens"},
                               {"SCRAM-SHA-256", "n,,n=bob,r=sesame", "invalid credentials"}}));
  SaslRig rig;
  Client client{rig, BrokerId{1}};
  REQUIRE(client.ask<SaslHandshake>({mechanism}).error == Error::none);
  const auto response = client.ask<SaslAuthenticate>({{token}});
  CHECK(response.error == Error::sasl_authentication_failed);
  CHECK_THAT(response.message.value(), ContainsSubstring(message));
  CHECK(client.ending() == Ending::close);
  CHECK_THAT(rig.log, ContainsSubstring("authentication failed"));
  CHECK_THAT(*response.message + rig.log + scenario::write(rig.recording()),
             !ContainsSubstring("sesame") && !ContainsSubstring("barley"));
}

TEST_CASE("SCRAM refuses a proof that is made up") {
  SaslRig rig;
  Client client{rig, BrokerId{1}};
  client.ask<SaslHandshake>({"SCRAM-SHA-512"});
  const std::string first = client.ask<SaslAuthenticate>({{"n,,n=ann,r=abc"}}).token.bytes;
  REQUIRE(first.starts_with("r=abc"));
  const std::string last = "c=biws," + first.substr(0, first.find(',')) + ",p=cHJvb2Y=";
  CHECK(client.ask<SaslAuthenticate>({{last}}).error == Error::sasl_authentication_failed);
}

TEST_CASE("Nothing is served before a login") {
  SaslRig rig;
  Client hasty{rig, BrokerId{1}};
  hasty.send<Metadata>({});
  CHECK(hasty.ending() == Ending::close);
  Client large{rig, BrokerId{1}};
  large.send_bytes("\0\x08\0\1"s);
  CHECK_THAT(rig.log, ContainsSubstring("before SASL") && ContainsSubstring("limit of 524288"));
  Client foreign{rig, BrokerId{1}};
  const auto offer = foreign.ask<SaslHandshake>({"GSSAPI"});
  CHECK((offer.error == Error::unsupported_sasl_mechanism && offer.mechanisms.size() == 3));
  CHECK(foreign.ending() == Ending::close);
}

TEST_CASE("After version 0 of the handshake, tokens are bare") {
  SaslRig rig;
  Client client{rig, BrokerId{1}};
  client.ask<SaslHandshake>({"PLAIN"}, 0);
  client.send_bytes(framed("\0ann\0sesame"s));
  CHECK(client.next_frame() == "");
  CHECK(client.ask<Metadata>({}).brokers.size() == 3);
  CHECK(client.ask<SaslAuthenticate>({}).error == illegal_sasl_state);
}

TEST_CASE("A client that begins SASL where there is none is told so") {
  Rig rig;
  CHECK(Client{rig, BrokerId{1}}.ask<SaslHandshake>({"PLAIN"}).error == illegal_sasl_state);
  CHECK_THAT(rig.log, ContainsSubstring("--user"));
}

}  // namespace
}  // namespace highwater::wire
