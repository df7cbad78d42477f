// A file has a client's config in its library's words, and a scenario in the common ones.
#include <fmt/format.h>

#include "kafka/config/library_spelling.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/json/stages.hpp"

namespace highwater::scenario {
namespace {

std::string unknown_library_key(Library library, Scope scope, std::string_view name) {
  std::vector<std::string_view> names;
  for (const LibraryKey& key : keys_of(library)) {
    if ((key.scopes & only(scope)) == 0) continue;
    for (const std::string_view own : split(key.names, " ")) names.push_back(own);
  }
  return fmt::format("a {} of {} has no key {}{}", highwater::name_of(scope),
                     highwater::name_of(library), in_quotes(name), suggestion(name, names));
}

// Of two names for one setting the later counts, so a flag beats the file.
Config in_common_words(const Client& client, Scope scope, const Place& place) {
  Config config;
  for (const ConfigEntry& given : client.config) {
    const LibraryKey* key = library_key(client.library, scope, given.key);
    if (key == nullptr && is_own_key(client.library, scope, given.key)) {
      (place / given.key).warn(given.key + " is not modelled, so it is ignored");
    } else if (key == nullptr) {
      (place / given.key).error(unknown_library_key(client.library, scope, given.key));
    } else if (Parsed<ConfigEntry> entry = common_entry(*key, scope, given); entry.value) {
      put_entries(config, {*entry.value});
    } else {
      (place / given.key).error(std::move(entry.problem));
    }
  }
  return config;
}

void for_each_library_client(Document& document, const auto& visit) {
  const auto visit_all = [&](auto& clients, Scope scope) {
    for (std::size_t index = 0; index < clients.size(); ++index) {
      if (clients[index].library != Library::java) visit(clients[index], scope, index);
    }
  };
  visit_all(document.producers, Scope::producer);
  visit_all(document.consumers, Scope::consumer);
}

}  // namespace

void take_common_words(Document& document, Problems& problems) {
  for_each_library_client(document, [&](Client& client, Scope scope, std::size_t index) {
    const Place list = Place(problems) / fmt::format("{}s", highwater::name_of(scope));
    client.config = in_common_words(client, scope, list / index / "config");
  });
}

Document in_own_words(Document document) {
  for_each_library_client(document, [](Client& client, Scope scope, std::size_t /*index*/) {
    for (ConfigEntry& entry : client.config) entry = own_entry(client.library, scope, entry);
  });
  return document;
}

}  // namespace highwater::scenario
