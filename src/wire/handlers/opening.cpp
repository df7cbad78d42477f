// How a connection begins.
#include "wire/apis.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

// Clients learn from these whether transactions have version 2.
void add_features(ApiVersions::Response& response, const MetadataImage& image, BrokerId broker) {
  const BrokerRegistration* registration = image.find(broker);
  if (image.features.are_unset() || registration == nullptr) return;
  response.features_epoch = image.end_offset.value;
  response.supported.emplace();
  response.finalized.emplace();
  for (const auto& [name, feature] : feature_names) {
    const FeatureLevel level = image.features[feature];
    if (level == 0) continue;
    const SupportedFeatures& supports = registration->supports;
    response.supported->push_back({Text{name}, std::max<FeatureLevel>(supports.least(feature), 1),
                                   std::max(supports.most[feature], level)});
    response.finalized->push_back({Text{name}, level, level});
  }
}

}  // namespace

void serve(Served<ApiVersions>& exchange) {
  const ServedCluster& cluster = exchange.cluster;
  const Release release =
      cluster.cluster().nodes.release_of(cluster.node_of(exchange.session.broker));
  for (const ServedApi& api : served_apis()) {
    // Kafka names versions of Produce that it has dropped, or librdkafka stops compressing
    // (KAFKA-18659).
    const std::int16_t oldest = api.key == ServedApi::produce ? std::int16_t{0} : api.oldest;
    if (api.newest_in(release) >= api.oldest)
      exchange.response.apis.push_back({api.key, oldest, api.newest_in(release)});
  }
  add_features(exchange.response, cluster.metadata(), exchange.session.broker);
}

void serve(Served<SaslHandshake>& exchange) {
  Session& session = exchange.session;
  const Users& users = exchange.cluster.options.users;
  if (users.empty() || session.sasl)
    throw BadRequest{users.empty() ? "it begins SASL, which takes --user" : "it begins SASL twice"};
  for (const auto& [name, mechanism] : scenario::sasl_names) {
    exchange.response.mechanisms.emplace_back(name);
    if (name == exchange.request.mechanism) session.sasl.emplace(users, mechanism);
  }
  session.has_bare_tokens = !exchange.since(1);
  session.is_ending = !session.sasl;
  if (!session.sasl) exchange.response.error = Error::unsupported_sasl_mechanism;
  exchange.ask(SaslHandshakeRequest{}, [](const auto&) {});
}

void serve(Served<SaslAuthenticate>& exchange) {
  Session& session = exchange.session;
  if (!session.sasl || session.sasl->is_complete())
    throw BadRequest{"SaslAuthenticate comes out of turn"};
  SaslServer::Answer answer = session.sasl->take(exchange.request.token.bytes);
  session.is_ending = answer.refusal.has_value();
  exchange.response = {.message = answer.refusal, .token = {std::move(answer.token)}};
  exchange.ask(
      SaslAuthenticateRequest{!answer.refusal},
      [&](const SaslAuthenticateResponse& reply) { exchange.response.error = reply.error; });
}

}  // namespace highwater::wire
