// Turns the server's shapes into geometries.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  Vector3,
} from "../vendor/three.js";

/** @import * as v1 from "../wire.js" */
/** @typedef {"box" | "sphere" | "cylinder"} Primitive */

/**
 * A primitive of unit size, which `scaleOf` stretches to any other.
 * @param {Primitive} kind
 * @param {boolean} coarse Whether to use few triangles, for a scene with very many shapes.
 */
export function unitGeometry(kind, coarse = false) {
  if (kind === "box") return new BoxGeometry();
  if (kind === "sphere") return new IcosahedronGeometry(1, coarse ? 1 : 4);
  return new CylinderGeometry(1, 1, 1, coarse ? 12 : 32).rotateX(Math.PI / 2);
}

/** @param {v1.Geometry["kind"] | v1.BodyShape["shape"]} shape */
export function scaleOf(shape) {
  if (shape.case === "box") return new Vector3().copy(shape.value);
  if (shape.case !== "cylinder")
    return new Vector3().setScalar(shape.case === "sphere" ? shape.value : 1);
  const { radius, length } = shape.value;
  return new Vector3(radius, radius, length);
}

/** @param {v1.Geometry | undefined} geometry */
export function convexGeometry(geometry) {
  const kind = geometry?.kind;
  if (kind?.case === undefined) return triangleGeometry([]);
  if (kind.case === "hull") return meshGeometry(kind.value);
  const { x, y, z } = scaleOf(kind);
  return unitGeometry(kind.case).scale(x, y, z);
}

/** @param {v1.Mesh} mesh */
function meshGeometry({ vertices, triangles }) {
  const corners = triangles.flatMap((i) => vertices.slice(3 * i, 3 * i + 3));
  return triangleGeometry([Float32Array.from(corners)]);
}

/** @param {Float32Array[]} chunks The coordinates of each triangle's three corners. */
export function triangleGeometry(chunks) {
  const corners = new Float32Array(chunks.reduce((count, chunk) => count + chunk.length, 0));
  let filled = 0;
  for (const chunk of chunks) {
    corners.set(chunk, filled);
    filled += chunk.length;
  }
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(corners, 3));
  geometry.computeVertexNormals();
  return geometry;
}
