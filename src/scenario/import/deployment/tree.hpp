// A file of JSON, YAML or Terraform, as one kind of tree.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/import/setting.hpp"
#include "scenario/json/json.hpp"

namespace highwater::importer {

// A place in a tree, which must outlive it. What is not there is false, empty, and has no members.
class Node {
 public:
  Node(const std::string& file, const scenario::Json& json) : file_(&file), json_(&json) {}

  explicit operator bool() const { return !json_->is_null(); }
  [[nodiscard]] Node operator[](std::string_view key) const;
  [[nodiscard]] std::vector<Node> items() const;

  [[nodiscard]] bool is_scalar() const { return json_->is_scalar(); }
  [[nodiscard]] bool is_list() const { return json_->is_array(); }
  [[nodiscard]] bool is_empty() const { return json_->text.empty() && json_->items.empty(); }
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] const std::string& key() const { return json_->key; }
  // Of a list, its items with that between them.
  [[nodiscard]] std::string text(std::string_view separator = ",") const;
  [[nodiscard]] Where where() const { return {*file_, json_->origin.line}; }

  [[nodiscard]] Setting setting(std::string name) const {
    return {std::move(name), text(), where()};
  }
  // Every value beneath it, under the keys that lead there with dots between them.
  [[nodiscard]] Settings flattened() const;

 private:
  const std::string* file_;
  const scenario::Json* json_;
};

struct Tree {
  std::string file;
  scenario::Json json;

  [[nodiscard]] Node top() const { return {file, json}; }
};

// Each text begins on that line of its file.
[[nodiscard]] std::optional<Tree> json_in(const std::string& file, std::string_view text,
                                          std::int32_t first_line);
// One for each document. None with an error.
[[nodiscard]] std::optional<std::vector<Tree>> yaml_in(std::string_view text, const Where& start,
                                                       Remarks& remarks);
// A block is an object under its type and each of its labels, and may be there twice. What is no
// literal is kept as a placeholder.
[[nodiscard]] std::optional<Tree> hcl_in(std::string_view text, const Where& start,
                                         Remarks& remarks);

}  // namespace highwater::importer
