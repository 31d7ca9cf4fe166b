#include "net/grpc/peers.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <charconv>
#include <filesystem>
#include <string>

namespace rodasolo {

uint16_t PortOfPeer(std::string_view peer) {
  uint16_t port = 0;
  if (!peer.starts_with("ipv")) return port;
  peer.remove_prefix(peer.rfind(':') + 1);
  std::from_chars(peer.data(), peer.data() + peer.size(), port);
  return port;
}

std::optional<std::set<uint16_t>> ConnectedPeerPorts() {
  std::set<uint16_t> ports;
  std::error_code error;
  std::filesystem::directory_iterator entry("/proc/self/fd", error);
  for (; !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    sockaddr_in6 address{};  // An IPv4 address has its family and its port in the same places.
    socklen_t size = sizeof address;
    const int descriptor = std::stoi(entry->path().filename().string());
    if (getpeername(descriptor, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
        (address.sin6_family == AF_INET || address.sin6_family == AF_INET6)) {
      ports.insert(ntohs(address.sin6_port));
    }
  }
  if (error) return std::nullopt;
  return ports;
}

}  // namespace rodasolo
