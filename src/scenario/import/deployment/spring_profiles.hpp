#pragma once

#include <span>
#include <vector>

#include "scenario/import/file_reading.hpp"

namespace highwater::importer {

// The properties of each application that those documents describe, with its active profiles laid
// over them and its placeholders filled in.
[[nodiscard]] std::vector<PropertiesFile> spring_applications(
    const FileReading& reading, std::span<const PropertiesFile> parts);

}  // namespace highwater::importer
