// Numbers to and from a soil's saved form, which is little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/error.h"

namespace rodasolo {

static_assert(std::endian::native == std::endian::little);

// FNV-1a.
inline uint64_t ChecksumOf(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

template <typename... Values>
void PutBytes(std::string& out, const Values&... values) {
  (out.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

// Returns whether there were enough bytes.
template <typename... Values>
bool TakeBytes(std::string_view& in, Values&... values) {
  if (in.size() < (sizeof values + ...)) return false;
  ((in.copy(reinterpret_cast<char*>(&values), sizeof values), in.remove_prefix(sizeof values)),
   ...);
  return true;
}

// Appends a checksum of all that is there.
inline void Seal(std::string& out) { PutBytes(out, ChecksumOf(out)); }

inline absl::Status SavedSoilIsDamaged() {
  return absl::DataLossError("the saved soil is damaged or cut short");
}

// What lies between the checksum and the tag and version with which a soil of that kind starts. It
// takes every version up to `latest`, and sets `version` to the one that it found.
inline absl::StatusOr<std::string_view> Unseal(std::string_view saved, std::string_view kind,
                                               std::string_view tag, uint32_t latest,
                                               uint32_t& version) {
  if (!saved.starts_with(tag))
    return Invalid("the saved state is not a ", std::string(kind), " soil's");
  std::string_view rest = saved.substr(tag.size());
  uint64_t checksum = 0;
  if (!TakeBytes(rest, version) || rest.size() < sizeof checksum) return SavedSoilIsDamaged();
  if (version < 1 || version > latest) {
    return Invalid("the saved soil has format ", version, ", and this version reads ", latest);
  }
  std::string_view end = rest.substr(rest.size() - sizeof checksum);
  rest.remove_suffix(sizeof checksum);
  saved.remove_suffix(sizeof checksum);
  if (!TakeBytes(end, checksum) || checksum != ChecksumOf(saved)) return SavedSoilIsDamaged();
  return rest;
}

}  // namespace rodasolo
