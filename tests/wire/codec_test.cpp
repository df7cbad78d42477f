#include "tests/wire/support.hpp"

namespace highwater::wire {
namespace {

using namespace std::string_literals;

std::string encoded(auto message, Dialect dialect) {
  std::string bytes;
  Encoder{bytes, dialect}.field(message);
  return bytes;
}

template <class T>
T decoded(std::string_view bytes, Dialect dialect) {
  T message;
  Decoder in{bytes, dialect};
  in.field(message);
  REQUIRE(in.rest().empty());
  return message;
}

// In every version it reads back to the same bytes, and none of its beginnings can be read.
template <class Api, class T>
void check_round_trips(const T& message) {
  const ServedApi& api = rig::api_of<Api>();
  for (int version = api.oldest; version <= dialect_of(api).version; ++version) {
    CAPTURE(api.name, version);
    const Dialect dialect = dialect_of(api, version);
    const std::string bytes = encoded(message, dialect);
    CHECK(encoded(decoded<T>(bytes, dialect), dialect) == bytes);
    for (std::size_t size = 0; size < bytes.size(); ++size)
      CHECK_THROWS_AS(decoded<T>(bytes.substr(0, size), dialect), BadRequest);
  }
}

TEST_CASE("A version has its own fields, and its own kind of lengths") {
  const Metadata::Request request{{{{.name = "ab"}}}, false};
  CHECK(encoded(request, {1, false}) == "\0\0\0\1\0\2ab"s);
  CHECK(encoded(request, {4, false}) == "\0\0\0\1\0\2ab\0"s);
  CHECK(encoded(request, {9, true}) == "\2\3ab\0\0\0\0\0"s);
  CHECK(encoded(Metadata::Request{}, {1, false}) == "\xff\xff\xff\xff");
  CHECK(encoded(Metadata::Request{}, {9, true}) == "\0\1\0\0\0"s);
}

TEST_CASE("Messages read back as they were written") {
  const TopicRef topic{"orders", {1, 2, 3}};
  check_round_trips<Produce>(writing(topic, "bytes"));
  check_round_trips<Fetch>(reading(topic, 77));
  const CurrentLeader leader{BrokerId{2}, LeaderEpoch{7}};
  const std::vector<Endpoint> endpoints{{BrokerId{2}, "host", 9093, "rack"}};
  check_round_trips<Produce>(Produce::Response{{{topic, {{.leader = leader}}}}, 5, endpoints});
  check_round_trips<Fetch>(
      Fetch::Response{.topics = {{topic, {{.leader = leader}}}}, .endpoints = endpoints});
}

TEST_CASE("A tagged field is written only if it is set, and skipped if it is unknown") {
  CHECK(encoded(ApiVersions::Response{}, {3, true}) == "\0\0\1\0\0\0\0\0"s);
  CHECK(encoded(ApiVersions::Response{.features_epoch = 9}, {3, true}) ==
        "\0\0\1\0\0\0\0\1\1\x08\0\0\0\0\0\0\0\x09"s);
  const std::string with_unknown = "\0\0\1\0\0\0\0\2\1\x08\0\0\0\0\0\0\0\x09\x70\2xy"s;
  CHECK(decoded<ApiVersions::Response>(with_unknown, {3, true}).features_epoch == 9);
}

TEST_CASE("Varints reach both ends of their range") {
  using Limits = std::numeric_limits<std::int64_t>;
  for (const std::int64_t number : {0L, -1L, 63L, -64L, 64L, Limits::max(), Limits::min()}) {
    std::string bytes;
    put_zigzag(bytes, number);
    CHECK((bytes.size() == 1) == (number >= -64 && number < 64));
    CHECK(ByteReader{bytes}.zigzag() == number);
  }
  CHECK_THROWS_AS(ByteReader{std::string(11, '\x80')}.varint(), BadRequest);
}

TEST_CASE("A length is not taken on trust") {
  CHECK_THROWS_WITH(decoded<Metadata::Request>("\x7f\xff\xff\xff", {1, false}),
                    ContainsSubstring("200,000 items"));
  CHECK_THROWS_WITH(decoded<Text>(std::string(9, '\xff') + "\1", {0, true}),
                    ContainsSubstring("32 bits"));
}

TEST_CASE("A batch's checksum is CRC-32C, from its attributes on") {
  CHECK(checksum_of(std::string(21, 'x') + "123456789") == 0xE3069283);
}

TEST_CASE("Each codec refuses what is cut short, and what opens too far") {
  const std::string text(3000, 'a');
  const std::string huge(most_decompressed + 1, '\0');
  CHECK(decompress(Codec::snappy, compress_as_xerial(text)) == text);
  for (const Codec codec : std::span{all_codecs}.subspan(1)) {
    CAPTURE(codec);
    const std::string bytes = compress(codec, text);
    CHECK(decompress(codec, bytes) == text);
    CHECK_THROWS_AS(decompress(codec, bytes.substr(0, bytes.size() - 1)), BadRequest);
    CHECK_THROWS_WITH(decompress(codec, compress(codec, huge)), ContainsSubstring("128 MiB"));
  }
}

}  // namespace
}  // namespace highwater::wire
