// A track's belt, as a chain of pads around its wheels.
import {
  BoxGeometry,
  InstancedMesh,
  Matrix4,
  MeshPhongMaterial,
  Quaternion,
  Vector3,
} from "../vendor/three.js";

/** @typedef {{center: Vector3, radius: number}} Circle In the chassis's frame. */

const RUBBER = new MeshPhongMaterial({ color: 0x45484f, shininess: 25, specular: 0x222222 });
const Y = new Vector3(0, 1, 0);
const ARC_STEP = 0.25; // rad between the points of an outline.
const PAD_LENGTH = 0.4; // In radii of the smallest wheel.
const MAX_PADS = 400;

/** A belt's thickness, in radii of the smallest wheel. Its outer face is at the wheels' radius. */
export const BELT_THICKNESS = 0.1;

export class Belt {
  #thickness;

  /**
   * @param {Circle[]} wheels At rest, from front to rear.
   * @param {number} width m.
   */
  constructor(wheels, width) {
    const radius = Math.min(...wheels.map((wheel) => wheel.radius));
    this.#thickness = BELT_THICKNESS * radius;
    const length = distancesAlong(outline(wheels)).at(-1) ?? 0;
    /** m between pads, at rest. */
    this.pitch = length / Math.min(MAX_PADS, Math.ceil(length / (PAD_LENGTH * radius)));
    const pad = new BoxGeometry(0.88, width, this.#thickness).translate(0, 0, this.#thickness / 2);
    /** A child of the chassis. */
    this.object = new InstancedMesh(pad, RUBBER, Math.round(length / this.pitch));
  }

  /**
   * @param {Circle[]} wheels
   * @param {number} travel m that the belt has run; positive drives forward.
   */
  update(wheels, travel) {
    const points = outline(wheels);
    const distances = distancesAlong(points);
    const length = distances[distances.length - 1];
    const { count } = this.object;
    const phase = travel / this.pitch - Math.floor(travel / this.pitch);
    let segment = 0;
    const joints = Array.from({ length: count }, (_, i) => {
      const distance = ((i + phase) / count) * length;
      while (segment + 2 < points.length && distances[segment + 1] <= distance) ++segment;
      const [from, to] = [distances[segment], distances[segment + 1]];
      return points[segment].clone().lerp(points[segment + 1], (distance - from) / (to - from));
    });
    joints.forEach((from, i) => {
      const along = from.clone().sub(joints[(i + 1) % count]);
      const pose = new Matrix4().compose(
        from.clone().addScaledVector(along, -0.5),
        new Quaternion().setFromAxisAngle(Y, Math.atan2(-along.z, along.x)),
        new Vector3(along.length(), 1, 1),
      );
      this.object.setMatrixAt(i, pose);
    });
    this.object.instanceMatrix.needsUpdate = true;
    this.object.boundingSphere = null;
  }
}

/**
 * The closed path around the wheels, in the direction in which a belt drives forward: down the
 * front, back along the bottom, and forward along the top. Each span is tangent to its two wheels.
 * @param {Circle[]} wheels From front to rear.
 */
function outline(wheels) {
  const loop = [...wheels, ...wheels.slice(1, -1).reverse()];
  // A normal at the angle a is (cos a, 0, -sin a). A span of length d and direction b has the
  // outward normal a = b - acos((r1 - r2) / d).
  const normals = loop.map(({ center, radius }, i) => {
    const next = loop[(i + 1) % loop.length];
    const { x, z } = next.center.clone().sub(center);
    const cosine = (radius - next.radius) / Math.hypot(x, z) || 0;
    return Math.atan2(-z, x) - Math.acos(Math.max(-1, Math.min(1, cosine)));
  });
  const points = loop.flatMap(({ center, radius }, i) => {
    const first = normals[(i + loop.length - 1) % loop.length];
    // The belt wraps the end wheels, and may bend either way at the others.
    const least = i === 0 || i === wheels.length - 1 ? 1e-9 : -Math.PI;
    const turn = normals[i] - first;
    const wrap = turn - 2 * Math.PI * Math.floor((turn - least) / (2 * Math.PI));
    const steps = Math.max(0, Math.floor(wrap / ARC_STEP));
    return Array.from({ length: steps + 1 }, (_, step) => {
      const angle = first + wrap * (steps > 0 ? step / steps : 0.5);
      return new Vector3(Math.cos(angle), 0, -Math.sin(angle)).multiplyScalar(radius).add(center);
    });
  });
  return [...points, points[0]];
}

/** @param {Vector3[]} points */
function distancesAlong(points) {
  let distance = 0;
  return points.map((point, i) => (distance += point.distanceTo(points[Math.max(0, i - 1)])));
}
