#include "serve/server.hpp"
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <list>
#include <utility>
#include "scenario/limits.hpp"
#include "serve/door.hpp"
#include "wire/gateway.hpp"

namespace highwater::serve {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using wire::Gateway;
using WallClock = std::chrono::steady_clock;

// How often standard input, the signals and the ports are looked at.
constexpr Duration glance_interval = 5ms;
// The simulation may be this far ahead of the wall, so that the hops of a request share one
// wake-up.
constexpr Duration lead = 1ms;

std::list<Door> listen(asio::io_context& io, const scenario::Scenario& scenario,
                       ServerOptions& options) {
  error_code failure;
  const asio::ip::address address = asio::ip::make_address(options.address, failure);
  if (failure)
    throw CannotServe{"--listen takes an IP address, and not " + in_quotes(options.address)};
  options.serving.host = address.is_unspecified() ? asio::ip::host_name() : address.to_string();
  const cluster::Layout layout{scenario};
  std::list<Door> doors;
  for (std::int32_t port = options.first_port; const auto& [broker, node] : layout.brokers()) {
    if (!std::in_range<std::uint16_t>(port))
      throw CannotServe{"the brokers' ports would go beyond 65535"};
    try {
      doors.emplace_back(io, broker, tcp::endpoint{address, static_cast<std::uint16_t>(port)});
    } catch (const boost::system::system_error& error) {
      throw CannotServe{fmt::format("cannot listen on {}:{}: {}; try --port 0", options.address,
                                    port, error.code().message())};
    }
    options.serving.ports[broker] = doors.back().port();
    if (port != 0) ++port;
  }
  return doors;
}

std::string bootstrap_line(const wire::ServingOptions& options, const MetadataImage& first) {
  const std::string host =
      options.host.find(':') == std::string::npos ? options.host : "[" + options.host + "]";
  std::vector<std::string> servers;
  for (const auto& [broker, registration] : first.brokers)
    servers.push_back(fmt::format("{}:{}", host, options.ports.at(broker)));
  return fmt::format("bootstrap.servers={}\n", fmt::join(servers, ","));
}

void allow_many_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur =
      std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 2 * Gateway::most_connections));
  setrlimit(RLIMIT_NOFILE, &files);
}

class Server {
 public:
  Server(asio::io_context& io, std::list<Door> doors, wire::ServedCluster& cluster,
         const ServerOptions& options)
      : io_(&io),
        doors_(std::move(doors)),
        cluster_(&cluster),
        options_(&options),
        gateway_(cluster),
        console_(cluster, options.print),
        timer_(io) {
    for (Door& door : doors_) accept(door);
  }

  // Returns whether a command was refused.
  bool run() {
    constexpr Instant last = time_zero + Duration{scenario::limits::microseconds.most} - 1s;
    while (!console_.has_ended() && !options_->is_interrupted() && now() < last) {
      advance(std::min(wall_time(), last));
      if (WallClock::now() >= next_glance_) {
        read_commands();
        tend_doors();
      }
      console_.catch_up();
      wait();
    }
    return console_.has_refused();
  }

 private:
  struct Link {
    tcp::socket socket;
    std::string output;  // being written
    bool is_reading = false;
  };

  [[nodiscard]] Instant now() const { return cluster_->run.now(); }
  [[nodiscard]] Instant wall_time() const {
    return time_zero + std::chrono::duration_cast<Duration>(WallClock::now() - began_) *
                           options_->speed_percent / 100;
  }

  // A simulation that cannot keep up goes in steps, so that its clients are served meanwhile. It
  // goes ahead of the wall only as far as it has events, which leaves the rest for the next
  // request.
  void advance(Instant wall) {
    play_until(std::clamp(wall, now(), now() + 100ms));
    while (now() >= wall && cluster_->run.next_time() < wall + lead)
      play_until(cluster_->run.next_time() + 1us);
  }

  void play_until(Instant until) {
    const std::set<Gateway::Id> changed = gateway_.run_until(until);
    // First, since a client that is reset dials again at once.
    if (std::ranges::any_of(
            changed, [&](Gateway::Id id) { return gateway_.ending(id) == Gateway::Ending::reset; }))
      tend_doors();
    for (const Gateway::Id id : changed) tend(id);
  }

  void wait() {
    const Instant next = std::min(std::min(cluster_->run.next_time(), now() + 100ms) - lead / 2,
                                  console_.next_time());
    const auto due =
        std::min(began_ + (next - time_zero) * 100 / options_->speed_percent, next_glance_);
    if (due > WallClock::now() && (due < timer_.expiry() || timer_.expiry() <= WallClock::now())) {
      timer_.expires_at(due);
      timer_.async_wait([](error_code) {});
    }
    if (due > WallClock::now()) io_->run_one();
    io_->poll();
  }

