// kafka-configs.sh --describe, in the layout from 2.5 and in the one line of the ZooKeeper form.
#include <algorithm>
#include <cctype>

#include "base/words.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/import/readers.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view sensitive_label = "sensitive=";
constexpr std::string_view synonyms_label = "synonyms={";
constexpr std::string_view of_topic = "DYNAMIC_TOPIC_CONFIG";
constexpr std::string_view of_broker = "DYNAMIC_BROKER_CONFIG";
constexpr std::string_view of_cluster = "DYNAMIC_DEFAULT_BROKER_CONFIG";
constexpr std::string_view of_file = "STATIC_BROKER_CONFIG";
constexpr std::string_view of_nobody = "DEFAULT_CONFIG";

bool begins_with_key(std::string_view text) {
  const auto is_in_key = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == '-';
  };
  const auto length =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_key) - text.begin());
  return length > 0 && text.substr(length).starts_with('=');
}

// Where an entry's value ends.
std::size_t sensitive_label_in(std::string_view line) {
  const std::size_t at = line.rfind(sensitive_label);
  return at != std::string_view::npos && at > 0 && trimmed(line.substr(at - 1, 1)).empty()
             ? at
             : std::string_view::npos;
}

// From the source that counts downwards. A value may hold commas.
std::vector<Synonym> synonyms_in(std::string_view list, const Where& where) {
  constexpr std::string_view ending = "_CONFIG:";
  std::vector<Synonym> synonyms;
  while (mentions(list, ending)) {
    const std::size_t colon = list.find(ending) + ending.size() - 1;
    const std::size_t next = list.find(ending, colon);
    const std::size_t comma = next == std::string_view::npos ? next : list.rfind(',', next);
    const std::size_t end = comma < colon ? list.size() : std::min(comma, list.size());
    synonyms.push_back({trimmed(list.substr(0, colon)),
                        setting_of(list.substr(colon + 1, end - colon - 1), where)});
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return synonyms;
}

bool has_source(std::span<const Synonym> synonyms, std::string_view source) {
  return std::ranges::count(synonyms, source, &Synonym::source) > 0;
}

// What a broker's file says beneath a dynamic value.
std::optional<Setting> static_setting(std::span<const Synonym> synonyms, std::string_view key) {
  for (const auto& [source, setting] : synonyms) {
    if (source == of_file && setting.key == key) return setting;
  }
  return std::nullopt;
}

// Enabling them sets a cluster-wide min ISR, which cannot be removed, and removes each broker's
// (ConfigurationControlManager.maybeGenerateElrSafetyRecords).
void note_min_isr_sources(ClusterFacts& facts, std::span<const Synonym> synonyms) {
  if (synonyms.empty()) return;
  if (!has_source(synonyms, of_cluster))
    facts.sign_against_elr = "they would bring a cluster-wide dynamic min.insync.replicas";
  if (has_source(synonyms, of_broker))
    facts.sign_against_elr = "they would forbid a broker's own dynamic min.insync.replicas";
}

// A second listing replaces the first. What the synonyms in another file showed need not be older.
Settings& listed_afresh(Settings& settings, const std::string& file) {
  std::erase_if(settings,
                [&](const Setting& each) { return !each.is_synonym || each.where.file == file; });
  return settings;
}

}  // namespace

Settings joined_settings(std::string_view text, const Where& where) {
  Settings settings;
  for (text = trimmed(text); !text.empty();) {
    std::size_t comma = text.find(',');
    while (comma != std::string_view::npos && !begins_with_key(trimmed(text.substr(comma + 1))))
      comma = text.find(',', comma + 1);
    settings.push_back(setting_of(text.substr(0, comma), where));
    text = comma == std::string_view::npos ? "" : text.substr(comma + 1);
  }
  return settings;
}

bool ConfigsReader::read(const Line& line) {
  if (read_heading(line)) return true;
  // A filter may have left only the key and its value.
  const bool is_bare_entry =
      has_heading_ && line.text.find_first_not_of(" \t") > 0 && begins_with_key(trimmed(line.text));
  if (!is_bare_entry && sensitive_label_in(line.text) == std::string_view::npos) {
    *this = ConfigsReader{*reading_};  // it may be the heading of what follows
    return false;
  }
  if (!has_heading_) {
    reading_->remarks.error(reading_->at(line),
                            "no heading above says which topic or broker has this setting");
    has_heading_ = true;
  }
  if (settings_ != nullptr) read_entry(line);
  return true;
}

