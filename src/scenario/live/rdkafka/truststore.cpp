#include "scenario/live/rdkafka/truststore.hpp"

#include <fmt/format.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include <memory>

#include "scenario/live/live.hpp"

namespace highwater::live {
namespace {

constexpr std::string_view jks_magic = "\xfe\xed\xfe\xed";

// It takes the certificate over.
std::string pem_of(X509* certificate) {
  const std::unique_ptr<X509, decltype(&X509_free)> owned{certificate, &X509_free};
  const std::unique_ptr<BIO, decltype(&BIO_free)> memory{BIO_new(BIO_s_mem()), &BIO_free};
  if (certificate == nullptr || PEM_write_bio_X509(memory.get(), certificate) == 0) return "";
  std::string pem(BIO_ctrl_pending(memory.get()), '\0');
  BIO_read(memory.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

// No library reads JKS. After a header of 12 bytes, each entry has a kind, an alias and a time.
// Then one of a trusted certificate has its type and itself, and one of a key has that and a chain.
class JksReader {
 public:
  explicit JksReader(std::string_view bytes) : rest_(bytes) {}

  std::string certificates() {
    std::string pem;
    take(8);
    for (std::size_t entries = number(4); entries > 0 && !rest_.empty(); --entries) {
      const bool is_key = number(4) == 1;
      take(number(2));
      take(8);
      if (is_key) take(number(4));
      for (std::size_t chain = is_key ? number(4) : 1; chain > 0 && !rest_.empty(); --chain)
        pem += certificate();
    }
    return pem;
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::size_t number(std::size_t length) {
    std::size_t value = 0;
    for (const char byte : take(length)) value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  }

  std::string certificate() {
    take(number(2));
    const std::string_view der = take(number(4));
    const auto* start = reinterpret_cast<const unsigned char*>(der.data());
    return pem_of(d2i_X509(nullptr, &start, static_cast<long>(der.size())));
  }

  std::string_view rest_;
};

std::string pkcs12_certificates(std::string_view bytes, const std::string& password) {
  const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
  const std::unique_ptr<PKCS12, decltype(&PKCS12_free)> store{
      d2i_PKCS12(nullptr, &start, static_cast<long>(bytes.size())), &PKCS12_free};
  EVP_PKEY* key = nullptr;
  X509* own = nullptr;
  STACK_OF(X509)* others = nullptr;
  if (!store || PKCS12_parse(store.get(), password.c_str(), &key, &own, &others) == 0) return "";
  EVP_PKEY_free(key);
  std::string pem = pem_of(own);
  while (sk_X509_num(others) > 0) pem += pem_of(sk_X509_pop(others));
  sk_X509_free(others);
  return pem;
}

}  // namespace

std::string trusted_certificates(const ClientConfig& config) {
  const importer::Setting& location = config.truststore.value();
  const std::string place =
      fmt::format("{}:{}: the truststore", location.where.file, location.where.line);
  const Parsed<scenario::Source> file = scenario::file_source(location.value);
  if (!file.value) throw Failure{fmt::format("{} {}", place, file.problem)};
  const std::string& bytes = file.value->bytes;
  std::string pem = bytes.starts_with(jks_magic)
                        ? JksReader{bytes}.certificates()
                        : pkcs12_certificates(bytes, config.truststore_password);
  if (pem.empty())
    throw Failure{
        place +
        " gives no certificate. Is it JKS or PKCS12, and is ssl.truststore.password right?"};
  return pem;
}

}  // namespace highwater::live
