// STL, as text or binary.
#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "io/terrain_files/mesh_formats/formats.h"
#include "io/terrain_files/mesh_formats/tokens.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

constexpr size_t kStlHeaderBytes = 84;  // It ends with the number of facets.
constexpr size_t kStlFacetBytes = 50;   // A normal and three corners as floats, and a colour.

MeshScene ParseBinaryStl(absl::string_view facets) {
  MeshPart part{.is_single_precision = true};
  for (; !facets.empty(); facets.remove_prefix(kStlFacetBytes)) {
    const auto first = static_cast<uint32_t>(part.vertices.size());
    for (size_t corner = 1; corner <= 3; ++corner) {
      const char* at = facets.data() + 12 * corner;
      part.vertices.emplace_back(StoredNumberAt<float>(at), StoredNumberAt<float>(at + 4),
                                 StoredNumberAt<float>(at + 8));
    }
    part.AddFace(std::array{first, first + 1, first + 2});
  }
  return MeshScene::Of(std::move(part));
}

absl::StatusOr<MeshScene> ParseTextStl(absl::string_view text) {
  MeshPart part;
  std::vector<uint32_t> face;
  for (auto word = TakeMeshWord(text); !word.empty(); word = TakeMeshWord(text)) {
    if (!absl::EqualsIgnoreCase(word, "outer")) continue;
    if (!absl::EqualsIgnoreCase(TakeMeshWord(text), "loop")) continue;
    face.clear();
    while (absl::EqualsIgnoreCase(word = TakeMeshWord(text), "vertex")) {
      const std::optional<Vec3> point = TakeMeshPoint(text);
      if (!point) break;
      face.push_back(static_cast<uint32_t>(part.vertices.size()));
      part.vertices.push_back(*point);
    }
    if (!absl::EqualsIgnoreCase(word, "endloop") || face.size() < 3) {
      return DamagedMesh("facet ", part.face_sizes.size() + 1, " lacks three whole vertices");
    }
    part.AddFace(face);
  }
  return MeshScene::Of(std::move(part));
}

}  // namespace

absl::StatusOr<MeshScene> ParseStl(const MeshSource& source) {
  // Many binary files also start with "solid", so the size decides.
  const absl::string_view bytes = source.bytes;
  size_t size = kStlHeaderBytes;
  if (bytes.size() >= size) {
    size += kStlFacetBytes * static_cast<size_t>(StoredNumberAt<uint32_t>(&bytes[size - 4]));
  }
  if (bytes.size() != size) {
    const std::string text = DecodeText(source.bytes).value_or(source.bytes);
    if (text.find('\0') == std::string::npos) return ParseTextStl(text);
  }
  if (bytes.size() < size) return DamagedMesh("it is cut short");
  return ParseBinaryStl(bytes.substr(kStlHeaderBytes, size - kStlHeaderBytes));
}

}  // namespace rodasolo
