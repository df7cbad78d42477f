// How a connection begins.
#include "wire/apis.hpp"
#include "wire/errors.hpp"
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

bool is_software_word(std::string_view text) {
  const auto is_edge = [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter); };
  const auto is_inner = [&](char letter) {
    return is_edge(letter) || letter == '-' || letter == '.';
  };
  return !text.empty() && is_edge(text.front()) && is_edge(text.back()) &&
         std::ranges::all_of(text, is_inner);
}

// ApiVersionsRequest.isValid, and whether the client has reached whom it meant to (KIP-1242).
Error check_greeting(const Served<ApiVersions>& exchange) {
  const auto& [software, software_version, cluster, node] = exchange.request;
  if (exchange.since(3) && !(is_software_word(software) && is_software_word(software_version)))
    return Error::invalid_request;
  if (cluster.has_value() != (node != -1)) return Error::invalid_request;
  const bool is_astray = cluster && (cluster != cluster_id || node != raw(exchange.session.broker));
  return is_astray ? rebootstrap_required : Error::none;
}

}  // namespace

void serve(Served<ApiVersions>& exchange) {
  exchange.response.error = check_greeting(exchange);
  if (exchange.response.error != Error::none) return;
  exchange.session.has_named_software |= exchange.since(3);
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
  if (users.empty()) exchange.cluster.options.log("a client begins SASL, which takes --user");
  if (users.empty() || (session.sasl && session.sasl->is_complete())) {
    exchange.response.error = illegal_sasl_state;
    return;
  }
  if (session.sasl) throw BadRequest{"it begins SASL twice"};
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
  if (exchange.cluster.options.users.empty() || (session.sasl && session.sasl->is_complete())) {
    refuse(exchange.response, illegal_sasl_state, "There is nothing left to authenticate.");
    return;
  }
  if (!session.sasl) throw BadRequest{"SaslAuthenticate comes before SaslHandshake"};
  SaslServer::Answer answer = session.sasl->take(exchange.request.token.bytes);
  session.is_ending = answer.refusal.has_value();
  exchange.response = {.message = answer.refusal, .token = {std::move(answer.token)}};
  exchange.ask(
      SaslAuthenticateRequest{!answer.refusal},
      [&](const SaslAuthenticateResponse& reply) { exchange.response.error = reply.error; });
}

}  // namespace highwater::wire
