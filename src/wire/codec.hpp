// Kafka's encoding. A message declares its fields once, for both directions and every version:
//
//   void fields(auto& io) { io(group, generation).since(3, instance); }
#pragma once

#include <array>
#include <boost/endian/conversion.hpp>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>
#include "kafka/protocol/ids.hpp"

namespace highwater::wire {

// Ends the connection that it comes from. Its text is logged, and so quotes no payload.
struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Uuid = std::array<std::uint8_t, 16>;
using Text = std::string;
using MaybeText = std::optional<std::string>;

// Null is read as empty.
struct Blob {
  std::string bytes;
};

struct Dialect {
  std::int16_t version = 0;
  bool is_flexible = false;
};

// Takes bytes apart. Each throws BadRequest at their end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  std::string_view take(std::int64_t count) {
    if (count < 0 || count > std::ssize(rest_)) throw BadRequest{"a length runs past the end"};
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(count));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  template <class Integer>
  Integer fixed() {
    return boost::endian::endian_load<Integer, sizeof(Integer), boost::endian::order::big>(
        reinterpret_cast<const unsigned char*>(take(sizeof(Integer)).data()));
  }
  std::uint64_t varint();
  std::int64_t zigzag() {
    const std::uint64_t coded = varint();
    return static_cast<std::int64_t>(coded >> 1U ^ -(coded & 1U));
  }

 private:
  std::string_view rest_;
};

void put_fixed(std::string& out, std::integral auto number) {
  boost::endian::native_to_big_inplace(number);
  out.append(reinterpret_cast<const char*>(&number), sizeof(number));
}
// Over the bytes that are there.
void put_fixed_at(std::string& out, std::size_t place, std::integral auto number) {
  boost::endian::native_to_big_inplace(number);
  out.replace(place, sizeof(number), reinterpret_cast<const char*>(&number), sizeof(number));
}
void put_varint(std::string& out, std::uint64_t number);
void put_zigzag(std::string& out, std::int64_t number);

// What a declaration can say.
template <class Io>
class Fields {
 public:
  Io& operator()(auto&... values) { return between(0, any, values...); }
  Io& since(int first, auto&... values) { return between(first, any, values...); }
  Io& until(int last, auto&... values) { return between(0, last, values...); }
  Io& between(int first, int last, auto&... values) {
    Io& io = static_cast<Io&>(*this);
    if (first <= dialect_.version && dialect_.version <= last) (io.field(values), ...);
    return io;
  }
  [[nodiscard]] Dialect dialect() const { return dialect_; }

 private:
  friend Io;
  static constexpr int any = 1000;
  explicit Fields(Dialect dialect) : dialect_(dialect) {}

  Dialect dialect_;
};

class Decoder : public Fields<Decoder> {
 public:
  // An item can take a hundred times more memory than it did bytes.
  static constexpr std::int64_t most_items = 200'000;

  Decoder(std::string_view bytes, Dialect dialect) : Fields(dialect), in_(bytes) {}

  Decoder& tagged(int first, int tag, auto& optional) {
    if (dialect().version >= first)
      tags_[tag] = [&optional](Decoder& own) { own.field(optional.emplace()); };
    return *this;
  }
  // Skips those that are not declared.
  void read_tags();
  [[nodiscard]] std::string_view rest() const { return in_.rest(); }

  template <class T>
  void field(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = T{in_.fixed<std::underlying_type_t<T>>()};
    } else if constexpr (std::is_integral_v<T>) {
      value = in_.fixed<T>();
    } else {
      value.fields(*this);
      read_tags();
    }
  }
  template <class T>
  void field(std::vector<T>& items) {
    read_items(items, array_length());
  }
  template <class T>
  void field(std::optional<std::vector<T>>& items) {
    if (const std::int64_t count = array_length(); count >= 0) read_items(items.emplace(), count);
  }
  template <class T>
  void field(std::optional<T>& structure) {
    // Given no value, Clang takes a nested struct with defaults to have no constructor.
    if (in_.fixed<std::int8_t>() >= 0) field(structure.emplace(T{}));
  }
  void field(bool& truth) { truth = in_.fixed<std::int8_t>() != 0; }
  void field(Offset& offset) { field(offset.value); }
  void field(Uuid& id);
  void field(Text& text);
  void field(MaybeText& text);
  void field(Blob& blob);

 private:
  template <class Fixed>
  std::int64_t length();
  std::int64_t array_length();
  std::int64_t small_varint();
  void read_items(auto& items, std::int64_t count) {
    for (; count > 0; --count) field(items.emplace_back());
  }

  ByteReader in_;
  std::int64_t items_ = 0;
  std::map<std::int64_t, std::function<void(Decoder&)>> tags_;
};

class Encoder : public Fields<Encoder> {
 public:
  Encoder(std::string& out, Dialect dialect) : Fields(dialect), out_(&out) {}

  // These come last, in the order of their tags.
  Encoder& tagged(int first, int tag, auto& optional) {
    if (!optional || dialect().version < first) return *this;
    Encoder{tags_.emplace_back(tag, "").second, dialect()}.field(*optional);
    return *this;
  }
  void end_with_tags();

  template <class T>
  void field(T& value) {
    if constexpr (std::is_enum_v<T>) {
      put_fixed(*out_, raw(value));
    } else if constexpr (std::is_integral_v<T>) {
      put_fixed(*out_, value);
    } else {
      value.fields(*this);
      end_with_tags();
    }
  }
  template <class T>
  void field(std::vector<T>& items) {
    length<std::int32_t>(std::ssize(items));
    for (T& item : items) field(item);
  }
  template <class T>
  void field(std::optional<std::vector<T>>& items) {
    items ? field(*items) : length<std::int32_t>(-1);
  }
  template <class T>
  void field(std::optional<T>& structure) {
    put_fixed(*out_, static_cast<std::int8_t>(structure ? 1 : -1));
    if (structure) field(*structure);
  }
  void field(bool& truth) { put_fixed(*out_, static_cast<std::int8_t>(truth)); }
  void field(Offset& offset) { field(offset.value); }
  void field(Uuid& id) { out_->append(id.begin(), id.end()); }
  void field(Text& text);
  void field(MaybeText& text) { text ? field(*text) : length<std::int16_t>(-1); }
  void field(Blob& blob);

 private:
  template <class Fixed>
  void length(std::int64_t count) {
    dialect().is_flexible ? put_varint(*out_, static_cast<std::uint64_t>(count + 1))
                          : put_fixed(*out_, static_cast<Fixed>(count));
  }

  std::string* out_;
  std::vector<std::pair<int, std::string>> tags_;
};

}  // namespace highwater::wire
