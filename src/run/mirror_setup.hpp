#pragma once

#include "apps/mirror/setup.hpp"
#include "run/layout.hpp"

namespace highwater::cluster {

[[nodiscard]] mirror::MirrorSetup mirror_setup(const scenario::Scenario& scenario,
                                               const scenario::Inventory& inventory,
                                               const Layout& layout, const scenario::Flow& flow);

}  // namespace highwater::cluster
