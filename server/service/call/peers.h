// What the kernel knows about the other ends of this process's TCP connections.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

namespace rodasolo {

// The port of an address as gRPC writes it, such as "ipv4:127.0.0.1:40312"; 0 if it has none.
uint16_t PortOfPeer(std::string_view peer);

// The remote ports of this process's TCP connections, or nothing if the system cannot list them.
// It tells which clients are still connected, which gRPC does not report for those with no open
// call. If two machines happen to use the same port, both count as connected until both leave.
std::optional<std::set<uint16_t>> ConnectedPeerPorts();

// The user who owns the other end of a connected TCP socket, as the kernel's socket table has it.
// Returns nothing if that end is on another machine, has been closed, or cannot be looked up.
std::optional<uid_t> PeerUser(int descriptor);

}  // namespace rodasolo
