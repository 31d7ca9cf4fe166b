// Wavefront OBJ. Only its `v` and `f` lines bear on a shape.
#include <utility>

#include "absl/strings/str_split.h"
#include "io/terrain_files/mesh_formats/formats.h"
#include "io/terrain_files/mesh_formats/tokens.h"
#include "io/text/text.h"

namespace rodasolo {

absl::StatusOr<MeshScene> ParseObj(const MeshSource& source) {
  // Names may be in any encoding, since they are not used.
  std::string text = DecodeText(source.bytes).value_or(source.bytes);
  absl::StrReplaceAll({{" \\\n", " "}}, &text);
  MeshPart part;
  std::vector<uint32_t> face;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    absl::string_view rest = line.substr(0, line.find('#'));
    const absl::string_view keyword = TakeMeshWord(rest);
    if (keyword == "v") {
      const std::optional<Vec3> point = TakeMeshPoint(rest);
      if (!point) return DamagedMesh(Quoted(std::string(line)), " is not three numbers");
      part.vertices.push_back(*point);
    }
    if (keyword != "f") continue;
    face.clear();
    for (auto word = TakeMeshWord(rest); !word.empty(); word = TakeMeshWord(rest)) {
      int32_t number = 0;  // From 1, or backward from the latest vertex.
      if (!absl::SimpleAtoi(word.substr(0, word.find('/')), &number)) {
        return DamagedMesh(Quoted(std::string(line)), " is not a list of vertices");
      }
      face.push_back(VertexIndexOf(number < 0 ? std::ssize(part.vertices) + number : number - 1));
    }
    part.AddFace(face);
  }
  return MeshScene::Of(std::move(part));
}

}  // namespace rodasolo
