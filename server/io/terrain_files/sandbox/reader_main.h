#pragma once

namespace rodasolo::sandbox {

// The whole life of the reader's process.
[[noreturn]] void RunReader();

}  // namespace rodasolo::sandbox
