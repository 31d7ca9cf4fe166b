#include "net/grpc/tcp_port.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <set>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace rodasolo {
namespace {

void SetSocketOption(int descriptor, int level, int option, int value) {
  setsockopt(descriptor, level, option, &value, sizeof value);
}

// The port is at the same place in an address of either family.
in_port_t& PortField(sockaddr_storage& address) {
  return reinterpret_cast<sockaddr_in&>(address).sin_port;
}

Address NumericAddress(sockaddr_storage& address) {
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(reinterpret_cast<sockaddr*>(&address), sizeof address, host.data(), host.size(),
              nullptr, 0, NI_NUMERICHOST);
  return {host.data(), ntohs(PortField(address))};
}

// Peers that have not authenticated must not take the descriptors that the program needs.
uint64_t SpareDescriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::max<uint64_t>(limit.rlim_cur / 4, 1);
}

}  // namespace

TcpPort::TcpPort(Address address, const TcpPortSettings& settings)
    : address_(std::move(address)),
      connections_(settings.max_authenticated,
                   std::min(settings.max_unauthenticated, SpareDescriptors())) {}

TcpPort::~TcpPort() {
  StopAccepting();
  for (const int listener : listeners_) close(listener);
}

absl::StatusOr<std::unique_ptr<TcpPort>> TcpPort::Open(const Address& address,
                                                       const TcpPortSettings& settings) {
  const bool everywhere =
      address.host == "::" || (settings.dual_stack && address.host == "0.0.0.0");
  const addrinfo hints{.ai_flags = AI_NUMERICSERV | AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(everywhere ? nullptr : address.host.c_str(), "0", &hints, &found) != 0) {
    return Invalid("no host has the name \"", address.host, "\"; use 127.0.0.1 for this machine");
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  std::unique_ptr<TcpPort> port(new TcpPort(address, settings));
  std::set<std::string> tried;  // A hosts file may list an address twice.
  int error = 0;
  for (const addrinfo* info = found; info != nullptr; info = info->ai_next) {
    if (!tried.emplace(reinterpret_cast<const char*>(info->ai_addr), info->ai_addrlen).second) {
      continue;
    }
    error = port->Listen(*info);
    // Fail even if only one of several addresses is taken, or another program would get some calls.
    if (error == EADDRINUSE) {
      return absl::UnavailableError(
          "the port is already in use; stop the program that has it, or choose another "
          "(port 0 takes a free one)");
    }
  }
  if (!port->listeners_.empty()) return port;
  if (error == EADDRNOTAVAIL) {
    return Invalid("it is not an address of this machine; use 127.0.0.1, or 0.0.0.0 for all");
  }
  return absl::UnavailableError(std::generic_category().message(error));
}

int TcpPort::Listen(const addrinfo& info) {
  const int listener = socket(info.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listener < 0) return errno;
  sockaddr_storage local{};
  std::memcpy(&local, info.ai_addr, info.ai_addrlen);
  PortField(local) = htons(address_.port);
  SetSocketOption(listener, SOL_SOCKET, SO_REUSEADDR, 1);
  // IPv4's wildcard has a socket of its own.
  if (NumericAddress(local).host == "::") SetSocketOption(listener, IPPROTO_IPV6, IPV6_V6ONLY, 1);
  auto* name = reinterpret_cast<sockaddr*>(&local);
  socklen_t size = info.ai_addrlen;
  if (bind(listener, name, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, name, &size) != 0) {
    const int error = errno;
    close(listener);
    return error;
  }
  address_.port = ntohs(PortField(local));
  listeners_.push_back(listener);
  return 0;
}

void TcpPort::StartAccepting(const std::function<void(Accepted)>& serve) {
  for (const int listener : listeners_) {
    threads_.emplace_back([this, listener, serve] { Accept(listener, serve); });
  }
}

void TcpPort::StopAccepting() {
  stopping_ = true;
  for (const int listener : listeners_) shutdown(listener, SHUT_RDWR);  // It ends accept4's wait.
  threads_.clear();
}

void TcpPort::Accept(int listener, const std::function<void(Accepted)>& serve) {
  while (!stopping_) {
    sockaddr_storage remote{};
    socklen_t size = sizeof remote;
    const int descriptor = accept4(listener, reinterpret_cast<sockaddr*>(&remote), &size,
                                   SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (descriptor < 0) {
      // Most likely out of descriptors, so retrying immediately would spin.
      if (!stopping_) std::this_thread::sleep_for(std::chrono::milliseconds(20));
      continue;
    }
    SetSocketOption(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
    // An idle peer whose machine has died is dropped after 25 s. The peer's kernel answers these
    // probes, so a client that is stopped at a breakpoint stays connected.
    SetSocketOption(descriptor, SOL_SOCKET, SO_KEEPALIVE, 1);
    SetSocketOption(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, 10);
    SetSocketOption(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, 5);
    SetSocketOption(descriptor, IPPROTO_TCP, TCP_KEEPCNT, 3);
    const Address peer = NumericAddress(remote);
    connections_.Add(descriptor, peer);
    serve({listener, descriptor, peer.ToString()});
  }
}

}  // namespace rodasolo
