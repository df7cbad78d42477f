#include "serve/door.hpp"

#ifdef __linux__
#include <linux/filter.h>
#endif

namespace highwater::serve {
namespace {

// Only Linux can. Elsewhere the connection is made, and then hears nothing.
void drop_every_packet([[maybe_unused]] Door::Acceptor& acceptor) {
#ifdef __linux__
  sock_filter keep_nothing{.code = BPF_RET | BPF_K};
  const sock_fprog filter{.len = 1, .filter = &keep_nothing};
  setsockopt(acceptor.native_handle(), SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter);
#endif
}

}  // namespace

// It stays bound while it refuses, so that no other connection is given the port.
void Door::give(wire::Welcome welcome) {
  welcome_ = welcome;
  acceptor_.close();
  acceptor_.open(endpoint_.protocol());
  acceptor_.set_option(Acceptor::reuse_address{true});
  acceptor_.bind(endpoint_);
  if (welcome == wire::Welcome::silence) drop_every_packet(acceptor_);
  if (welcome != wire::Welcome::refused) acceptor_.listen();
}

}  // namespace highwater::serve
