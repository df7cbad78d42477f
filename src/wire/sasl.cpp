#include "wire/sasl.hpp"
#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <boost/algorithm/string/replace.hpp>

namespace highwater::wire {
namespace {

constexpr int scram_iterations = 4096;
constexpr const char* other_identity =
    "Authentication failed: Client requested an authorization id that is different from username";

const unsigned char* octets(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

// `fill(unsigned char*)` writes that many bytes, and perhaps a null after them.
std::string filled(std::size_t size, auto fill) {
  std::string bytes(size, '\0');
  HW_ASSERT(fill(reinterpret_cast<unsigned char*>(bytes.data())));
  return bytes;
}

std::string base64(std::string_view bytes) {
  return filled((bytes.size() + 2) / 3 * 4, [&](unsigned char* out) {
    return EVP_EncodeBlock(out, octets(bytes), static_cast<int>(bytes.size())) >= 0;
  });
}

std::string random_bytes() {
  constexpr int size = 18;
  return filled(size, [](unsigned char* out) { return RAND_bytes(out, size) == 1; });
}

bool are_equal_secrets(std::string_view one, std::string_view other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

// RFC 5802's functions, for one hash.
struct ScramHash {
  const EVP_MD* kind;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(EVP_MD_size(kind)); }
  [[nodiscard]] std::string of(std::string_view bytes) const {
    return filled(size(), [&](unsigned char* out) {
      return EVP_Digest(bytes.data(), bytes.size(), out, nullptr, kind, nullptr) == 1;
    });
  }
  [[nodiscard]] std::string keyed(const std::string& key, std::string_view bytes) const {
    return filled(size(), [&](unsigned char* out) {
      return HMAC(kind, key.data(), static_cast<int>(key.size()), octets(bytes), bytes.size(), out,
                  nullptr) != nullptr;
    });
  }
  [[nodiscard]] std::string salted(const std::string& password, std::string_view salt) const {
    return filled(size(), [&](unsigned char* out) {
      return PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), octets(salt),
                               static_cast<int>(salt.size()), scram_iterations, kind,
                               static_cast<int>(size()), out) == 1;
    });
  }
};

// Empty if there is none.
std::string attribute_in(std::string_view message, std::string_view prefix) {
  for (const std::string_view part : split(message, ",")) {
    if (part.starts_with(prefix)) return std::string{part.substr(prefix.size())};
  }
  return "";
}

std::string unescaped(const std::string& name) {
  return boost::replace_all_copy(boost::replace_all_copy(name, "=2C", ","), "=3D", "=");
}

}  // namespace

SaslServer::Answer SaslServer::take(std::string_view token) {
  if (mechanism_ == scenario::Sasl::plain) return take_plain(token);
  return password_ == nullptr ? take_first(token) : take_final(token);
}

SaslServer::Answer SaslServer::invalid_credentials() const {
  return {.refusal = fmt::format("Authentication failed during authentication due to invalid "
                                 "credentials with SASL mechanism {}",
                                 name_in(scenario::sasl_names, mechanism_))};
}

SaslServer::Answer SaslServer::take_plain(std::string_view token) {
  if (const auto parts = std::ranges::count(token, '\0') + 1; parts != 3)
    return {.refusal =
                fmt::format("Invalid SASL/PLAIN response: expected 3 tokens, got {}", parts)};
  const std::string_view identity = token.substr(0, token.find('\0'));
  const std::string_view name =
      token.substr(identity.size() + 1, token.rfind('\0') - identity.size() - 1);
  const std::string_view password = token.substr(token.rfind('\0') + 1);
  if (name.empty()) return {.refusal = "Authentication failed: username not specified"};
  if (password.empty()) return {.refusal = "Authentication failed: password not specified"};
  const auto user = users_->find(name);
  if (user == users_->end() || !are_equal_secrets(user->second, password))
    return {.refusal = "Authentication failed: Invalid username or password"};
  if (!identity.empty() && identity != name) return {.refusal = other_identity};
  is_complete_ = true;
  return {};
}

// "n,[a=IDENTITY],n=NAME,r=NONCE"
SaslServer::Answer SaslServer::take_first(std::string_view token) {
  const std::size_t header_end = token.find(',', 2);
  if (!token.starts_with("n,") || header_end == std::string_view::npos)
    return invalid_credentials();
  const std::string_view bare = token.substr(header_end + 1);
  const std::string identity = attribute_in(token.substr(0, header_end), "a=");
  const auto user = users_->find(unescaped(attribute_in(bare, "n=")));
  if (user == users_->end()) return invalid_credentials();
  if (!identity.empty() && unescaped(identity) != user->first) return {.refusal = other_identity};
  password_ = &user->second;
  salt_ = random_bytes();
  nonce_ = attribute_in(bare, "r=") + base64(random_bytes());
  Answer answer{fmt::format("r={},s={},i={}", nonce_, base64(salt_), scram_iterations)};
  transcript_ = fmt::format("{},{},", bare, answer.token);
  return answer;
}

// "c=BINDING,r=NONCE,p=PROOF". Kafka lets the nonce have more before it, as old librdkafka's does.
SaslServer::Answer SaslServer::take_final(std::string_view token) {
  const ScramHash hash{mechanism_ == scenario::Sasl::scram_sha_256 ? EVP_sha256() : EVP_sha512()};
  transcript_ += token.substr(0, token.rfind(",p="));
  const std::string salted = hash.salted(*password_, salt_);
  std::string proof = hash.keyed(salted, "Client Key");
  std::ranges::transform(proof, hash.keyed(hash.of(proof), transcript_), proof.begin(),
                         std::bit_xor<char>{});
  if (!attribute_in(token, "r=").ends_with(nonce_) ||
      !are_equal_secrets(base64(proof), attribute_in(token, "p=")))
    return invalid_credentials();
  is_complete_ = true;
  return {"v=" + base64(hash.keyed(hash.keyed(salted, "Server Key"), transcript_))};
}

}  // namespace highwater::wire
