// Between a library's own spelling of a setting and the common one. None of this is for Java.
#pragma once

#include "kafka/config/library_keys.hpp"

namespace highwater {

// The modelled key of that name in any letter case. A common name will do too, so that one flag
// can set a key on every client.
[[nodiscard]] const LibraryKey* library_key(Library library, Scope scope, std::string_view name);
// The one that has that common name and that the library lets its user set.
[[nodiscard]] const LibraryKey* settable_key(Library library, Scope scope, std::string_view common);
// Whether that is the library's own name of a key in that scope, modelled or not.
[[nodiscard]] bool is_own_key(Library library, Scope scope, std::string_view name);

// The problem never quotes the value.
[[nodiscard]] Parsed<ConfigEntry> common_entry(const LibraryKey& key, Scope scope,
                                               const ConfigEntry& given);
// It reads back as the same. One that the library lacks stays as it is.
[[nodiscard]] ConfigEntry own_entry(Library library, Scope scope, const ConfigEntry& common);

}  // namespace highwater