  // It may be a file, which no event loop can watch. Its end ends nothing.
  void read_commands() {
    next_glance_ = WallClock::now() + glance_interval;
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    // A job in the background would be stopped for reading its terminal.
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    if (!has_input_ || (foreground >= 0 && foreground != getpgrp()) || poll(&input, 1, 0) < 1)
      return;
    const ssize_t size = read(STDIN_FILENO, buffer_.data(), buffer_.size());
    has_input_ = size > 0;
    typed_ += has_input_ ? std::string_view{buffer_.data(), static_cast<std::size_t>(size)} : "\n";
    for (std::size_t end = typed_.find('\n'); end != std::string::npos; end = typed_.find('\n')) {
      console_.add_line(std::string{trimmed(typed_.substr(0, end))});
      typed_.erase(0, end + 1);
    }
  }

  void accept(Door& door) {
    if (door.welcome() == wire::Welcome::refused) return;
    door.acceptor().async_accept([this, &door](error_code failure, tcp::socket socket) {
      if (failure == asio::error::operation_aborted) return;
      if (failure) {
        accept_later(door, failure);
        return;
      }
      admit(door.broker(), std::move(socket));
      accept(door);
    });
  }

  void tend_doors() {
    for (Door& door : doors_) {
      const wire::Welcome welcome = cluster_->welcome_at(door.broker());
      if (welcome == door.welcome()) continue;
      try {
        door.give(welcome);
        accept(door);
      } catch (const boost::system::system_error& error) {
        cluster_->options.log(fmt::format("broker-{} has lost its port, {}: {}", raw(door.broker()),
                                          door.port(), error.code().message()));
      }
    }
  }

  // Out of descriptors, it would fail again at once, and leave no time for anything else.
  void accept_later(Door& door, error_code failure) {
    if (std::exchange(last_accept_failure_, failure) != failure)
      cluster_->options.log("connections have to wait: " + failure.message());
    const auto pause = std::make_shared<asio::steady_timer>(*io_, 100ms);
    pause->async_wait([this, &door, pause](error_code) { accept(door); });
  }

  void admit(BrokerId broker, tcp::socket socket) {
    const std::optional<Gateway::Id> id = gateway_.open(broker);
    if (!id) return;
    error_code ignored;
    std::ignore = socket.set_option(tcp::no_delay{true}, ignored);
    std::ignore = socket.non_blocking(true, ignored);
    links_.emplace(*id, std::make_shared<Link>(Link{std::move(socket)}));
    tend(*id);
  }

  // Starts whatever that connection can do now.
  void tend(Gateway::Id id) {
    if (!links_.contains(id)) return;
    const std::shared_ptr<Link> link = links_.at(id);
    if (link->output.empty()) {
      link->output = gateway_.take_output(id);
      if (!link->output.empty()) {
        write(id, link);
      } else if (gateway_.ending(id) != Gateway::Ending::none) {
        drop(id);
        return;
      }
    }
    if (!gateway_.wants_input(id) || std::exchange(link->is_reading, true)) return;
    link->socket.async_wait(tcp::socket::wait_read, [this, id, link](error_code) {
      link->is_reading = false;
      if (links_.contains(id)) receive(id, *link);
    });
  }

  void write(Gateway::Id id, const std::shared_ptr<Link>& link) {
    asio::async_write(link->socket, asio::buffer(link->output),
                      [this, id, link](error_code failure, std::size_t) {
                        link->output = std::string{};
                        failure ? drop(id) : tend(id);
                      });
  }

  // Asio wakes only for new bytes, so this takes all that there are, or all that are wanted.
  void receive(Gateway::Id id, Link& link) {
    error_code failure;
    while (!failure && gateway_.wants_input(id)) {
      const std::size_t size = link.socket.read_some(asio::buffer(buffer_), failure);
      gateway_.receive(id, {buffer_.data(), size});
    }
    !failure || failure == asio::error::would_block ? tend(id) : drop(id);
  }

  void drop(Gateway::Id id) {
    const auto link = links_.extract(id);
    if (!link) return;
    error_code ignored;
    tcp::socket& socket = link.mapped()->socket;
    if (gateway_.ending(id) == Gateway::Ending::reset)
      std::ignore = socket.set_option(tcp::socket::linger{true, 0}, ignored);
    std::ignore = socket.close(ignored);
    gateway_.forget(id);
  }

  asio::io_context* io_;
  std::list<Door> doors_;
  wire::ServedCluster* cluster_;
  const ServerOptions* options_;
  Gateway gateway_;
  Console console_;
  asio::steady_timer timer_;
  WallClock::time_point began_ = WallClock::now();
  WallClock::time_point next_glance_ = began_;
  std::map<Gateway::Id, std::shared_ptr<Link>> links_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{256} << 10U);
  error_code last_accept_failure_;
  std::string typed_;  // the start of a line
  bool has_input_ = true;
};

}  // namespace

Served serve(scenario::Scenario scenario, ServerOptions options) {
  allow_many_files();
  asio::io_context io{1};
  std::list<Door> doors = listen(io, scenario, options);
  options.serving.clock = {std::chrono::system_clock::now().time_since_epoch() / 1ms,
                           options.speed_percent};
  wire::ServedCluster cluster{std::move(scenario), options.serving};
  Server server{io, std::move(doors), cluster, options};
  options.print(bootstrap_line(cluster.options, cluster.metadata()));
  const bool has_refused_command = server.run();
  return {std::move(cluster).recording(), has_refused_command};
}

}  // namespace highwater::serve
