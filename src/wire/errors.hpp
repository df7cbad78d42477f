// Kafka's errors that are about bytes, or about the handshake. No simulated node meets them.
#pragma once

#include "kafka/protocol/errors.hpp"

namespace highwater::wire {

inline constexpr Error replica_not_available{9};
inline constexpr Error invalid_timestamp{32};
inline constexpr Error illegal_sasl_state{34};
inline constexpr Error transactional_id_authorization_failed{53};
inline constexpr Error rebootstrap_required{129};

}  // namespace highwater::wire
