#include "wire/records/compression.hpp"
#include <lz4frame.h>
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>
#include <memory>
#include <span>
#include "wire/codec.hpp"

namespace highwater::wire {
namespace {

using namespace std::string_view_literals;

void check_size(std::size_t size) {
  if (size > most_decompressed)
    throw BadRequest{"a batch comes to more than 128 MiB when it is decompressed"};
}

[[noreturn]] void refuse_compressed() {
  throw BadRequest{"a batch cannot be decompressed"};
}

struct Progress {
  std::size_t read = 0;
  std::size_t written = 0;
  bool has_ended = false;
};

// `step(input, room)` is one call of a streaming decoder.
std::string stream_out(std::string_view bytes, auto step) {
  std::string out;
  std::size_t size = 0;
  for (bool has_ended = false; !has_ended || !bytes.empty();) {
    if (size == out.size())
      out.resize(std::min<std::size_t>(2 * (size + bytes.size()) + 1024, most_decompressed + 1));
    const Progress progress = step(bytes, std::span{out}.subspan(size));
    if (progress.read + progress.written == 0) refuse_compressed();
    bytes.remove_prefix(progress.read);
    check_size(size += progress.written);
    has_ended = progress.has_ended;
  }
  out.resize(size);
  return out;
}

std::string from_gzip(std::string_view bytes) {
  constexpr int gzip_wrapper = 16;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc{};
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner{&stream, inflateEnd};
  return stream_out(bytes, [&](std::string_view input, std::span<char> room) {
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef*>(room.data());
    stream.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) refuse_compressed();
    return Progress{input.size() - stream.avail_in, room.size() - stream.avail_out,
                    status == Z_STREAM_END};
  });
}

std::string from_lz4(std::string_view bytes) {
  LZ4F_dctx* state = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&state, LZ4F_VERSION))) throw std::bad_alloc{};
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> owner{
      state, LZ4F_freeDecompressionContext};
  return stream_out(bytes, [&](std::string_view input, std::span<char> room) {
    Progress progress{input.size(), room.size()};
    const std::size_t wanted =
        LZ4F_decompress(state, room.data(), &progress.written, input.data(), &progress.read,
                        nullptr);  // NOLINT(bugprone-suspicious-stringview-data-usage)
    if (LZ4F_isError(wanted)) refuse_compressed();
    progress.has_ended = wanted == 0;
    return progress;
  });
}

std::string from_zstd(std::string_view bytes) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state{ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx};
  return stream_out(bytes, [&](std::string_view input, std::span<char> room) {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const std::size_t wanted = ZSTD_decompressStream(state.get(), &out, &in);
    if (ZSTD_isError(wanted)) refuse_compressed();
    return Progress{in.pos, out.pos, wanted == 0};
  });
}

void add_snappy_block(std::string& out, std::string_view block) {
  std::size_t size = 0;
  if (!snappy::GetUncompressedLength(block.data(), block.size(), &size)) refuse_compressed();
  check_size(out.size() + size);
  out.resize(out.size() + size);
  if (!snappy::RawUncompress(block.data(), block.size(), &out[out.size() - size]))
    refuse_compressed();
}

// Java frames its blocks as the xerial library does. Others send one bare block.
std::string from_snappy(std::string_view bytes) {
  constexpr std::int64_t xerial_header_bytes = 16;
  std::string out;
  if (!bytes.starts_with("\x82SNAPPY\0"sv)) {
    add_snappy_block(out, bytes);
    return out;
  }
  ByteReader in{bytes};
  for (in.take(xerial_header_bytes); !in.rest().empty();)
    add_snappy_block(out, in.take(in.fixed<std::int32_t>()));
  return out;
}

}  // namespace

std::string decompress(Codec codec, std::string_view bytes) {
  switch (codec) {
    case Codec::none: return std::string{bytes};
    case Codec::gzip: return from_gzip(bytes);
    case Codec::snappy: return from_snappy(bytes);
    case Codec::lz4: return from_lz4(bytes);
    case Codec::zstd: return from_zstd(bytes);
  }
  throw BadRequest{"a batch has an unknown codec"};
}

}  // namespace highwater::wire
