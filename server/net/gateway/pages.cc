#include "net/gateway/pages.h"

#include <algorithm>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "io/wire/schema.h"
#include "net/gateway/relay.h"
#include "net/gateway/viewer_files.h"
#include "rodasolo/v1/gateway.pb.h"

namespace rodasolo {
namespace {

// The FileDescriptorSet of everything that /ws relays.
std::string GatewaySchema() {
  std::vector files = {v1::GatewayFrame::descriptor()->file()};
  for (const auto* service : RelayedServices()) files.push_back(service->file());
  return SchemaOf(files).SerializeAsString();
}

const char* MediaType(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".svg")) return "image/svg+xml";
  return "text/plain; charset=utf-8";
}

Page TextPage(unsigned status, absl::string_view text) {
  return {status, "text/plain; charset=utf-8", absl::StrCat(text, "\n")};
}

std::vector<absl::string_view> SubprotocolsOf(const PageRequest& request) {
  return absl::StrSplit(request.subprotocols, absl::ByAnyChar(", \t"), absl::SkipEmpty());
}

}  // namespace

std::optional<Page> AnswerRequest(const PageRequest& request, const GatewaySettings& settings,
                                  const OriginPolicy& origins) {
  if (request.path == "/ws") {
    if (!request.upgrades) return TextPage(426, "/ws is a WebSocket; the viewer is at /");
    const absl::Status allowed = origins.CheckSocket(request.host, request.origin);
    if (!allowed.ok()) return TextPage(403, allowed.message());
    return std::nullopt;
  }
  if (!request.reads) return TextPage(405, "only GET and HEAD are served here");
  // Probes and scrapers may use any host name, so these routes skip the origin check.
  if (request.path == "/healthz") return TextPage(200, "alive");
  if (request.path == "/readyz") {
    return settings.ready() ? TextPage(200, "ready") : TextPage(503, "starting or stopping");
  }
  const absl::Status known = settings.security.CheckCaller(request.authorization, request.is_owner);
  // A 401 would make the viewer ask for a token, although the server has none.
  if (absl::IsPermissionDenied(known)) return TextPage(403, known.message());
  if (request.path == "/metrics") {
    if (!known.ok()) return TextPage(401, known.message());
    return Page{200, "text/plain; version=0.0.4; charset=utf-8", settings.metrics()};
  }
  if (const absl::Status allowed = origins.CheckPage(request.host); !allowed.ok()) {
    return TextPage(403, allowed.message());
  }
  if (request.path == "/schema.binpb") {
    static const std::string schema = GatewaySchema();
    return Page{200, "application/x-protobuf", schema};
  }
  const std::string path = request.path == "/" ? "/index.html" : request.path;
  for (const ViewerFile& file : ViewerFiles()) {
    if (file.path == path) return Page{200, MediaType(path), std::string(file.bytes)};
  }
  return TextPage(404, "nothing is here; the viewer is at /, the WebSocket at /ws");
}

absl::Status CheckSocketCaller(const PageRequest& request, const Security& security) {
  for (absl::string_view offer : SubprotocolsOf(request)) {
    std::string token;
    if (absl::ConsumePrefix(&offer, "bearer.") && absl::WebSafeBase64Unescape(offer, &token)) {
      return security.CheckCaller("Bearer " + token, request.is_owner);
    }
  }
  return security.CheckCaller(request.authorization, request.is_owner);
}

bool OffersSubprotocol(const PageRequest& request) {
  return std::ranges::count(SubprotocolsOf(request), absl::string_view(kSubprotocol)) > 0;
}

}  // namespace rodasolo
