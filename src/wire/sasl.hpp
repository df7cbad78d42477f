#pragma once

#include <map>
#include "scenario/scenario.hpp"

namespace highwater::wire {

// Passwords, by the name of their user.
using Users = std::map<std::string, std::string, std::less<>>;

// The server's side of PLAIN (RFC 4616) or SCRAM (RFC 5802), on one connection.
class SaslServer {
 public:
  struct Answer {
    std::string token;
    std::optional<std::string> refusal;  // in Kafka's words
  };

  SaslServer(const Users& users, scenario::Sasl mechanism)
      : users_(&users), mechanism_(mechanism) {}

  [[nodiscard]] bool is_complete() const { return is_complete_; }
  Answer take(std::string_view token);

 private:
  Answer take_plain(std::string_view token);
  Answer take_first(std::string_view token);
  Answer take_final(std::string_view token);
  [[nodiscard]] Answer invalid_credentials() const;

  const Users* users_;
  scenario::Sasl mechanism_;
  bool is_complete_ = false;
  // Between SCRAM's two rounds.
  const std::string* password_ = nullptr;
  std::string salt_;
  std::string nonce_;
  std::string transcript_;
};

}  // namespace highwater::wire
