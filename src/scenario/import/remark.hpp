// What an import has to tell its user.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace highwater::importer {

struct Where {
  std::string file;       // empty: no one file
  std::int32_t line = 0;  // zero: no one line
};

// It never quotes a line, or the value of a setting that is refused: either may hold a secret.
struct Remark {
  enum class Kind : std::uint8_t { ignored, assumed, warning, error };

  Kind kind = Kind::error;
  Where where;
  std::string text;
  bool is_rule_of_thumb = false;  // it is about the cluster's safety, and not about its files
};

// "topics.txt:12: error: ..."
[[nodiscard]] std::string to_text(const Remark& remark);

class Remarks;
using RemarksByCluster = std::vector<std::pair<std::string, Remarks>>;

class Remarks {
 public:
  void ignored(const Where& where, std::string text) {
    add(Remark::Kind::ignored, where, std::move(text));
  }
  void assumed(std::string text) { add(Remark::Kind::assumed, {}, std::move(text)); }
  void warn(const Where& where, std::string text) {
    add(Remark::Kind::warning, where, std::move(text));
  }
  void warn_of_risk(std::string text) {
    all_.push_back({Remark::Kind::warning, {}, std::move(text), true});
  }
  void error(const Where& where, std::string text) {
    add(Remark::Kind::error, where, std::move(text));
  }

  void add_all(Remarks more);
  // One that names no file begins with its clusters, unless it is true of them all.
  void add_all(RemarksByCluster more);

  [[nodiscard]] bool has_errors() const;
  // The gravest last, where a terminal leaves them in view.
  [[nodiscard]] std::vector<Remark> take();

 private:
  void add(Remark::Kind kind, const Where& where, std::string text) {
    all_.push_back({kind, where, std::move(text)});
  }

  std::vector<Remark> all_;
};

// "a, b, c and 7 more"
[[nodiscard]] std::string some_of(std::span<const std::string> names, std::size_t most = 4);

}  // namespace highwater::importer
