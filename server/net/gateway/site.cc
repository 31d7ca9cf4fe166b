#include "net/gateway/site.h"

#include <string>
#include <vector>

#include "io/wire/schema.h"
#include "net/gateway/methods.h"
#include "net/gateway/viewer_files.h"
#include "rodasolo/v1/gateway.pb.h"

namespace rodasolo {
namespace {

std::string Schema() {
  std::vector files = {v1::GatewayFrame::descriptor()->file()};
  for (const auto* service : CarriedServices()) files.push_back(service->file());
  return SchemaOf(files).SerializeAsString();
}

std::string_view MediaType(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".svg")) return "image/svg+xml";
  return "text/plain; charset=utf-8";
}

}  // namespace

std::optional<Resource> FindResource(std::string_view path) {
  if (path == "/schema.binpb") {
    static const std::string schema = Schema();
    return Resource{"application/x-protobuf", schema};
  }
  if (path == "/") path = "/index.html";
  for (const ViewerFile& file : ViewerFiles()) {
    if (file.path == path) return Resource{MediaType(path), file.bytes};
  }
  return std::nullopt;
}

}  // namespace rodasolo
