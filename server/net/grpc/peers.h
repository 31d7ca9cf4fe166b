// Tells which clients are still connected, which gRPC does not say of those with no call open. A
// client is known by the port at its end. Two on different machines may happen to share one, and
// the one that left then counts as connected until the other leaves too.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

namespace rodasolo {

// The port of an address as gRPC writes it, such as "ipv4:127.0.0.1:40312"; 0 if it has none.
uint16_t PortOfPeer(std::string_view peer);

// The far ports of this process's TCP connections; absent if the system cannot list them.
std::optional<std::set<uint16_t>> ConnectedPeerPorts();

}  // namespace rodasolo
