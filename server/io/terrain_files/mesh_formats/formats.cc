#include "io/terrain_files/mesh_formats/formats.h"

#include <array>
#include <utility>

namespace rodasolo {

void MeshPart::AddFace(std::span<const uint32_t> face) {
  if (face.size() < 3) return;
  corners.insert(corners.end(), face.begin(), face.end());
  face_sizes.push_back(static_cast<uint32_t>(face.size()));
}

void MeshPart::AddStrip(std::span<const uint32_t> strip) {
  for (size_t i = 0; i + 2 < strip.size(); ++i) {
    AddFace(std::array{strip[i], strip[i + 1 + i % 2], strip[i + 2 - i % 2]});
  }
}

void MeshPart::AddFan(std::span<const uint32_t> fan) {
  for (size_t i = 1; i + 1 < fan.size(); ++i) AddFace(std::array{fan[0], fan[i], fan[i + 1]});
}

MeshScene MeshScene::Of(MeshPart part) {
  MeshScene scene;
  scene.parts.push_back(std::move(part));
  scene.instances.emplace_back();
  return scene;
}

}  // namespace rodasolo
