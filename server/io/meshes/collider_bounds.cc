#include "io/meshes/collider_bounds.h"

#include "io/meshes/mesh_keys.h"

namespace rodasolo {

Eigen::AlignedBox3d BoundsOfCollider(const v1::Collider& collider) {
  const Mat3 axes = OrientationOfAngles(collider.rotation_deg()).toRotationMatrix();
  const Vec3 position = FromProto(collider.position());
  if (collider.has_hull()) return BoundsOfVertices(collider.hull(), axes).translate(position);
  Vec3 half = Vec3::Constant(collider.sphere());
  if (collider.has_box()) half = axes.cwiseAbs() * FromProto(collider.box()) / 2;
  if (collider.has_cylinder()) {
    half = collider.cylinder().length() / 2 * axes.col(2).cwiseAbs() +
           collider.cylinder().radius() * axes.leftCols<2>().rowwise().norm();
  }
  return {Vec3(position - half), Vec3(position + half)};
}

Eigen::AlignedBox3d BoundsOfVertices(const v1::Mesh& mesh, const Mat3& axes) {
  Eigen::AlignedBox3d bounds;
  for (int i = 0; i + 2 < mesh.vertices_size(); i += 3) {
    bounds.extend(Vec3(axes * Vec3(mesh.vertices().data() + i)));
  }
  return bounds;
}

}  // namespace rodasolo
