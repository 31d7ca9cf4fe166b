// A saved soil is "rodasolo.KIND\n", a 32-bit format number, a body, and a 64-bit FNV-1a checksum
// of all that. Numbers are little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace rodasolo {

static_assert(std::endian::native == std::endian::little);

inline uint64_t Fnv1a(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

template <typename Number>
void AppendLittleEndian(Number number, std::string& out) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

// Missing bytes read as zero.
template <typename Number>
Number TakeLittleEndian(std::string_view& in) {
  Number number = {};
  in.remove_prefix(in.copy(reinterpret_cast<char*>(&number), sizeof number));
  return number;
}

inline absl::Status SavedSoilIsDamaged() {
  return absl::DataLossError("the saved soil is damaged or cut short");
}

struct Envelope {
  uint32_t format;
  std::string_view body;
};

inline absl::StatusOr<Envelope> OpenEnvelope(const std::string& kind, std::string_view saved,
                                             uint32_t max_format) {
  const std::string tag = absl::StrCat("rodasolo.", kind, "\n");
  if (!saved.starts_with(tag)) return Invalid("the saved state is not a ", kind, " soil's");
  if (saved.size() < tag.size() + sizeof(uint32_t) + sizeof(uint64_t)) return SavedSoilIsDamaged();
  std::string_view checksum = saved.substr(saved.size() - sizeof(uint64_t));
  saved.remove_suffix(checksum.size());
  std::string_view body = saved.substr(tag.size());
  const auto format = TakeLittleEndian<uint32_t>(body);
  if (format < 1 || format > max_format) {
    return Invalid("the saved soil has format ", format, ", and this version reads ", max_format);
  }
  if (TakeLittleEndian<uint64_t>(checksum) != Fnv1a(saved)) return SavedSoilIsDamaged();
  return Envelope{format, body};
}

}  // namespace rodasolo
