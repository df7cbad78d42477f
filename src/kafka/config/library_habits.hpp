#pragma once

#include "kafka/config/library.hpp"
#include "kafka/config/settings.hpp"

namespace highwater {

// For a library other than Java's, once the rest of the settings are known.
void take_up_habits(const ClientBuild& build, ProducerSettings& settings);
void take_up_habits(const ClientBuild& build, ConsumerSettings& settings);

}  // namespace highwater
