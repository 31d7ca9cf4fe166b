#include "io/terrain_files/mesh_import.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/error.h"

namespace rodasolo {
namespace {

std::string PercentDecoded(std::string path) {
  for (size_t at = path.find('%'); at != std::string::npos && at + 2 < path.size();
       at = path.find('%', at + 1)) {
    if (!absl::ascii_isxdigit(path[at + 1]) || !absl::ascii_isxdigit(path[at + 2])) continue;
    path.replace(at, 3, 1, static_cast<char>(std::stoi(path.substr(at + 1, 2), nullptr, 16)));
  }
  return path;
}

class AllowedFiles : public Assimp::DefaultIOSystem {
 public:
  explicit AllowedFiles(const MeshImport& import) : import_(import) {}

  bool Exists(const char* path) const override { return import_.may_open(path); }

  Assimp::IOStream* Open(const char* path, const char* mode) override {
    // glTF writes a space in a file's name as %20, which assimp leaves as it is.
    const std::string name = Exists(path) ? path : PercentDecoded(path);
    return Exists(name.c_str()) ? DefaultIOSystem::Open(name.c_str(), mode) : nullptr;
  }

 private:
  const MeshImport& import_;
};

const aiScene* ReadScene(const std::string& path, Assimp::Importer& importer) {
  // Otherwise assimp tries about fifty other importers on a file that does not match its extension.
  const std::string format = ExtensionOf(path).substr(1);
  for (size_t i = importer.GetImporterCount(); i-- > 0;) {
    if (absl::StrContains(importer.GetImporterInfo(i)->mFileExtensions, format)) continue;
    importer.UnregisterLoader(importer.GetImporter(i));
  }
  constexpr unsigned kSteps = aiProcess_Triangulate | aiProcess_ValidateDataStructure;
  std::ifstream file(path, std::ios::binary);
  std::string start(3, ' ');
  file.read(start.data(), 3);
  if (start != "\xEF\xBB\xBF" || IsGltf(path)) return importer.ReadFile(path, kSteps);
  // assimp silently drops a first line that starts with a byte-order mark.
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return importer.ReadFileFromMemory(text.data(), text.size(), kSteps, format.c_str());
}

bool IsTriangle(const aiFace& face) { return face.mNumIndices == 3; }

// Counts every instance, because a small file can instance one mesh many times.
uint64_t CountTriangles(const std::vector<uint64_t>& per_mesh, const aiNode& node) {
  uint64_t count = 0;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) count += per_mesh[index];
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    count += CountTriangles(per_mesh, *child);
  }
  return count;
}

// The parent's `basis` and `origin` map its frame to the file's root frame.
void AddNode(const aiScene& scene, const aiNode& node, const Mat3& parent_basis,
             const Vec3& parent_origin, const MeshImport& import) {
  const aiMatrix4x4& m = node.mTransformation;
  Mat3 basis;
  basis << m.a1, m.a2, m.a3, m.b1, m.b2, m.b3, m.c1, m.c2, m.c3;
  basis = parent_basis * basis;
  const Vec3 origin = parent_origin + parent_basis * Vec3(m.a4, m.b4, m.c4);
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    const aiMesh& mesh = *scene.mMeshes[index];
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (!IsTriangle(face)) continue;
      Triangle triangle;
      for (size_t i = 0; i < 3; ++i) {
        const aiVector3D& vertex = mesh.mVertices[face.mIndices[i]];
        triangle[i] = origin + basis * Vec3(vertex.x, vertex.y, vertex.z);
      }
      import.add(triangle);
    }
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    AddNode(scene, *child, basis, origin, import);
  }
}

}  // namespace

std::string ExtensionOf(const std::string& path) {
  return absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
}

bool IsGltf(const std::string& path) {
  return ExtensionOf(path) == ".gltf" || ExtensionOf(path) == ".glb";
}

absl::Status ImportMesh(const std::string& path, const MeshImport& import) {
  Assimp::Importer importer;
  importer.SetIOHandler(new AllowedFiles(import));  // The importer deletes it.
  const aiScene* scene = ReadScene(path, importer);
  if (scene == nullptr || scene->mRootNode == nullptr) return Invalid(importer.GetErrorString());
  std::vector<uint64_t> per_mesh;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    per_mesh.push_back(std::ranges::count_if(std::span(mesh->mFaces, mesh->mNumFaces), IsTriangle));
  }
  import.begin(CountTriangles(per_mesh, *scene->mRootNode));
  AddNode(*scene, *scene->mRootNode, Mat3::Identity(), Vec3::Zero(), import);
  return absl::OkStatus();
}

}  // namespace rodasolo
