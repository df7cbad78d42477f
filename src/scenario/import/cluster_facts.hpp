// What the files say of a cluster, before anything is assumed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "kafka/config/release.hpp"
#include "kafka/protocol/ids.hpp"
#include "scenario/import/remark.hpp"
#include "scenario/operations.hpp"

namespace highwater::importer {

struct Setting {
  std::string key;
  std::string value;
  Where where;
  bool is_default = false;   // a tool listed it, though nobody set it
  bool is_override = false;  // kafka-configs.sh showed it as the topic's own, or as dynamic
  bool is_synonym = false;   // it was shown only as a source of another entity's setting
};

// Of two with one key, the later counts.
using Settings = std::vector<Setting>;

// Null if it is not there.
[[nodiscard]] const Setting* setting_in(const Settings& settings, std::string_view key);

struct ListedPartition {
  BrokerList replicas;
  BrokerList adding;
  BrokerList removing;
  bool is_healthy = true;  // it has a leader and a full ISR
};

struct ListedTopic {
  Where where;
  std::int32_t partition_count = 0;  // zero: it had no header
  std::optional<std::int32_t> replication_factor;
  std::map<std::int32_t, ListedPartition> partitions;
  Settings settings;
  bool is_being_deleted = false;
  bool has_observers = false;
};

struct Plan {
  Where where;
  bool is_current = false;  // the tool printed it as the present assignment
  std::vector<scenario::ReassignmentPlan::Move> moves;
};

struct PropertiesFile {
  Where where;
  Settings settings;
  bool is_listing = false;  // of kafka-configs.sh --all, less its dynamic values
};

// Something in the files that only the releases up to this one, with ZooKeeper, would show.
struct ReleaseClue {
  Release newest;
  std::string_view what;
};

struct ClusterFacts {
  std::map<std::string, ListedTopic> topics;
  std::set<std::string> vendor_columns;
  std::vector<Plan> plans;
  std::vector<PropertiesFile> servers;
  std::vector<PropertiesFile> producers;
  std::vector<PropertiesFile> consumers;
  // From kafka-configs.sh. That of no broker is the default for all.
  std::map<std::string, Settings> topic_settings;
  std::map<std::optional<BrokerId>, Settings> broker_settings;
  std::optional<ReleaseClue> clue;  // the one that reaches furthest back
  bool lists_elr_members = false;
  std::string_view sign_against_elr;  // empty: none

  void add_clue(std::string_view release, std::string_view what);
};

// Adds what one file says. Its kind is told from its content, and it may hold several kinds.
void read_into(ClusterFacts& facts, const std::string& file, std::string_view bytes,
               Remarks& remarks);

}  // namespace highwater::importer
