#pragma once

#include <deque>
#include "scenario/json/json.hpp"
#include "teach/shell/words.hpp"
#include "wire/served_cluster.hpp"

namespace highwater::serve {

// The shell's commands, for a cluster whose time does not stand still. Each is done in its turn.
class Console {
 public:
  using Print = std::function<void(const std::string&)>;

  Console(wire::ServedCluster& cluster, Print print)
      : cluster_(&cluster), print_(std::move(print)) {}

  void add_line(std::string line) { lines_.push_back(std::move(line)); }
  // Does the commands that are due, and tells what has happened.
  void catch_up();
  // When it has to be called again, at the latest.
  [[nodiscard]] Instant next_time() const;
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  // Some command could not be done.
  [[nodiscard]] bool has_refused() const { return has_refused_; }

 private:
  void perform(shell::Words words);
  void play(scenario::Json step);
  [[nodiscard]] bool has_news() const {
    return cluster_->cluster().event_log.happenings().size() > told_;
  }
  void tell_news();

  wire::ServedCluster* cluster_;
  Print print_;
  std::deque<std::string> lines_;
  Instant waits_until_;
  Instant told_until_;
  std::size_t told_ = 0;  // of the happenings
  bool has_ended_ = false;
  bool has_refused_ = false;
};

}  // namespace highwater::serve
