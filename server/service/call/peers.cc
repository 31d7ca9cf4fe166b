#include "service/call/peers.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <filesystem>
#include <string>

namespace rodasolo {
namespace {

union InternetAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

void CopyEndpoint(const InternetAddress& address, void* host, __be16& port) {
  if (address.any.sa_family == AF_INET) {
    std::memcpy(host, &address.v4.sin_addr, sizeof address.v4.sin_addr);
    port = address.v4.sin_port;
  } else {
    std::memcpy(host, &address.v6.sin6_addr, sizeof address.v6.sin6_addr);
    port = address.v6.sin6_port;
  }
}

}  // namespace

// See sock_diag(7). The kernel files an IPv4-mapped socket under its IPv4 address, so either
// family finds it.
std::optional<uid_t> PeerUser(int descriptor) {
  InternetAddress local{};
  InternetAddress remote{};
  socklen_t local_size = sizeof local;
  socklen_t remote_size = sizeof remote;
  if (getsockname(descriptor, &local.any, &local_size) != 0 ||
      getpeername(descriptor, &remote.any, &remote_size) != 0) {
    return std::nullopt;
  }

  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{};
  request.header = {
      .nlmsg_len = sizeof request, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST};
  request.body.sdiag_family = static_cast<uint8_t>(remote.any.sa_family);
  request.body.sdiag_protocol = IPPROTO_TCP;
  inet_diag_sockid& wanted = request.body.id;
  CopyEndpoint(remote, wanted.idiag_src, wanted.idiag_sport);
  CopyEndpoint(local, wanted.idiag_dst, wanted.idiag_dport);
  wanted.idiag_cookie[0] = wanted.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } reply{};
  const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (kernel < 0) return std::nullopt;
  // The kernel has queued its reply by the time that send returns.
  const bool replied = send(kernel, &request, sizeof request, 0) == sizeof request &&
                       recv(kernel, &reply, sizeof reply, MSG_DONTWAIT) == sizeof reply;
  close(kernel);
  if (!replied || reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY) return std::nullopt;
  // A socket that its process has closed has no inode, and may report uid 0. Where there is no
  // such connection, the kernel answers with any socket that listens on the peer's port.
  if (reply.body.idiag_inode == 0 || reply.body.id.idiag_dport != wanted.idiag_dport) {
    return std::nullopt;
  }
  return reply.body.idiag_uid;
}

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
