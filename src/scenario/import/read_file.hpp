#pragma once

#include <string_view>

#include "scenario/import/deployment/documents.hpp"
#include "scenario/import/file_reading.hpp"

namespace highwater::importer {

// Adds what one file says. Its kind is told from its content, and it may hold several kinds.
// Returns false, with an error, if nothing in it has a reader.
bool read_file(const FileReading& reading, Documents& documents, std::string_view bytes);

}  // namespace highwater::importer
