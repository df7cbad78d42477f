// Tells which of MirrorMaker's clusters a file, or a resource of Strimzi's, is of.
#pragma once

#include <optional>
#include <span>

#include "scenario/import/mirrors/mirror_facts.hpp"
#include "scenario/load/read.hpp"

namespace highwater::importer {

// A cluster is given by its place in the list.
class Sorter {
 public:
  Sorter(std::span<const MirroredCluster> clusters, std::span<const scenario::Source> sources);

  // By an alias in its path, or else by an address in its text.
  [[nodiscard]] std::optional<std::size_t> cluster_of(const scenario::Source& source) const;
  // Kafka, KafkaNodePool and KafkaTopic, for each cluster.
  [[nodiscard]] std::vector<std::vector<Node>> sort(std::span<const Node> resources,
                                                    Remarks& remarks) const;
  // The error for something that is of none.
  [[nodiscard]] std::string demand() const;

 private:
  template <class Predicate>
  [[nodiscard]] std::optional<std::size_t> the_one(Predicate fits) const;
  [[nodiscard]] std::optional<std::size_t> by_path(std::string_view file) const;
  [[nodiscard]] std::optional<std::size_t> by_name(const std::string& name,
                                                   const Node& resource) const;

  std::span<const MirroredCluster> clusters_;
  std::string common_folder_;  // which tells nothing, though it may be called "target"
};

}  // namespace highwater::importer
