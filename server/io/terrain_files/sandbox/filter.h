// Takes the file system and the network away from this process, with a seccomp filter.
#pragma once

#include <cstddef>

#include "io/terrain_files/sandbox/protocol.h"

namespace rodasolo::sandbox {

// After this, a call that opens or describes a file by its path asks the parent to do so, and any
// other call that is not needed to compute fails. It returns false if the system has no seccomp.
bool ConfineThisProcess();

// Sends a request, and returns the file that the parent opened, or 0, or a negated errno. It is
// safe in a signal handler, and exits if the parent has gone.
int AskParent(Message kind, const void* bytes, size_t size);

}  // namespace rodasolo::sandbox
