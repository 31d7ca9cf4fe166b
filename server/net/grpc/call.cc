#include "net/grpc/call.h"

#include <bit>
#include <random>

#include "absl/strings/str_format.h"

namespace rodasolo {
namespace {

// The length of the well-formed UTF-8 character that starts the text, or 0.
size_t Utf8Length(absl::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  uint32_t code = lead & (0x7FU >> length);
  for (size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0U) != 0x80U) return 0;
    code = (code << 6U) | (byte & 0x3FU);
  }
  const uint32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  return code >= least && code <= 0x10FFFF && !surrogate ? length : 0;
}

}  // namespace

std::string RandomId(const std::string& prefix) {
  std::random_device device;
  return absl::StrFormat("%s%08x%08x", prefix, device(), device());
}

std::string SendableMessage(const absl::Status& status) {
  // Clients refuse trailers over 8 KiB, and escaping can triple a message. Its end holds the fix.
  constexpr size_t kHalf = 1000;
  std::string text(status.message());
  if (text.size() > 2 * kHalf) text.replace(kHalf, text.size() - 2 * kHalf, " ... ");
  for (size_t i = 0; i < text.size();) {
    const size_t length = Utf8Length(absl::string_view(text).substr(i));
    if (length == 0) text[i] = '?';
    i += std::max<size_t>(length, 1);
  }
  return text;
}

}  // namespace rodasolo
