// The one function that the playground's worker calls.
#include <string>

#include "teach/playground/engine.hpp"

// The answer stays valid until the next call.
extern "C" const char* highwater_answer(const char* request) {
  static std::string reply;
  reply = highwater::playground::answer(request);
  return reply.c_str();
}
