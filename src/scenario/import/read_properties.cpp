// Properties files, by the rules of Java's Properties.load.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "base/words.hpp"
#include "kafka/config/catalogue.hpp"
#include "scenario/import/readers.hpp"

namespace highwater::importer {
namespace {

// One code unit of UTF-16.
std::string letter_for(std::string_view hex) {
  std::uint16_t code = 0;
  std::from_chars(hex.data(), hex.data() + hex.size(), code, 16);
  const std::string unit{static_cast<char>(code >> 8U), static_cast<char>(code & 0xffU)};
  return decode("UTF-16BE", unit).value_or("\ufffd");
}

std::string unescaped(std::string_view text) {
  constexpr std::string_view escapes = "tnrf";
  constexpr std::string_view meanings = "\t\n\r\f";
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = text[at] == '\\' && at + 1 < text.size();
    const char letter = text[is_escape ? ++at : at];
    if (is_escape && letter == 'u') {
      plain += letter_for(text.substr(at + 1, 4));
      at += 4;
    } else {
      plain += is_escape && contains(escapes, letter) ? meanings[escapes.find(letter)] : letter;
    }
  }
  return plain;
}

Setting property_in(std::string_view text, Where where) {
  std::size_t end = 0;
  while (end < text.size() && !contains(std::string_view{"=: \t\f"}, text[end]))
    end += text[end] == '\\' ? 2 : 1;
  std::string_view value = trimmed(text.substr(std::min(end, text.size())));
  if (value.starts_with('=') || value.starts_with(':')) value.remove_prefix(1);
  return {unescaped(text.substr(0, end)), std::string{trimmed(unescaped(value))}, std::move(where)};
}

// How many of the keys each kind of file could hold.
struct Likeness {
  std::int64_t server = 0;
  std::int64_t client = 0;
  bool has_producers_own = false;
  bool has_consumers_own = false;
};

Likeness likeness_of(const Settings& settings) {
  Likeness likeness;
  for (const Setting& setting : settings) {
    const ScopeSet scopes = scopes_of(setting.key);
    const bool of_producer = (scopes & only(Scope::producer)) != 0;
    const bool of_consumer = (scopes & only(Scope::consumer)) != 0;
    likeness.server += (scopes & only(Scope::server)) != 0 ? 1 : 0;
    likeness.client += of_producer || of_consumer ? 1 : 0;
    likeness.has_producers_own = likeness.has_producers_own || (of_producer && !of_consumer);
    likeness.has_consumers_own = likeness.has_consumers_own || (of_consumer && !of_producer);
  }
  return likeness;
}

// Kafka would take the last of each key, which would silently make one server of several.
void refuse_joined_files(const FileReading& reading, const Settings& settings) {
  for (const Setting& setting : settings) {
    if (setting.key != "node.id" && setting.key != "broker.id") continue;
    const Setting& last = *setting_in(settings, setting.key);
    if (last.value == setting.value) continue;
    reading.remarks.error(
        last.where,
        fmt::format("{} differs from line {}; give each server's properties as a file of its own",
                    last.key, setting.where.line));
    return;
  }
}

// One file may serve a producer and a consumer. Each gets it without the other's own keys.
PropertiesFile without_keys_of(Scope other, Scope own, PropertiesFile file) {
  std::erase_if(file.settings, [&](const Setting& setting) {
    return (scopes_of(setting.key) & (only(other) | only(own))) == only(other);
  });
  return file;
}

}  // namespace

Settings properties_in(const std::string& file, std::span<const Line> lines) {
  Settings settings;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const Where where{file, lines[at].number};
    std::string text;
    for (;; ++at) {
      const std::string_view line = lines[at].text;
      text += line.substr(std::min(line.find_first_not_of(" \t\f"), line.size()));
      if (!is_continued(line)) break;
      text.pop_back();
      if (at + 1 == lines.size()) break;
    }
    settings.push_back(property_in(text, where));
  }
  return settings;
}

Settings properties_in(std::string_view text, const Where& where) {
  std::vector<Line> lines = lines_in(text, where.line + 1);
  std::erase_if(
      lines, [](const Line& line) { return trimmed(line.text).empty() || is_comment(line.text); });
  return properties_in(where.file, lines);
}

bool read_properties(const FileReading& reading, const PropertiesFile& file,
                     std::string_view hint) {
  const Likeness likeness = likeness_of(file.settings);
  if (likeness.server + likeness.client == 0) return false;
  ClusterFacts& facts = reading.facts;
  if (likeness.server > likeness.client) {
    refuse_joined_files(reading, file.settings);
    facts.servers.push_back(file);
    return true;
  }
  const bool is_consumer = likeness.has_consumers_own ||
                           (!likeness.has_producers_own && mentions(lower_case(hint), "consumer"));
  if (is_consumer)
    facts.consumers.push_back({without_keys_of(Scope::producer, Scope::consumer, file)});
  if (!is_consumer || likeness.has_producers_own)
    facts.producers.push_back({without_keys_of(Scope::consumer, Scope::producer, file)});
  return true;
}

}  // namespace highwater::importer
