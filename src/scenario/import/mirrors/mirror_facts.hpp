// What MirrorMaker's files say: which clusters there are, and what flows between them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "scenario/import/cluster_facts.hpp"
#include "scenario/import/deployment/tree.hpp"

namespace highwater::importer {

struct MirroredCluster {
  std::string alias;
  // They only tell which files are of this cluster, and reach no output.
  std::set<std::string> addresses;  // "host:port"
  std::set<std::string> hosts;      // a service's with its namespace, if that is known
};

struct MirrorFlow {
  Where where;
  std::string from;
  std::string to;
  Settings settings;  // those that Kafka would heed, under the keys of a scenario's mirror
  std::optional<Setting> release;
};

// The part of MirrorMaker that reads a key.
enum class MirrorPart : std::uint8_t { none, source, checkpoints, heartbeats, worker };

// None for a key that changes nothing in a simulation.
[[nodiscard]] MirrorPart part_that_reads(std::string_view key);
// A key of the consumer or the producer that is simulated, after any of their prefixes.
[[nodiscard]] bool is_mirror_clients_key(std::string_view key);
// Each key gets that prefix.
void append_as(Settings& settings, std::string_view prefix, Settings more);

class MirrorFacts {
 public:
  MirrorFacts(Unknowns& unknowns, Remarks& remarks) : unknowns_(&unknowns), remarks_(&remarks) {}

  [[nodiscard]] const std::vector<MirroredCluster>& clusters() const { return clusters_; }
  [[nodiscard]] const std::vector<MirrorFlow>& flows() const { return flows_; }
  [[nodiscard]] Remarks& remarks() const { return *remarks_; }

  // With its placeholders filled in, as far as --set gives them.
  [[nodiscard]] Setting filled_in(Setting setting) const;
  // Returns false, with an error, for an alias that cannot be a cluster's name. `home` is the
  // namespace in which a bare host is looked up.
  bool add_cluster(const Setting& alias, const Setting& addresses, std::string_view home = {});
  void add_flow(MirrorFlow flow);
  void set_aside(std::string_view key, const Where& where);
  // Once all has been read. It drops the clusters that no flow uses.
  void conclude(const Where& where);

 private:
  Unknowns* unknowns_;
  Remarks* remarks_;
  std::vector<MirroredCluster> clusters_;
  std::vector<MirrorFlow> flows_;
  std::set<std::string> without_effect_;
};

// The file of connect-mirror-maker.sh.
void read_mm2_properties(const PropertiesFile& file, MirrorFacts& facts);
void read_strimzi_mirror_maker(const Node& resource, MirrorFacts& facts);

// `release` is that of its target.
[[nodiscard]] scenario::Mirror mirror_of(const MirrorFlow& flow, const Release& release,
                                         Unknowns& unknowns, Remarks& remarks);

}  // namespace highwater::importer
