#include "net/gateway/origin.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/error.h"
#include "service/call/address.h"

namespace rodasolo {
namespace {

// The name in "host" or "host:port".
std::optional<std::string> HostName(const std::string& authority) {
  for (const std::string& text : {authority, authority + ":80"}) {
    if (const absl::StatusOr<Address> address = ParseAddress(text); address.ok()) {
      return address->host;
    }
  }
  return std::nullopt;
}

// Whether the name is immune to DNS rebinding: an IP literal, or localhost.
bool IsFixedName(const std::string& name) {
  in6_addr number{};
  return inet_pton(AF_INET, name.c_str(), &number) == 1 ||
         inet_pton(AF_INET6, name.c_str(), &number) == 1 || name == "localhost" ||
         name.ends_with(".localhost");
}

// As a browser writes it: in lower case, with no slash at the end and no default port.
absl::StatusOr<std::string> CanonicalOrigin(const std::string& text) {
  const std::string lower = absl::AsciiStrToLower(absl::StripSuffix(text, "/"));
  const size_t mark = lower.find("://");
  if (mark == std::string::npos || mark == 0 || !HostName(lower.substr(mark + 3))) {
    return Invalid("the origin to allow is \"", text,
                   "\"; it must be SCHEME://HOST[:PORT], such as http://localhost:8060");
  }
  return std::string(absl::StripSuffix(lower, lower.starts_with("https:") ? ":443" : ":80"));
}

}  // namespace

absl::StatusOr<OriginPolicy> OriginPolicy::Make(std::vector<std::string> allowed, bool any_name) {
  for (std::string& origin : allowed) {
    RODASOLO_ASSIGN_OR_RETURN(origin, CanonicalOrigin(origin));
  }
  OriginPolicy policy;
  policy.allowed_ = std::move(allowed);
  policy.any_name_ = any_name;
  return policy;
}

bool OriginPolicy::Allows(const std::string& origin) const {
  return std::ranges::find(allowed_, absl::AsciiStrToLower(origin)) != allowed_.end();
}

// Guards against DNS rebinding, in which a site points its own name at 127.0.0.1.
absl::Status OriginPolicy::CheckPage(const std::string& host) const {
  if (any_name_ || IsFixedName(HostName(absl::AsciiStrToLower(host)).value_or("")) ||
      Allows("http://" + host) || Allows("https://" + host)) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      absl::StrCat("\"", host,
                   "\" is not a name that this server knows itself by; use localhost or its IP "
                   "address, or start it with --allow-origin"));
}

absl::Status OriginPolicy::CheckSocket(const std::string& host,
                                       const std::optional<std::string>& origin) const {
  if (!origin || Allows(*origin)) return absl::OkStatus();
  for (const char* scheme : {"http://", "https://"}) {
    if (absl::EqualsIgnoreCase(*origin, scheme + host)) return CheckPage(host);
  }
  return absl::PermissionDeniedError(
      absl::StrCat("a page from \"", *origin,
                   "\" may not use this server; if it is yours, name it with --allow-origin"));
}

}  // namespace rodasolo
