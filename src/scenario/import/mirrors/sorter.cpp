#include "scenario/import/mirrors/sorter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "base/words.hpp"
#include "scenario/import/passages.hpp"

namespace highwater::importer {
namespace {

// With no letter, digit or one of `joiners` next to it.
bool stands_in(std::string_view text, std::string_view word, std::string_view joiners = {}) {
  const auto is_joined = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || contains(joiners, text[at]));
  };
  for (std::size_t at = text.find(word); at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    if (!is_joined(at - 1) && !is_joined(at + word.size())) return true;
  }
  return false;
}

std::string name_of_resource(const Node& resource) {
  return resource["metadata"]["name"].text();
}

std::string namespace_of(const Node& resource) {
  return resource["metadata"]["namespace"].text();
}

// "NAME-kafka-bootstrap.NAMESPACE.svc", or the like for another listener or a route.
bool is_service_of(std::string_view host, const std::string& name, const std::string& home) {
  const std::vector<std::string_view> labels = split(host, ".");
  if (labels.empty() || !labels[0].starts_with(name + "-kafka-")) return false;
  const bool has_namespace = labels.size() == 2 || (labels.size() > 2 && labels[2] == "svc");
  return !has_namespace || home.empty() || labels[1] == home;
}

bool listens_at(const Node& kafka, const MirroredCluster& cluster) {
  return std::ranges::any_of(
             kafka["spec"]["kafka"]["listeners"].items(),
             [&](const Node& each) {
               return cluster.hosts.contains(each["configuration"]["bootstrap"]["host"].text());
             }) ||
         std::ranges::any_of(kafka["status"]["listeners"].items(), [&](const Node& each) {
           return cluster.addresses.contains(each["bootstrapServers"].text());
         });
}

// The Kafka resources that it could be, or be labelled for.
std::vector<Node> owners_of(const Node& resource, const std::string& name,
                            std::span<const Node> resources) {
  std::vector<Node> owners;
  std::ranges::copy_if(resources, std::back_inserter(owners), [&](const Node& each) {
    return each["kind"].is("Kafka") && (name.empty() || name_of_resource(each) == name) &&
           (namespace_of(each).empty() || namespace_of(resource).empty() ||
            namespace_of(each) == namespace_of(resource));
  });
  return owners;
}

}  // namespace

Sorter::Sorter(std::span<const MirroredCluster> clusters, std::span<const scenario::Source> sources)
    : clusters_(clusters), common_folder_(sources.front().file) {
  for (const scenario::Source& each : sources) {
    common_folder_.erase(std::ranges::mismatch(common_folder_, each.file).in1,
                         common_folder_.end());
  }
  common_folder_.erase(common_folder_.rfind('/') + 1);
}

template <class Predicate>
std::optional<std::size_t> Sorter::the_one(Predicate fits) const {
  if (std::ranges::count_if(clusters_, fits) != 1) return std::nullopt;
  return static_cast<std::size_t>(std::ranges::find_if(clusters_, fits) - clusters_.begin());
}

// The file's name first, and then its folders. "east-dr" is meant rather than "east".
std::optional<std::size_t> Sorter::by_path(std::string_view file) const {
  const std::string path = lower_case(file.substr(std::min(common_folder_.size(), file.size())));
  const std::vector<std::string_view> parts = split(path, "/");
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    const auto is_named = [&](const MirroredCluster& each) {
      return stands_in(*part, lower_case(each.alias));
    };
    const auto found = the_one([&](const MirroredCluster& each) {
      return is_named(each) && std::ranges::none_of(clusters_, [&](const MirroredCluster& other) {
               return &other != &each && is_named(other) && mentions(other.alias, each.alias);
             });
    });
    if (found) return found;
  }
  return std::nullopt;
}

std::optional<std::size_t> Sorter::cluster_of(const scenario::Source& source) const {
  if (const auto found = by_path(source.file)) return found;
  const std::string text = source.file + "\n" + to_utf8(source.bytes);
  return the_one([&](const MirroredCluster& cluster) {
    return std::ranges::any_of(cluster.addresses, [&](const std::string& address) {
      return stands_in(text, address, "-_");
    });
  });
}

std::optional<std::size_t> Sorter::by_name(const std::string& name, const Node& resource) const {
  const std::string home = namespace_of(resource);
  auto found = the_one([&](const MirroredCluster& cluster) {
    return listens_at(resource, cluster) ||
           std::ranges::any_of(cluster.hosts, [&](const std::string& host) {
             return is_service_of(host, name, home);
           });
  });
  if (!found) found = the_one([&](const MirroredCluster& each) { return each.alias == name; });
  if (!found) found = the_one([&](const MirroredCluster& each) { return each.alias == home; });
  return found ? found : by_path(resource.where().file);
}

std::vector<std::vector<Node>> Sorter::sort(std::span<const Node> resources,
                                            Remarks& remarks) const {
  std::vector<Node> kafkas;
  std::ranges::copy_if(resources, std::back_inserter(kafkas),
                       [](const Node& each) { return each["kind"].is("Kafka"); });
  std::vector<std::vector<Node>> sorted(clusters_.size());
  std::vector<Where> strays;
  std::set<std::size_t> described;
  for (const Node& resource : resources) {
    const bool is_kafka = resource["kind"].is("Kafka");
    const std::string name = is_kafka ? name_of_resource(resource)
                                      : resource["metadata"]["labels"]["strimzi.io/cluster"].text();
    const std::vector<Node> owners = owners_of(resource, name, kafkas);
    const Node& owner = owners.size() == 1 ? owners[0] : resource;
    // In two Kubernetes clusters, both may have one name, and then no address tells them apart.
    const std::optional<std::size_t> cluster =
        owners.size() > 1 ? by_path(resource.where().file)
                          : by_name(owners.empty() ? name : name_of_resource(owner), owner);
    if (cluster) {
      sorted[*cluster].push_back(resource);
      if (is_kafka) described.insert(*cluster);
    } else if (owners.size() > 1) {
      remarks.error(resource.where(), demand());
    } else {
      strays.push_back(resource.where());
    }
  }
  for (const Where& stray : strays) {
    if (described.size() == clusters_.size()) {
      remarks.warn(stray, "this is of none of MirrorMaker's clusters, so it is left out");
    } else {
      remarks.error(stray, demand());
    }
  }
  return sorted;
}

std::string Sorter::demand() const {
  std::vector<std::string_view> aliases;
  aliases.reserve(clusters_.size());
  for (const MirroredCluster& each : clusters_) aliases.emplace_back(each.alias);
  return fmt::format(
      "cannot tell which of MirrorMaker's clusters this is of; give each cluster files of its "
      "own, with {} in their names or in that of their folder",
      fmt::join(aliases, " or "));
}

}  // namespace highwater::importer
