#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "scenario/import/deployment/tree.hpp"
#include "scenario/import/file_reading.hpp"

namespace highwater::importer {

// The resources of Terraform's files, from its language or from its JSON.
class TerraformModule {
 public:
  struct Resource {
    std::string type;  // or "module"
    std::string name;
    Node values;
  };

  TerraformModule(const FileReading& reading, std::span<const Node> files);

  [[nodiscard]] const std::vector<Resource>& resources() const { return resources_; }
  // What it refers to, if it is just a variable or a local.
  [[nodiscard]] Node followed(Node node) const;
  // With the variables and locals in it filled in.
  [[nodiscard]] Setting setting(const Node& node, std::string key) const;
  [[nodiscard]] Setting expanded(Setting setting) const;

 private:
  void resolve_scalars();
  void add_block(const Node& block);
  void add_json_module(const Node& module);

  const FileReading* reading_;
  std::vector<Resource> resources_;
  std::map<std::string, Node> named_;  // "var.x" and "local.x"
  Variables scalars_;
};

}  // namespace highwater::importer
