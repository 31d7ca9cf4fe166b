#include "io/terrain_files/mesh_import.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/error.h"
#include "io/terrain_files/mesh_formats/formats.h"
#include "io/terrain_files/mesh_formats/polygon.h"

namespace rodasolo {
namespace {

using MeshParser = absl::StatusOr<MeshScene> (*)(const MeshSource&);

// Null if the file's extension is not that of a mesh.
MeshParser MeshParserFor(const std::filesystem::path& path) {
  constexpr auto kParsers =
      std::to_array<std::pair<std::string_view, MeshParser>>({{".obj", ParseObj},
                                                              {".stl", ParseStl},
                                                              {".ply", ParsePly},
                                                              {".dae", ParseCollada},
                                                              {".gltf", ParseGltf},
                                                              {".glb", ParseGltf}});
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  for (const auto& [name, parser] : kParsers) {
    if (name == extension) return parser;
  }
  return nullptr;
}

absl::StatusOr<MeshScene> ParseMeshFile(const std::filesystem::path& path,
                                        const MeshImport& import) {
  const auto read = [&](const std::string& name) -> std::optional<std::string> {
    const std::filesystem::path file = path.parent_path() / name;
    if (!import.may_open(file)) return std::nullopt;
    std::string bytes(std::filesystem::file_size(file), '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return {};
    return bytes;
  };
  try {
    std::optional<std::string> bytes = read(path.filename());
    if (!bytes) return Invalid("cannot be opened");
    return MeshParserFor(path)({.bytes = *std::move(bytes), .read_file = read});
  } catch (const std::exception& error) {  // The JSON library throws, and so does a huge count.
    return DamagedMesh(error.what());
  }
}

// Near its origin, a part's rounding is negligible beside its size.
double RoundingOf(const MeshPart& part) {
  if (!part.is_single_precision || part.vertices.empty()) return 0;
  Bounds bounds;
  for (const Vec3& vertex : part.vertices) bounds.Extend({vertex, vertex});
  const double farthest = bounds.low.cwiseAbs().cwiseMax(bounds.high.cwiseAbs()).maxCoeff();
  if (!(farthest > 8 * (bounds.high - bounds.low).maxCoeff())) return 0;
  return std::ldexp(std::numeric_limits<float>::epsilon(), std::ilogb(farthest));
}

}  // namespace

bool IsMeshFile(const std::string& path) { return MeshParserFor(path) != nullptr; }

absl::Status ImportMesh(const std::string& path, const MeshImport& import) {
  RODASOLO_ASSIGN_OR_RETURN(MeshScene scene, ParseMeshFile(path, import));
  std::vector<double> roundings;
  size_t points = 0;
  for (MeshPart& part : scene.parts) {
    if (std::ranges::any_of(part.corners, [&](uint32_t i) { return i >= part.vertices.size(); })) {
      return DamagedMesh("a face uses a vertex that is not among its ", part.vertices.size());
    }
    Triangulate(part);
    roundings.push_back(RoundingOf(part));
    points += part.vertices.size();
  }

  // Every instance counts, because a small file can instance one part many times.
  uint64_t count = 0;
  MeshTraits traits{.up_axis = scene.up_axis};
  for (const MeshInstance& instance : scene.instances) {
    count += scene.parts[instance.part].face_sizes.size();
    const double scale = instance.transform.linear().colwise().norm().maxCoeff();
    traits.rounding = std::max(traits.rounding, scale * roundings[instance.part]);
  }
  if (count == 0 && points == 0) return Invalid("has no faces; is it the right file?");
  if (count == 0) {
    return Invalid("has ", points, " points but no faces; make a surface from the point cloud ",
                   "first, as MeshLab and CloudCompare can");
  }

  import.begin(count, traits);
  for (const auto& [index, transform] : scene.instances) {
    const MeshPart& part = scene.parts[index];
    const bool is_mirrored = transform.linear().determinant() < 0;
    for (size_t first = 0; first < part.corners.size(); first += 3) {
      Triangle triangle;
      for (size_t i = 0; i < 3; ++i)
        triangle[i] = transform * part.vertices[part.corners[first + i]];
      if (is_mirrored) std::swap(triangle[1], triangle[2]);
      import.add(triangle);
    }
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
