#include "scenario/import/deployment/documents.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scenario/import/deployment/readers.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/shell_words.hpp"

namespace highwater::importer {
namespace {

bool is_springs(const Setting& setting) {
  return setting.key.starts_with("spring.");
}

bool is_strimzis(const Node& resource, std::string_view kinds) {
  return resource["apiVersion"].text().starts_with("kafka.strimzi.io/") &&
         is_listed(resource["kind"].text(), kinds);
}

}  // namespace

bool Documents::take(const FileReading& reading, Tree tree) {
  const Node top = trees_.emplace_back(std::move(tree)).top();
  if (top["apiVersion"] && top["kind"]) {
    const std::vector<Node> resources =
        top["kind"].text().ends_with("List") ? top["items"].items() : std::vector{top};
    kubernetes_.insert(kubernetes_.end(), resources.begin(), resources.end());
  } else if (top["terraform_version"] || top["format_version"]) {
    terraform_.push_back(top);
  } else if (top["brokers"].is_list() && top["topics"].is_list() && !top["version"]) {
    read_kcat_json(reading, top);
  } else if (chart_values_in(top)) {
    charts_.push_back(top);
  } else if (top["services"] || std::ranges::any_of(top.items(), [](const Node& each) {
               return each["image"].is_scalar();
             })) {
    compose_.push_back(top);
  } else {
    return take_spring({top.where(), top.flattened()});
  }
  return true;
}

bool Documents::take_yaml(const FileReading& reading, std::string_view text,
                          std::int32_t first_line) {
  std::optional<std::vector<Tree>> trees =
      yaml_in(text, {reading.file, first_line}, reading.remarks);
  if (!trees) return false;
  bool is_known = false;
  for (Tree& tree : *trees) is_known |= take(reading, std::move(tree));
  return is_known;
}

void Documents::take_terraform(const FileReading& reading, std::string_view text,
                               std::int32_t first_line) {
  if (std::optional<Tree> tree = hcl_in(text, {reading.file, first_line}, reading.remarks))
    terraform_.push_back(trees_.emplace_back(std::move(*tree)).top());
}

bool Documents::take_spring(const PropertiesFile& file) {
  if (std::ranges::none_of(file.settings, is_springs)) return false;
  spring_.push_back(file);
  return true;
}

bool Documents::take_mirror_maker(const PropertiesFile& file) {
  const auto is_its_own = [](const Setting& each) {
    return each.key == "clusters" || (mentions(each.key, "->") && each.key.ends_with(".enabled"));
  };
  if (std::ranges::none_of(file.settings, is_its_own)) return false;
  mirror_makers_.push_back(file);
  return true;
}

std::vector<Node> Documents::strimzis(std::string_view kinds) const {
  std::vector<Node> found;
  std::ranges::copy_if(kubernetes_, std::back_inserter(found),
                       [&](const Node& each) { return is_strimzis(each, kinds); });
  return found;
}

void Documents::replace_strimzi_clusters(std::span<const Node> resources) {
  std::erase_if(kubernetes_,
                [](const Node& each) { return is_strimzis(each, strimzi_cluster_kinds); });
  kubernetes_.insert(kubernetes_.end(), resources.begin(), resources.end());
}

bool Documents::take_dotenv(const std::string& file, std::string_view bytes) {
  if (file != ".env" && !file.ends_with("/.env")) return false;
  for (const ShellCommand& command : commands_in(to_utf8(bytes), 1)) {
    const Setting variable = setting_of(command.words.back(), {});
    dotenv_[variable.key] = {variable.value};
  }
  return true;
}

void Documents::read(const FileReading& reading) const {
  read_strimzi(reading, kubernetes_);
  read_workloads(reading, kubernetes_);
  for (const Node& top : compose_) read_compose(reading, top, dotenv_);
  for (const Node& top : charts_) read_chart_values(reading, top);
  read_terraform(reading, terraform_);
  read_spring(reading, spring_);
}

}  // namespace highwater::importer
