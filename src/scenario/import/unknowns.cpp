#include "scenario/import/unknowns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/words.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/ids.hpp"
#include "scenario/import/passages.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

// "${RF:-3}", "$RF", "$(RF)" or "{{ rf }}" at the start of a text.
struct Reference {
  std::size_t length = 0;
  std::string_view name;
  std::optional<std::string_view> fallback;
};

std::size_t name_length(std::string_view text, std::string_view also) {
  const auto is_in_name = [also](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || contains(also, letter);
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin());
}

std::optional<Reference> named_reference(std::string_view inside, std::size_t length,
                                         Defaults defaults) {
  const std::string_view name =
      inside.substr(0, name_length(inside, defaults == Defaults::shell ? "_" : "_.-"));
  const std::string_view rest = inside.substr(name.size());
  if (name.empty()) return std::nullopt;
  if (rest.empty() || rest == "[@]" || rest == "[*]") return Reference{length, name};
  if (defaults == Defaults::none) return std::nullopt;
  for (const std::string_view opening :
       split(defaults == Defaults::shell ? ":- := - =" : ":", " ")) {
    if (rest.starts_with(opening) && !mentions(rest, "$"))
      return Reference{length, name, rest.substr(opening.size())};
  }
  return std::nullopt;
}

std::optional<Reference> reference_at(std::string_view text, Defaults defaults) {
  constexpr std::size_t longest = 300;
  text = text.substr(0, longest);
  for (const auto& [opening, closing] :
       std::to_array<Named<std::string_view>>({{"${", "}"}, {"$(", ")"}, {"{{", "}}"}})) {
    const std::size_t end = text.starts_with(opening) ? text.find(closing) : std::string_view::npos;
    if (end != std::string_view::npos)
      return named_reference(trimmed(text.substr(2, end - 2)), end + closing.size(), defaults);
  }
  const std::size_t length = text.starts_with('$') ? name_length(text.substr(1), "_") : 0;
  return length > 0 ? std::optional{Reference{length + 1, text.substr(1, length)}} : std::nullopt;
}

}  // namespace

bool has_placeholder(std::string_view value) {
  for (std::size_t at = value.find('$'); at != std::string_view::npos;
       at = value.find('$', at + 1)) {
    if (at == 0 || reference_at(value.substr(at), Defaults::none)) return true;
  }
  return mentions(value, "${") || mentions(value, "$(") || mentions(value, "{{") ||
         mentions(value, "<%") || value.starts_with('`') ||
         (value.starts_with('<') && value.ends_with('>'));
}

bool is_deciding(std::string_view key) {
  constexpr auto deciding = std::to_array<std::string_view>(
      {keys::acks, keys::min_insync_replicas, keys::unclean_leader_election_enable,
       keys::default_replication_factor, keys::offsets_topic_replication_factor});
  return contains(deciding, key);
}

std::string demand_for(const Setting& unknown) {
  const std::optional<Reference> reference = reference_at(unknown.value, Defaults::none);
  const bool is_one_variable = reference && reference->length == unknown.value.size();
  return fmt::format("{} is a placeholder, and decides the verdict: give it with --set {}=VALUE",
                     unknown.key, is_one_variable ? reference->name : unknown.key);
}

void note_default(const Setting& setting, Remarks& remarks) {
  if (setting.default_of.empty()) return;
  remarks.assumed(fmt::format("{} has the default of {}; --set {}=VALUE gives another", setting.key,
                              setting.default_of, setting.default_of));
}

Unknowns::Unknowns(std::span<const std::string> entries) {
  for (const std::string& text : entries) entries_.push_back({text});
}

std::optional<std::string> Unknowns::supplied(std::string_view name) {
  std::optional<std::string> value;
  for (auto& [text, is_used] : entries_) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || trimmed(text.substr(0, equals)) != name) continue;
    is_used = true;
    value = trimmed(std::string_view{text}.substr(equals + 1));
  }
  return value;
}

Setting Unknowns::expanded(Setting setting, const Variables& variables, Defaults defaults) {
  const auto value_of = [&](const Reference& reference) -> std::optional<Variable> {
    if (std::optional<std::string> given = supplied(reference.name)) return Variable{*given};
    if (const auto own = variables.find(reference.name); own != variables.end()) return own->second;
    if (!reference.fallback) return std::nullopt;
    return Variable{std::string{*reference.fallback}, true};
  };
  const std::string text = std::exchange(setting.value, {});
  for (std::string_view rest = text; !rest.empty();) {
    const std::optional<Reference> reference = reference_at(rest, defaults);
    const bool has_room = std::ssize(setting.value) < scenario::limits::text_bytes.most;
    const std::optional<Variable> variable =
        reference && has_room ? value_of(*reference) : std::nullopt;
    if (variable && variable->is_default) setting.default_of = reference->name;
    setting.value += variable ? std::string_view{variable->value} : rest.substr(0, 1);
    rest.remove_prefix(variable ? reference->length : 1);
  }
  return setting;
}

void Unknowns::fill_in(Setting& setting) {
  if (has_placeholder(setting.value)) setting = expanded(std::move(setting), {}, Defaults::none);
  if (has_placeholder(setting.value)) setting.value = supplied(setting.key).value_or(setting.value);
}

std::vector<std::string> Unknowns::unused() const {
  std::vector<std::string> texts;
  for (const auto& [text, is_used] : entries_) {
    if (!is_used) texts.push_back(text);
  }
  return texts;
}

}  // namespace highwater::importer
