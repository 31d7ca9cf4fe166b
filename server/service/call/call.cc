#include "service/call/call.h"

#include <iconv.h>

#include <cerrno>
#include <random>

#include "absl/strings/str_format.h"

namespace rodasolo {

std::string RandomId(const std::string& prefix) {
  std::random_device device;
  return absl::StrFormat("%s%08x%08x", prefix, device(), device());
}

std::string SendableMessage(const absl::Status& status) {
  // Clients refuse trailers over 8 KiB, and escaping can triple a message. Keep its end: the fix.
  constexpr size_t kHalf = 1000;
  std::string text(status.message());
  if (text.empty()) return text;
  if (text.size() > 2 * kHalf) text.replace(kHalf, text.size() - 2 * kHalf, " ... ");
  // The conversion only validates: it stops at each invalid byte, which is replaced.
  std::string converted(2 * text.size(), '\0');
  char* in = text.data();
  char* out = converted.data();
  size_t in_left = text.size();
  size_t out_left = converted.size();
  iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
  while (iconv(converter, &in, &in_left, &out, &out_left) != 0 &&
         (errno == EILSEQ || errno == EINVAL))
    *in = '?';
  iconv_close(converter);
  return text;
}

}  // namespace rodasolo
