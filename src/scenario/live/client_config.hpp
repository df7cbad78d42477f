// How to connect, in librdkafka's keys, from those or from the Java client's.
#pragma once

#include <optional>

#include "scenario/import/setting.hpp"
#include "scenario/load/read.hpp"

namespace highwater::live {

struct ClientConfig {
  importer::Settings settings;
  // A Java store of certificates, which librdkafka cannot read by itself.
  std::optional<importer::Setting> truststore;
  std::string truststore_password;
};

// Keys that have no bearing on connecting are left out.
[[nodiscard]] ClientConfig client_config_in(const scenario::Source& source);

}  // namespace highwater::live
