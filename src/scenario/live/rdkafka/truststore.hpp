#pragma once

#include <string>

#include "scenario/live/client_config.hpp"

namespace highwater::live {

// The certificates in the config's truststore, JKS or PKCS12, as PEM. Throws Failure.
[[nodiscard]] std::string trusted_certificates(const ClientConfig& config);

}  // namespace highwater::live
