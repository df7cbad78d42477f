// An operator's steps, as the admin client is given them.
#pragma once

#include "kafka/client/reassigner.hpp"
#include "run/layout.hpp"

namespace highwater::cluster {

[[nodiscard]] Message request_for(const Layout& layout, const scenario::CreateTopic& create);
[[nodiscard]] Message request_for(const Layout& layout, const scenario::AddPartitions& add);
[[nodiscard]] Message request_for(const Layout& layout, const scenario::AlterConfig& alter);
[[nodiscard]] client::Reassignment reassignment_for(const Layout& layout,
                                                    const scenario::Reassign& reassign);

}  // namespace highwater::cluster
