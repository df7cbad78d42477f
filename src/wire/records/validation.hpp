// What Kafka asks of a client's batch: ProduceRequest.validateRecords, and LogValidator.
#pragma once

#include "wire/errors.hpp"
#include "wire/records/record_batch.hpp"

namespace highwater::wire {

struct BatchRules {
  bool allows_zstd = true;
  bool has_transactional_id = false;
  bool needs_keys = false;
  bool stamps_append_time = false;
  std::int64_t now_ms = 0;
  std::int64_t most_before_ms = 0;
  std::int64_t most_after_ms = 0;
};

struct Rejection {
  Error error{};
  std::string message;
  std::vector<std::pair<std::int32_t, std::string>> records;  // those at fault, by their place
};

// Throws BadRequest if there is no whole header.
[[nodiscard]] std::optional<Rejection> check_header(std::string_view batch,
                                                    const BatchRules& rules);
[[nodiscard]] std::optional<Rejection> check_records(const OpenBatch& batch,
                                                     const BatchRules& rules);
// As a leader stores it. Clients are not trusted with its largest timestamp, and some leave it out.
[[nodiscard]] BatchHeader stamped_header(const OpenBatch& batch, const BatchRules& rules);

}  // namespace highwater::wire
