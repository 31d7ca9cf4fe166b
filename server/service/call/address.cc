#include "service/call/address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "base/error.h"

namespace rodasolo {

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? absl::StrCat(host, ":", port)
                                             : absl::StrCat("[", host, "]:", port);
}

bool Address::IsLoopback() const {
  in_addr number{};
  if (inet_pton(AF_INET, host.c_str(), &number) == 1) return host.starts_with("127.");
  return absl::AsciiStrToLower(host) == "localhost" || host == "::1";
}

absl::StatusOr<Address> ParseAddress(const std::string& text) {
  absl::Status malformed =
      Invalid("is \"", text, "\"; it must be HOST:PORT, such as 127.0.0.1:50051 or [::1]:50051");
  const size_t colon = text.rfind(':');
  if (colon == std::string::npos) return malformed;

  Address address{.host = text.substr(0, colon)};
  const bool ipv6 = address.host.starts_with('[') && address.host.ends_with(']');
  if (ipv6) address.host = address.host.substr(1, address.host.size() - 2);
  const auto fits = [ipv6](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_' || (ipv6 && c == ':');
  };
  if (address.host.empty() || !std::ranges::all_of(address.host, fits)) return malformed;

  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, address.port);
  if (error != std::errc() || stop != end || address.port < 0 || address.port > 65535) {
    return Invalid("is \"", text, "\"; its port must be a number from 0 to 65535");
  }
  return address;
}

}  // namespace rodasolo
