#pragma once

namespace rodasolo {

// A v1::SoilMap with this as its `file` has been read and placed already. Each byte of its `rows`
// is a pixel's value, so the message is not UTF-8, and is never serialised. Snapshots store the
// rows under this name too.
inline constexpr const char* kPlacedMap = "(placed map)";

}  // namespace rodasolo
