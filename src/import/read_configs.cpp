// kafka-configs.sh --describe, in the layout from 2.5 and in the one line of the ZooKeeper form.
#include <algorithm>
#include <cctype>

#include "import/readers.hpp"
#include "protocol/words.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view sensitive_label = " sensitive=";

bool begins_with_key(std::string_view text) {
  const auto is_in_key = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == '-';
  };
  const auto length =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_key) - text.begin());
  return length > 0 && text.substr(length).starts_with('=');
}

Setting setting_of(std::string_view text, const Where& where) {
  const std::size_t equals = std::min(text.find('='), text.size());
  return {std::string{trimmed(text.substr(0, equals))},
          std::string{trimmed(text.substr(std::min(equals + 1, text.size())))}, where};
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
  if (!mentions(line.text, sensitive_label)) {
    *this = ConfigsReader{*desk_};  // it may be the heading of what follows
    return false;
  }
  if (!has_heading_) {
    desk_->remarks.error(desk_->at(line),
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

  has_heading_ = true;
  const std::size_t entity = text.find(" for ", subject) + 5;
  settings_ = settings_for(text.substr(entity, verb_at - entity), text.starts_with("All "), line);
  if (settings_ == nullptr) {
    desk_->remarks.ignored(desk_->at(line), "settings that are not a topic's or a broker's");
  } else {
    for (Setting& each : joined_settings(text.substr(verb_at + verb->size()), desk_->at(line))) {
      each.is_override = true;
      settings_->push_back(std::move(each));
    }
  }
  return true;
}

// All of a broker's settings are as good as its file. A second listing replaces the first.
Settings* ConfigsReader::settings_for(std::string_view entity, bool lists_all, const Line& line) {
  const std::vector<std::string_view> words = split(entity, " '");
  if (words.size() < 2) return nullptr;
  Survey& survey = desk_->survey;
  if (words[0] == "topic" || words[0] == "topics")
    return &(survey.topic_settings[std::string{words[1]}] = {});
  if (words[0] != "broker" && words[0] != "brokers") return nullptr;
  const std::optional<BrokerId> id = broker_id_in(words[1]);
  if (!id || !lists_all) return &(survey.broker_settings[id] = {});
  const Setting named{"broker.id", std::string{words[1]}, desk_->at(line)};
  return &survey.servers.emplace_back(PropertiesFile{named.where, {named}, true}).settings;
}

// Its synonyms begin with the source that counts.
void ConfigsReader::read_entry(const Line& line) {
  const std::size_t end = line.text.find(sensitive_label);
  Setting setting = setting_of(line.text.substr(0, end), desk_->at(line));
  const std::string_view rest = line.text.substr(end);
  setting.is_default = mentions(rest, "synonyms={DEFAULT_CONFIG:") || mentions(rest, "synonyms={}");
  setting.is_override =
      !mentions(rest, "synonyms={") || mentions(rest, "synonyms={DYNAMIC_TOPIC_CONFIG:");
  // The heading has the id, also of a broker that generated its own.
  if (setting.value != "null" && setting.key != "broker.id" && setting.key != "node.id")
    settings_->push_back(std::move(setting));
}

}  // namespace highwater::importer
