// The child is sent a path. It asks permission to open each file, and then sends triangles or an
// error.

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "io/child_process/child_process.h"
#include "io/terrain_files/mesh_import.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

constexpr const char* kMeshRole = "mesh";
constexpr uint64_t kMaxChildText = 1 << 16;  // Bytes.

// The child's limits are a fixed amount plus a multiple of its files' size.
constexpr uint64_t kChildBytes = uint64_t{256} << 20;
constexpr uint64_t kChildBytesPerByte = 100;
constexpr double kChildSeconds = 20;  // Of CPU time, until it starts to send triangles.
constexpr double kChildBytesPerSecond = 100'000;

struct ChildHeader {
  enum class Kind : uint64_t { kMayOpen, kError, kTriangles };
  Kind kind;
  uint64_t count;  // Of the bytes or the triangles that follow.
  MeshTraits traits;
};

[[gnu::constructor]] void ReadMeshIfChild() {
  if (!BecomeChild(kMeshRole)) return;
  const std::string path = ReceiveTextFromParent();
  std::FILE* parent = fdopen(STDIN_FILENO, "w");
  if (parent == nullptr) _exit(1);
  const auto send = [parent](const void* bytes, size_t size) {
    if (std::fwrite(bytes, 1, size, parent) != size) _exit(1);
  };
  const auto send_text = [&](ChildHeader::Kind kind, const std::string& text) {
    const ChildHeader header{kind, std::min<uint64_t>(text.size(), kMaxChildText)};
    send(&header, sizeof header);
    send(text.data(), header.count);
    std::fflush(parent);
  };
  const absl::Status status = ImportMesh(
      path, {.may_open =
                 [&](const std::string& file) {
                   send_text(ChildHeader::Kind::kMayOpen, file);
                   char allowed = 0;
                   return read(STDIN_FILENO, &allowed, 1) == 1 && allowed != 0;
                 },
             .begin =
                 [&](uint64_t count, const MeshTraits& traits) {
                   const ChildHeader header{ChildHeader::Kind::kTriangles, count, traits};
                   send(&header, sizeof header);
                 },
             .add = [&](const Triangle& triangle) { send(&triangle, sizeof triangle); }});
  if (!status.ok()) send_text(ChildHeader::Kind::kError, std::string(status.message()));
  std::fflush(parent);
  _exit(0);
}

// The parent's side.
class MeshChild {
 public:
  MeshChild(ChildProcess& child, const std::string& path, const ResourceLimits& limits)
      : child_(child), limits_(limits), path_(path) {}

  absl::StatusOr<MeshFile> Run() {
    child_.SendText(path_);
    MayOpen(path_);
    for (;;) {
      ChildHeader header{};
      RODASOLO_RETURN_IF_ERROR(Receive(&header, sizeof header));
      if (header.kind == ChildHeader::Kind::kTriangles) {
        budget_.seconds = kInfinity;
        RODASOLO_ASSIGN_OR_RETURN(std::vector<Triangle> triangles, ReceiveTriangles(header.count));
        return MeshFile{std::move(triangles), header.traits};
      }
      std::string text(std::min(header.count, kMaxChildText), ' ');
      RODASOLO_RETURN_IF_ERROR(Receive(text.data(), text.size()));
      if (header.kind != ChildHeader::Kind::kMayOpen) {
        EscapeNonUtf8(text);  // It may quote the file.
        return Invalid(text);
      }
      const char allowed = MayOpen(text) ? 1 : 0;
      send(child_.socket(), &allowed, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    }
  }

 private:
  // A mesh file names other files. It may open only regular files under its own folder.
  bool MayOpen(const std::filesystem::path& file) {
    const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
    const std::filesystem::path inside =
        file.lexically_normal().lexically_relative(folder.lexically_normal());
    if (inside.empty() || *inside.begin() == ".." || !limits_.CheckFile(file).ok()) {
      return false;
    }
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(file, error);  // Only a plain file has one.
    if (error) return false;
    if (opened_.insert(inside).second) {
      budget_.bytes += kChildBytesPerByte * size;
      budget_.seconds += static_cast<double>(size) / kChildBytesPerSecond;
    }
    return true;
  }

  // The vector grows as triangles arrive, so a claimed count alone allocates nothing.
  absl::StatusOr<std::vector<Triangle>> ReceiveTriangles(uint64_t count) {
    RODASOLO_RETURN_IF_ERROR(limits_.CheckTerrainNodes(count));
    RODASOLO_RETURN_IF_ERROR(limits_.CheckMemory(count * sizeof(Triangle)));
    std::vector<Triangle> triangles;
    for (size_t done = 0; done < count; done = triangles.size()) {
      const size_t more = std::min<uint64_t>(count - done, 4096);
      triangles.resize(done + more);
      RODASOLO_RETURN_IF_ERROR(Receive(&triangles[done], more * sizeof(Triangle)));
    }
    return triangles;
  }

  absl::Status Receive(void* out, size_t size) {
    return child_.Receive(out, size, budget_, limits_);
  }

  ChildProcess& child_;
  const ResourceLimits& limits_;
  const std::string path_;
  std::set<std::filesystem::path> opened_;
  ChildBudget budget_{kChildBytes, kChildSeconds};
};

}  // namespace

absl::StatusOr<MeshFile> ImportInChildProcess(const std::string& path,
                                              const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(const auto child, ChildProcess::Start(kMeshRole));
  return MeshChild(*child, path, limits).Run();
}

}  // namespace rodasolo
