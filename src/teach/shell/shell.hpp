#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include "teach/shell/desk.hpp"
#include "teach/shell/session.hpp"
#include "teach/shell/words.hpp"

namespace highwater::shell {

// What a shell needs from the program around it. Each may throw.
struct Host {
  cluster::Listener* listener = nullptr;  // gets only ticks
  std::function<void(const std::string& path, std::string_view text)> save;
  std::function<void(const std::string& path, const cluster::Result& result)> report;
  std::function<std::string(const std::string& path)> read;  // may be empty
};

// Does one command at a time to a session, and says what came of it. It has no terminal.
class Shell {
 public:
  Shell(scenario::Scenario scenario, Host host);

  // If it throws, as with a Refusal, the session is as it was.
  std::string execute(std::string_view line);

  // Goes on where another shell left off.
  void resume(Instant now, Desk desk);
  [[nodiscard]] const Desk& desk() const { return desk_; }

  // For a person at a terminal.
  [[nodiscard]] std::string greeting() const;
  [[nodiscard]] const Session& session() const { return session_; }
  [[nodiscard]] bool has_ended() const { return ended_; }
  // Whether an `expect` command has failed.
  [[nodiscard]] bool was_disappointed() const { return disappointed_; }
  // The words that a line can begin with.
  [[nodiscard]] static std::vector<std::string_view> vocabulary();

 private:
  struct Command {
    std::string_view name;
    std::string_view arguments;
    std::string_view meaning;
    std::string (Shell::*perform)(Words);
  };

  static std::span<const Command> commands();
  std::string take(std::string_view line);
  std::string dispatch(Words words);
  std::string run_tool(Words words, std::size_t name);
  [[nodiscard]] std::string file_text(const std::string& path) const;
  std::string play(scenario::Json step);
  std::string run_to(Instant until);
  [[nodiscard]] std::string mark_text() const;

  std::string wait(Words words);
  std::string until(Words words);
  std::string next(Words words);
  std::string back(Words words);
  std::string undo(Words words);
  std::string status(Words words);
  std::string logs(Words words);
  std::string steps(Words words);
  std::string describe(Words words);
  std::string expect(Words words);
  std::string producer(Words words);
  std::string consumer(Words words);
  std::string set(Words words);
  std::string verdict(Words words);
  std::string save(Words words);
  std::string report(Words words);
  std::string help(Words words);
  std::string quit(Words words);

  Host host_;
  std::optional<scenario::Scenario> challenge_;
  Session session_;
  Desk desk_;
  std::vector<Session::Bookmark> undone_to_;
  bool ended_ = false;
  bool disappointed_ = false;
};

}  // namespace highwater::shell
