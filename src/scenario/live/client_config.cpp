#include "scenario/live/client_config.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "base/text.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/live/live.hpp"

namespace highwater::live {
namespace {

using importer::Setting;
using importer::Settings;

// Java's key, and librdkafka's.
constexpr auto renamed_keys = std::to_array<Named<std::string_view>>({
    {"ssl.truststore.certificates", "ssl.ca.pem"},
    {"ssl.keystore.certificate.chain", "ssl.certificate.pem"},
    {"ssl.keystore.key", "ssl.key.pem"},
    {"sasl.oauthbearer.client.credentials.client.id", "sasl.oauthbearer.client.id"},
    {"sasl.oauthbearer.client.credentials.client.secret", "sasl.oauthbearer.client.secret"},
});

// No key here makes librdkafka load anything, or run anything but kinit.
constexpr std::string_view shared_keys =
    "client.id security.protocol sasl.mechanism sasl.mechanisms sasl.username sasl.password "
    "sasl.kerberos.service.name sasl.kerberos.principal sasl.kerberos.keytab "
    "sasl.oauthbearer.method "
    "sasl.oauthbearer.client.id sasl.oauthbearer.client.secret sasl.oauthbearer.scope "
    "sasl.oauthbearer.token.endpoint.url sasl.oauthbearer.extensions ssl.ca.location ssl.ca.pem "
    "ssl.certificate.location ssl.certificate.pem ssl.key.location ssl.key.pem ssl.key.password "
    "ssl.keystore.password ssl.crl.location enable.ssl.certificate.verification "
    "broker.address.family";

// `...PlainLoginModule required username="a" password="b";`
Settings login_in(const Setting& jaas) {
  constexpr auto options =
      std::to_array<Named<std::string_view>>({{"username", "sasl.username"},
                                              {"password", "sasl.password"},
                                              {"principal", "sasl.kerberos.principal"},
                                              {"keyTab", "sasl.kerberos.keytab"},
                                              {"clientId", "sasl.oauthbearer.client.id"},
                                              {"clientSecret", "sasl.oauthbearer.client.secret"},
                                              {"scope", "sasl.oauthbearer.scope"}});
  Settings login;
  std::istringstream text{jaas.value};
  for (std::string before; std::getline(text, before, '=');) {
    std::string value;
    const bool is_quoted = (text >> std::ws).peek() == '"' || text.peek() == '\'';
    text >> std::quoted(value, text.peek() == '\'' ? '\'' : '"');
    if (!is_quoted) value = value.substr(0, value.find(';'));
    const std::vector<std::string_view> words = split(before, " \t\n");
    if (const auto* row = words.empty() ? nullptr : row_named(options, words.back()))
      login.push_back({std::string{row->value}, value, jaas.where});
  }
  return login;
}

bool is_pem(const Settings& given, std::string_view store) {
  const Setting* type = setting_in(given, fmt::format("ssl.{}.type", store));
  return type != nullptr && equal_ignoring_case(type->value, "PEM");
}

// Java's PEM is on one line, with blanks where OpenSSL wants line ends.
std::string pem_in_lines(std::string_view text) {
  std::string pem;
  bool is_in_marker = false;
  for (const std::string_view word : split(text, " \t\n")) {
    is_in_marker = (is_in_marker || word.starts_with("-----")) && !word.ends_with("-----");
    pem.append(word).push_back(is_in_marker ? ' ' : '\n');
  }
  return pem;
}

void translate(const Setting& setting, const Settings& given, ClientConfig& config) {
  const auto add = [&](std::string_view key, std::string value) {
    config.settings.push_back({std::string{key}, std::move(value), setting.where});
  };
  if (const auto* row = row_named(renamed_keys, setting.key)) {
    add(row->value, row->value.ends_with(".pem") ? pem_in_lines(setting.value) : setting.value);
  } else if (importer::is_listed(setting.key, shared_keys)) {
    add(setting.key, setting.value);
    if (setting.key.ends_with("token.endpoint.url")) add("sasl.oauthbearer.method", "oidc");
  } else if (setting.key == "sasl.jaas.config") {
    append(config.settings, login_in(setting));
  } else if (setting.key == "ssl.endpoint.identification.algorithm") {
    add(setting.key, setting.value.empty() ? "none" : setting.value);
  } else if (setting.key == "ssl.truststore.location" && is_pem(given, "truststore")) {
    add("ssl.ca.location", setting.value);
  } else if (setting.key == "ssl.truststore.location") {
    config.truststore = setting;
  } else if (setting.key == "ssl.truststore.password") {
    config.truststore_password = setting.value;
  } else if (setting.key == "ssl.keystore.location" && is_pem(given, "keystore")) {
    add("ssl.certificate.location", setting.value);
    add("ssl.key.location", setting.value);
  } else if (setting.key == "ssl.keystore.location") {
    add(setting.key, setting.value);
  }
}

// librdkafka gives both to a shell, for kinit. Without a keytab the user's own ticket must do.
void guard_kerberos(Settings& settings) {
  for (const Setting& each : settings) {
    if (importer::is_listed(each.key, "sasl.kerberos.principal sasl.kerberos.keytab") &&
        each.value.find_first_of("\"'`$\\;&|<>()*?{}\n") != std::string::npos)
      throw Failure{fmt::format("{}:{}: this {} has a character that is special to a shell",
                                each.where.file, each.where.line, each.key)};
  }
  if (setting_in(settings, "sasl.kerberos.keytab") == nullptr)
    settings.push_back({"sasl.kerberos.min.time.before.relogin", "0"});
}

}  // namespace

ClientConfig client_config_in(const scenario::Source& source) {
  const Settings given = importer::properties_in(to_utf8(source.bytes), {source.file, 0});
  ClientConfig config;
  for (const Setting& setting : given) translate(setting, given, config);
  guard_kerberos(config.settings);
  return config;
}

}  // namespace highwater::live
