// The libraries that clients are built on. All are played by the Java client's logic, with their
// own keys, defaults and habits.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "kafka/config/release.hpp"

namespace highwater {

enum class Library : std::uint8_t {
  java,
  librdkafka,
  sarama,
  franz_go,
  kafka_go,
  kafkajs,
  kafka_python,
};

inline constexpr auto library_names = std::to_array<Named<Library>>({
    {"java", Library::java},
    {"librdkafka", Library::librdkafka},
    {"sarama", Library::sarama},
    {"franz-go", Library::franz_go},
    {"kafka-go", Library::kafka_go},
    {"kafkajs", Library::kafkajs},
    {"kafka-python", Library::kafka_python},
});

[[nodiscard]] inline std::string_view name_of(Library library) {
  return name_in(library_names, library);
}

// What one client is built on.
struct ClientBuild {
  Library library = Library::java;
  // None: the latest, or for Java the cluster's release.
  std::optional<std::string> version;

  [[nodiscard]] bool is_java() const { return library == Library::java; }
  [[nodiscard]] bool has_valid_version() const;
  [[nodiscard]] bool reaches(const Version& since) const;
  // The release by which its keys are read.
  [[nodiscard]] Release release_on(const Release& cluster) const;
  bool operator==(const ClientBuild&) const = default;
};

// The cluster's rules, as far as that client follows them.
[[nodiscard]] Rules rules_for(const ClientBuild& build, Rules cluster);

}  // namespace highwater
