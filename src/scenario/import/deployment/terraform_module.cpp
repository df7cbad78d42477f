#include "scenario/import/deployment/terraform_module.hpp"

namespace highwater::importer {
namespace {

constexpr int longest_chain = 4;  // of references

// Of a plan, of a state as `terraform show` prints it, or of a state file.
Node root_module_in(const Node& file) {
  if (file["planned_values"]) return file["planned_values"]["root_module"];
  return file["values"] ? file["values"]["root_module"] : file;
}

}  // namespace

TerraformModule::TerraformModule(const FileReading& reading, std::span<const Node> files)
    : reading_(&reading) {
  std::vector<Node> assigned;
  for (const Node& file : files) {
    if (file["terraform_version"] || file["format_version"]) {
      add_json_module(root_module_in(file));
    } else if (file.where().file.ends_with(".tfvars")) {
      for (const Node& variable : file.items()) assigned.push_back(variable);
    } else {
      for (const Node& block : file.items()) add_block(block);
    }
  }
  for (const Node& variable : assigned) named_.insert_or_assign("var." + variable.key(), variable);
  resolve_scalars();
}

void TerraformModule::resolve_scalars() {
  for (int pass = 0; pass < longest_chain; ++pass) {
    for (const auto& [name, node] : named_) {
      if (!node.is_scalar()) continue;
      const Setting value = setting(node, name);
      if (!has_placeholder(value.value))
        scalars_[name] = {value.value, node.key() == "default" || !value.default_of.empty()};
    }
  }
}

void TerraformModule::add_block(const Node& block) {
  for (const Node& labelled : block.items()) {
    if (block.key() == "locals") named_.insert_or_assign("local." + labelled.key(), labelled);
    if (block.key() == "variable" && labelled["default"])
      named_.insert_or_assign("var." + labelled.key(), labelled["default"]);
    if (block.key() == "module") resources_.push_back({"module", labelled.key(), labelled});
    if (block.key() != "resource") continue;
    for (const Node& body : labelled.items())
      resources_.push_back({labelled.key(), body.key(), body});
  }
}

// A state file has each resource's instances beneath it.
void TerraformModule::add_json_module(const Node& module) {
  for (const Node& resource : module["resources"].items()) {
    if (resource["mode"].is("data")) continue;
    const auto add = [&](const Node& values) {
      resources_.push_back({resource["type"].text(), resource["name"].text(), values});
    };
    if (resource["values"]) add(resource["values"]);
    for (const Node& instance : resource["instances"].items()) add(instance["attributes"]);
  }
  for (const Node& child : module["child_modules"].items()) add_json_module(child);
}

Node TerraformModule::followed(Node node) const {
  for (int step = 0; step < longest_chain && node.is_scalar(); ++step) {
    const std::string text = node.text();
    const auto target =
        text.starts_with("${") ? named_.find(text.substr(2, text.size() - 3)) : named_.end();
    if (target == named_.end()) break;
    node = target->second;
  }
  return node;
}

Setting TerraformModule::setting(const Node& node, std::string key) const {
  return expanded(node.setting(std::move(key)));
}

Setting TerraformModule::expanded(Setting setting) const {
  return reading_->facts.unknowns.expanded(std::move(setting), scalars_, Defaults::none);
}

}  // namespace highwater::importer
