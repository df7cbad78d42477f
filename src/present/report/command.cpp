#include "present/report/command.hpp"

#include "present/report/phrases.hpp"

namespace highwater::report {

std::string run_command_text(const std::string& source, const scenario::Overrides& overrides) {
  const bool looks_like_flag = source.size() > 1 && source.starts_with('-');
  std::string command = "highwater run " + shell_word(looks_like_flag ? "./" + source : source);
  const auto add = [&](const std::string& flag, const std::string& value) {
    command += " " + flag + " " + shell_word(value);
  };
  if (overrides.seed) add("--seed", *overrides.seed);
  if (overrides.kafka) add("--kafka", *overrides.kafka);
  if (overrides.mode) add("--mode", *overrides.mode);
  for (const std::string& fix : overrides.without) add("--without", fix);
  for (const std::string& fix : overrides.with) add("--with", fix);
  for (const std::string& setting : overrides.set) add("--set", setting);
  return command;
}

}  // namespace highwater::report
