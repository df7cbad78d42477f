// Whether some servers, which one file starts side by side, are all of one cluster.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "scenario/import/setting.hpp"

namespace highwater::importer {

class ClusterMembership {
 public:
  // Takes in `count` servers with those settings, or says what shows them to be of another cluster.
  [[nodiscard]] std::optional<std::string_view> admit(const Settings& settings,
                                                      const Settings& environment,
                                                      std::int32_t count);

 private:
  bool has_own_id(const Settings& settings);
  bool shares_cluster_id(const Settings& environment);
  bool shares_quorum(const Settings& settings);
  bool shares_chroot(const Settings& settings);
  bool fits_among_voters(const Settings& settings, std::int32_t count);

  std::set<std::string> ids_;
  std::set<std::string> quorum_;  // the addresses and ids by which servers find it
  std::optional<std::string> cluster_id_;
  std::optional<std::string> chroot_;
  std::int64_t controllers_ = 0;
};

}  // namespace highwater::importer
