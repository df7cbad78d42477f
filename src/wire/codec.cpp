#include "wire/codec.hpp"
#include <utility>

namespace highwater::wire {
namespace {

constexpr std::int64_t longest_text = std::numeric_limits<std::int16_t>::max();

}  // namespace

std::uint64_t ByteReader::varint() {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = fixed<std::uint8_t>();
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  throw BadRequest{"a varint does not end"};
}

void put_varint(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) out += static_cast<char>(number | 0x80U);
  out += static_cast<char>(number);
}

void put_zigzag(std::string& out, std::int64_t number) {
  put_varint(out,
             static_cast<std::uint64_t>(number) << 1U ^ static_cast<std::uint64_t>(number >> 63U));
}

std::int64_t Decoder::small_varint() {
  const std::uint64_t number = in_.varint();
  if (!std::in_range<std::uint32_t>(number)) throw BadRequest{"a varint has more than 32 bits"};
  return static_cast<std::int64_t>(number);
}

template <class Fixed>
std::int64_t Decoder::length() {
  return dialect().is_flexible ? small_varint() - 1 : in_.fixed<Fixed>();
}

std::int64_t Decoder::array_length() {
  const std::int64_t count = length<std::int32_t>();
  if (count > most_items - items_) throw BadRequest{"a request has more than 200,000 items"};
  items_ += std::max<std::int64_t>(count, 0);
  return count;
}

void Decoder::read_tags() {
  const auto declared = std::exchange(tags_, {});
  for (std::int64_t left = dialect().is_flexible ? small_varint() : 0; left > 0; --left) {
    const auto tag = declared.find(small_varint());
    Decoder own{in_.take(small_varint()), dialect()};
    if (tag != declared.end()) tag->second(own);
  }
}

void Decoder::field(Uuid& id) {
  std::ranges::copy(in_.take(std::ssize(id)), id.begin());
}

void Decoder::field(Text& text) {
  MaybeText maybe;
  field(maybe);
  text = std::move(maybe).value_or("");
}

void Decoder::field(MaybeText& text) {
  const std::int64_t size = length<std::int16_t>();
  if (size > longest_text) throw BadRequest{"a string is longer than 32,767 bytes"};
  if (size >= 0) text = in_.take(size);
}

void Decoder::field(Blob& blob) {
  blob.bytes = in_.take(std::max<std::int64_t>(length<std::int32_t>(), 0));
}

void Encoder::end_with_tags() {
  if (!dialect().is_flexible) return;
  put_varint(*out_, tags_.size());
  for (const auto& [tag, bytes] : std::exchange(tags_, {})) {
    put_varint(*out_, static_cast<std::uint64_t>(tag));
    put_varint(*out_, bytes.size());
    *out_ += bytes;
  }
}

// An error's message can quote a text that was as long as any may be.
void Encoder::field(Text& text) {
  const std::string_view fitting = std::string_view{text}.substr(0, longest_text);
  length<std::int16_t>(std::ssize(fitting));
  *out_ += fitting;
}

void Encoder::field(Blob& blob) {
  length<std::int32_t>(std::ssize(blob.bytes));
  *out_ += blob.bytes;
}

}  // namespace highwater::wire
