#pragma once

#include "tools/input_fuzzer/rig/rig.hpp"

namespace highwater::rig {

// Plays the moves of a script. Each is a byte for its kind, a byte for its argument, and a payload.
class Player {
 public:
  // Parts the moves. A length would not survive an insertion.
  static constexpr std::string_view separator = "\xfe\xed\xfa\xce";

  enum class Stage : std::uint8_t { plain, with_sasl, with_zookeeper, crowded, count };
  // But for `wait` and `fault`, the argument picks a connection, and so a broker.
  enum class Move : std::uint8_t {
    ask,    // a frame, with its batches' lengths and checksums mended; then awaits a response
    send,   // a frame as it is
    bytes,  // without a size
    close,
    wait,  // the argument's square, in milliseconds
    fault,
    count
  };

  explicit Player(Stage stage);

  // Returns the response, if it has awaited one.
  std::optional<std::string> play(Move move, std::uint8_t argument, std::string_view payload);

  Rig rig;

 private:
  Client& connection(std::uint8_t number);
  // What is left of `time`, so that no script takes long.
  [[nodiscard]] Duration allowed(Duration time) const;
  void play_fault(std::uint8_t number);

  std::array<std::optional<Client>, 6> connections_;
};

}  // namespace highwater::rig
