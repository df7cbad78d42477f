#include "scenario/live/rdkafka/admin_client.hpp"

#include <fmt/format.h>

#include <array>

#include "scenario/import/passages.hpp"
#include "scenario/live/rdkafka/truststore.hpp"

namespace highwater::live {
namespace {

using Conf = Owned<rd_kafka_conf_t, rd_kafka_conf_destroy>;
using Message = std::array<char, 512>;

// librdkafka's own message would quote the value.
void put(const Conf& conf, const importer::Setting& setting) {
  Message unused{};
  if (rd_kafka_conf_set(conf.get(), setting.key.c_str(), setting.value.c_str(), unused.data(),
                        unused.size()) != RD_KAFKA_CONF_OK)
    throw Failure{fmt::format("{}:{}: librdkafka {} does not take this {}", setting.where.file,
                              setting.where.line, rd_kafka_version_str(), setting.key)};
}

Conf conf_for(const Connection& connection) {
  Conf conf{rd_kafka_conf_new()};
  put(conf, {"client.id", "highwater"});
  put(conf, {"bootstrap.servers", connection.bootstrap_servers});
  put(conf, {"ssl.endpoint.identification.algorithm", "https"});
  if (!connection.config) return conf;
  const ClientConfig config = client_config_in(*connection.config);
  for (const importer::Setting& setting : config.settings) put(conf, setting);
  if (config.truststore)
    put(conf, {"ssl.ca.pem", trusted_certificates(config), config.truststore->where});
  return conf;
}

}  // namespace

AdminClient::AdminClient(const Connection& connection) : timeout_(connection.timeout) {
  Conf conf = conf_for(connection);
  rd_kafka_conf_set_opaque(conf.get(), this);
  rd_kafka_conf_set_log_cb(conf.get(), nullptr);
  rd_kafka_conf_set_error_cb(
      conf.get(), [](rd_kafka_t*, int error, const char* reason, void* opaque) {
        auto& self = *static_cast<AdminClient*>(opaque);
        if (error == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN || self.is_turned_away_) return;
        self.last_error_ = reason;
        self.is_turned_away_ =
            error == RD_KAFKA_RESP_ERR__AUTHENTICATION || error == RD_KAFKA_RESP_ERR__SSL;
      });
  Message problem{};
  client_.reset(rd_kafka_new(RD_KAFKA_PRODUCER, conf.get(), problem.data(), problem.size()));
  if (!client_) {
    const bool is_about_keystore = importer::mentions(problem.data(), "PKCS#12");
    throw Failure{fmt::format("librdkafka cannot start: {}{}", problem.data(),
                              is_about_keystore ? ". A JKS keystore must be converted, with "
                                                  "keytool -importkeystore -deststoretype PKCS12"
                                                : "")};
  }
  std::ignore = conf.release();  // it is the client's now
  answers_.reset(rd_kafka_queue_new(client_.get()));
}

// In ever longer tries, between which a wrong password shows.
Metadata AdminClient::metadata() {
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  for (std::chrono::milliseconds wait{500}; !is_turned_away_; wait *= 2) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) break;
    const rd_kafka_metadata_t* answer = nullptr;
    if (rd_kafka_metadata(client_.get(), 1, nullptr, &answer,
                          static_cast<int>(std::min(wait, left).count())) ==
        RD_KAFKA_RESP_ERR_NO_ERROR)
      return Metadata{answer};
    rd_kafka_poll(client_.get(), 50);
  }
  if (is_turned_away_) throw Failure{"the connection was not accepted: " + last_error_};
  throw Failure{fmt::format("no broker answered within {}{}{}",
                            quantity_text(Unit::time, timeout_.count() * 1000),
                            last_error_.empty() ? "" : ": ", last_error_)};
}

Answer AdminClient::ask(const Request& request) {
  const Owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options{
      rd_kafka_AdminOptions_new(client_.get(), RD_KAFKA_ADMIN_OP_ANY)};
  Message unused{};
  rd_kafka_AdminOptions_set_request_timeout(options.get(), static_cast<int>(timeout_.count()),
                                            unused.data(), unused.size());
  request(client_.get(), options.get(), answers_.get());
  return Answer{rd_kafka_queue_poll(answers_.get(), -1)};
}

}  // namespace highwater::live