bool ConfigsReader::read_heading(const Line& line) {
  const std::string_view text = trimmed(line.text);
  const std::vector<std::string_view> words = split(text, " \t");
  const auto verb = std::ranges::find_if(
      words, [](std::string_view word) { return word == "are" || word == "are:"; });
  const std::size_t subject = std::min(text.find("onfigs for "), text.find("onfig for "));
  if (verb == words.end() || subject == std::string_view::npos ||
      mentions(text.substr(0, subject), "="))
    return false;
  const auto verb_at = static_cast<std::size_t>(verb->data() - text.data());
  if (verb_at < subject) return false;

  *this = ConfigsReader{*reading_};
  has_heading_ = true;
  const std::size_t entity = text.find(" for ", subject) + 5;
  begin_entity(text.substr(entity, verb_at - entity), text.starts_with("All "), line);
  if (settings_ == nullptr) {
    reading_->remarks.ignored(reading_->at(line), "settings that are not a topic's or a broker's");
  } else {
    for (Setting& each : joined_settings(text.substr(verb_at + verb->size()), reading_->at(line))) {
      each.is_override = true;
      settings_->push_back(std::move(each));
    }
  }
  return true;
}

// All of a broker's settings are as good as its file and its dynamic ones together.
void ConfigsReader::begin_entity(std::string_view entity, bool lists_all, const Line& line) {
  const std::vector<std::string_view> words = split(entity, " \t'");
  if (words.size() < 2) return;
  ClusterFacts& facts = reading_->facts;
  if (words[0] == "topic" || words[0] == "topics")
    settings_ = &(facts.topic_settings[std::string{words[1]}] = {});
  if (words[0] != "broker" && words[0] != "brokers") return;
  broker_ = broker_id_in(words[1]);
  settings_ = &listed_afresh(facts.broker_settings[broker_], reading_->file);
  is_file_ = broker_ && lists_all;
  if (!is_file_) return;
  const Setting named{"broker.id", std::string{words[1]}, reading_->at(line)};
  settings_ = &facts.servers.emplace_back(PropertiesFile{named.where, {named}, true}).settings;
}

void ConfigsReader::read_entry(const Line& line) {
  const std::size_t end = std::min(sensitive_label_in(line.text), line.text.size());
  Setting setting = setting_of(line.text.substr(0, end), reading_->at(line));
  const std::size_t label = line.text.find(synonyms_label, end);
  const bool has_sources = label != std::string_view::npos;
  const std::string_view list = has_sources ? line.text.substr(label + synonyms_label.size()) : "}";
  if (!mentions(list, "}")) {
    reading_->remarks.error(setting.where,
                            "the synonyms do not end; was this line cut off or wrapped?");
    return;
  }
  const std::vector<Synonym> synonyms = synonyms_in(list.substr(0, list.rfind('}')), setting.where);
  note_dynamic_sources(synonyms);
  if (setting.key == keys::min_insync_replicas) note_min_isr_sources(reading_->facts, synonyms);

  const std::string_view source = synonyms.empty() ? of_nobody : synonyms.front().source;
  const bool is_dynamic = source == of_broker || source == of_cluster;
  setting.is_default = has_sources && source == of_nobody;
  setting.is_override = !has_sources || source == of_topic;
  const std::optional<Setting> kept =
      is_file_ && is_dynamic ? static_setting(synonyms, setting.key) : std::move(setting);
  // The heading has the id, also of a broker that generated its own.
  if (kept && kept->value != "null" && kept->key != "broker.id" && kept->key != "node.id")
    settings_->push_back(*kept);
}

// A cluster-wide default holds for every server, also where this entity overrides it.
void ConfigsReader::note_dynamic_sources(std::span<const Synonym> synonyms) {
  for (const auto& [source, setting] : synonyms) {
    if (setting.value == "null" || (source != of_cluster && (source != of_broker || !broker_)))
      continue;
    Settings& owners =
        reading_->facts.broker_settings[source == of_broker ? broker_ : std::nullopt];
    if (&owners != settings_) owners.emplace_back(setting).is_synonym = true;
  }
}

}  // namespace highwater::importer
