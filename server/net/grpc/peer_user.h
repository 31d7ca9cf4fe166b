#pragma once

#include <sys/types.h>

#include <optional>

namespace rodasolo {

// The user who owns the other end of a connected TCP socket, as the kernel's socket table has it.
// Returns nothing if that end is on another machine, has been closed, or cannot be looked up.
std::optional<uid_t> PeerUser(int descriptor);

}  // namespace rodasolo
