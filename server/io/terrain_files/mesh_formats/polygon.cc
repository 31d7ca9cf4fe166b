#include "io/terrain_files/mesh_formats/polygon.h"

#include <algorithm>
#include <array>
#include <utility>

namespace rodasolo {
namespace {

void ClipEars(std::span<const uint32_t> face, MeshPart& part) {
  const size_t size = face.size();
  const auto at = [&](size_t corner) -> const Vec3& { return part.vertices[face[corner]]; };
  Vec3 normal = Vec3::Zero();
  for (size_t i = 1; i + 1 < size; ++i) normal += (at(i) - at(0)).cross(at(i + 1) - at(0));
  // Positive where the path from a through b to c turns the way that the face winds.
  const auto turn = [&](size_t a, size_t b, size_t c) {
    return normal.dot((at(b) - at(a)).cross(at(c) - at(a)));
  };

  std::vector<size_t> next(size);
  std::vector<size_t> reflex;  // Only such a corner can lie within an ear.
  for (size_t i = 0; i < size; ++i) {
    next[i] = (i + 1) % size;
    if (turn((i + size - 1) % size, i, next[i]) <= 0) reflex.push_back(i);
  }
  size_t a = 0;
  size_t misses = 0;
  for (size_t left = size; left >= 3;) {
    const size_t b = next[a];
    const size_t c = next[b];
    const auto blocks = [&](size_t p) {
      return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && at(p) != at(a) &&
             at(p) != at(b) && at(p) != at(c);
    };
    // A face that crosses itself runs out of ears, and the rest of it becomes a fan.
    if (left > 3 && misses < left) {
      if (!(turn(a, b, c) > 0) || std::ranges::any_of(reflex, blocks)) {
        a = b;
        ++misses;
        continue;
      }
      misses = 0;
      std::erase(reflex, b);
    }
    part.AddFace(std::array{face[a], face[b], face[c]});
    next[a] = c;
    --left;
  }
}

}  // namespace

void Triangulate(MeshPart& part) {
  if (part.corners.size() == 3 * part.face_sizes.size()) return;
  const std::vector<uint32_t> corners = std::exchange(part.corners, {});
  size_t first = 0;
  for (const uint32_t size : std::exchange(part.face_sizes, {})) {
    ClipEars(std::span(corners).subspan(first, size), part);
    first += size;
  }
}

}  // namespace rodasolo
