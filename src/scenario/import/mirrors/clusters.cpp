#include "scenario/import/mirrors/clusters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenario/import/mirrors/mirrored_topics.hpp"
#include "scenario/import/mirrors/sorter.hpp"

namespace highwater::importer {
namespace {

using Sources = std::vector<const scenario::Source*>;

bool shows_servers(const ClusterFacts& facts) {
  return !facts.servers.empty() || !facts.topics.empty() || !facts.brokers.empty() ||
         !facts.broker_settings.empty() || facts.deployment || facts.mode || facts.has_elr;
}

class MirroredClusters {
 public:
  MirroredClusters(Draft& whole, const MirrorFacts& mirrors,
                   std::span<const scenario::Source> sources)
      : whole_(&whole),
        mirrors_(&mirrors),
        sorter_(mirrors.clusters(), sources),
        files_(mirrors.clusters().size()) {
    for (const scenario::Source& source : sources) sort(source);
  }

  void build(const Documents& documents) {
    const std::vector<std::vector<Node>> resources =
        sorter_.sort(documents.strimzis(strimzi_cluster_kinds), whole_->remarks);
    for (std::size_t index = 0; index < files_.size(); ++index) {
      clusters_.push_back(read(files_[index], resources[index]));
      note_files(clusters_.back(), index, resources[index]);
    }
    if (!has_errors()) std::ranges::for_each(clusters_, choose_release);
    if (!has_errors()) add_mirrors();
    if (!has_errors()) {
      sort_out_topics(whole_->scenario.mirrors, clusters_);
      std::ranges::for_each(clusters_, build_cluster);
    }
    if (!has_errors()) join_clusters(clusters_, *whole_);
    RemarksByCluster remarks;
    for (Draft& each : clusters_) remarks.emplace_back(each.facts.alias, std::move(each.remarks));
    whole_->remarks.add_all(std::move(remarks));
  }

 private:
  [[nodiscard]] bool has_errors() const {
    return whole_->remarks.has_errors() || std::ranges::any_of(clusters_, [](const Draft& each) {
             return each.remarks.has_errors();
           });
  }

  // All share what --set says, since an entry that fills a placeholder in does nothing else.
  Draft read(const Sources& sources, std::span<const Node> resources) {
    Draft draft{.facts = whole_->facts, .options = whole_->options};
    Documents documents;
    for (const scenario::Source* source : sources) {
      if (!documents.take_dotenv(source->file, source->bytes))
        read_source(draft, documents, *source);
    }
    documents.replace_strimzi_clusters(resources);
    const std::string no_file;
    documents.read({no_file, draft.facts, draft.remarks});
    draft.facts.fill_in_unknowns();
    whole_->facts.unknowns = draft.facts.unknowns;
    return draft;
  }

  void sort(const scenario::Source& source) {
    if (const std::optional<std::size_t> cluster = sorter_.cluster_of(source)) {
      files_[*cluster].push_back(&source);
      return;
    }
    if (Documents{}.take_dotenv(source.file, "")) {
      for (Sources& files : files_) files.insert(files.begin(), &source);
      return;
    }
    Draft alone = read({&source}, {});
    const std::vector<MirrorFlow>& flows = mirrors_->flows();
    const std::string& from = flows.front().from;
    if (alone.facts.is_empty()) {
      whole_->remarks.add_all(std::move(alone.remarks));
    } else if (shows_servers(alone.facts) ||
               std::ranges::count(flows, from, &MirrorFlow::from) < std::ssize(flows)) {
      whole_->remarks.error({source.file}, sorter_.demand());
    } else {
      files_[place_of(from)].push_back(&source);
    }
  }

  [[nodiscard]] std::size_t place_of(const std::string& alias) const {
    const std::vector<MirroredCluster>& all = mirrors_->clusters();
    return static_cast<std::size_t>(std::ranges::find(all, alias, &MirroredCluster::alias) -
                                    all.begin());
  }

  void note_files(Draft& cluster, std::size_t index, std::span<const Node> resources) {
    const std::string& alias = cluster.facts.alias = mirrors_->clusters()[index].alias;
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
      if (!contains(names, name)) names.push_back(name);
    };
    for (const Node& each : resources) {
      if (each["kind"].is("Kafka"))
        add(fmt::format("the Kafka at {}:{}", each.where().file, each.where().line));
    }
    for (const scenario::Source* source : files_[index]) add(source->file);
    if (cluster.facts.is_empty()) {
      whole_->remarks.assumed(
          fmt::format("no file describes {0}, so it is an ordinary cluster; put its files in a "
                      "folder named {0}",
                      alias));
    } else if (!names.empty()) {
      whole_->remarks.assumed(fmt::format("{} is described by {}", alias, some_of(names, 12)));
    }
  }

  void add_mirrors() {
    for (const MirrorFlow& flow : mirrors_->flows()) {
      whole_->scenario.mirrors.push_back(mirror_of(flow,
                                                   clusters_[place_of(flow.to)].scenario.kafka,
                                                   whole_->facts.unknowns, whole_->remarks));
    }
    whole_->remarks.assumed("each flow is one MirrorMaker process, which runs beside its target");
  }

  Draft* whole_;
  const MirrorFacts* mirrors_;
  Sorter sorter_;
  std::vector<Sources> files_;  // by cluster
  std::vector<Draft> clusters_;
};

}  // namespace

bool build_mirrored_clusters(Draft& draft, const Documents& documents,
                             std::span<const scenario::Source> sources) {
  const std::vector<Node> resources = documents.strimzis("KafkaMirrorMaker2");
  if (documents.mirror_makers().empty() && resources.empty()) return false;
  MirrorFacts mirrors{draft.facts.unknowns, draft.remarks};
  Where last;
  for (const PropertiesFile& file : documents.mirror_makers()) {
    read_mm2_properties(file, mirrors);
    last = file.where;
  }
  for (const Node& resource : resources) {
    read_strimzi_mirror_maker(resource, mirrors);
    last = resource.where();
  }
  mirrors.conclude({last.file});
  if (mirrors.flows().empty()) return draft.remarks.has_errors();
  if (draft.options.outage || draft.options.roll)
    draft.remarks.error({draft.options.roll ? "--roll" : "--outage"},
                        "this is for one cluster, and the files show MirrorMaker with several");
  if (!draft.remarks.has_errors()) MirroredClusters{draft, mirrors, sources}.build(documents);
  return true;
}

}  // namespace highwater::importer
