import {
  BoxGeometry,
  CylinderGeometry,
  DoubleSide,
  Group,
  Mesh,
  MeshPhongMaterial,
  Vector3,
  mergeGeometries,
} from "../vendor/three.js";
import { setPose, vector } from "./frames.js";

/** @import * as v1 from "../wire.js" */

const RIM = new MeshPhongMaterial({
  color: 0x3c3f46,
  side: DoubleSide,
  shininess: 25,
  specular: 0x222222,
});
const METAL = new MeshPhongMaterial({ color: 0xa9adb5, shininess: 50 });
const Y = new Vector3(0, 1, 0);
const SPOKES = 6;

/** A drum about Y, with spokes that show its rotation. */
export class Wheel {
  object = new Group();
  #radius;
  #outerRadius; // m, to the grousers' tips.
  #meshes;
  /** @type {import("three").TypedArray[] | undefined} The round vertices, while it is flattened. */
  #round;

  /** @param {Pick<v1.WheelShape, "radius" | "width" | "grousers">} shape */
  constructor(shape) {
    const { count = 0, height = 0 } = shape.grousers ?? {};
    this.#radius = shape.radius;
    this.#outerRadius = shape.radius + (count > 0 ? height : 0);
    this.#meshes = drum(shape);
    this.object.add(...this.#meshes);
  }

  /** @param {v1.WheelReport} report */
  update({ hub, applied, load, deflection }) {
    setPose(this.object, hub);
    if (deflection === 0 && !this.#round) return;
    // The ground's force leans from its normal by atan(traction / load), and the traction is the
    // rim force that gives the torque about the axle.
    const toWheel = this.object.quaternion.clone().invert();
    const traction = -vector(applied?.torque).applyQuaternion(toWheel).y / this.#radius;
    const normal = vector(applied?.force).applyQuaternion(toWheel).setY(0).normalize();
    normal.applyAxisAngle(Y, -Math.atan2(traction, load));
    // The flat spot is drawn slightly above the ground, or the two would flicker.
    this.#flatten(normal, deflection > 0 ? 0.99 * this.#outerRadius - deflection : Infinity);
    if (deflection === 0) this.#round = undefined;
  }

  /**
   * Moves the vertices that are beyond a plane onto it.
   * @param {Vector3} normal From the plane toward the hub.
   * @param {number} distance m from the hub to the plane.
   */
  #flatten(normal, distance) {
    const positions = this.#meshes.map(({ geometry }) => geometry.getAttribute("position"));
    const round = (this.#round ??= positions.map(({ array }) => array.slice()));
    const vertex = new Vector3();
    positions.forEach((position, part) => {
      for (let i = 0; i < position.count; ++i) {
        vertex.fromArray(round[part], 3 * i);
        vertex.addScaledVector(normal, Math.max(0, -vertex.dot(normal) - distance));
        position.setXYZ(i, vertex.x, vertex.y, vertex.z);
      }
      position.needsUpdate = true;
    });
  }
}

/** @param {Pick<v1.WheelShape, "radius" | "width" | "grousers">} shape */
function drum({ radius, width, grousers }) {
  /**
   * Copies of a box, evenly spaced about the axle. The first points along -Z.
   * @param {number} count
   * @param {{thickness: number, width: number, from: number, to: number}} box m.
   */
  const around = (count, { thickness, width, from, to }) =>
    Array.from({ length: count }, (_, i) =>
      new BoxGeometry(thickness, width, to - from)
        .translate(0, 0, -(from + to) / 2)
        .rotateY((2 * Math.PI * i) / count),
    );
  const { count = 0, height = 0 } = grousers ?? {};
  const metal = [
    new CylinderGeometry(0.24 * radius, 0.24 * radius, 0.9 * width, 16),
    ...around(SPOKES, { thickness: 0.07 * radius, width: 0.7 * width, from: 0, to: 0.97 * radius }),
    ...around(height > 0 ? count : 0, {
      thickness: radius * Math.min(0.05, 2 / count),
      width,
      from: 0.96 * radius,
      to: radius + height,
    }),
  ];
  const rim = new CylinderGeometry(radius, radius, width, 48, 1, true);
  return [new Mesh(rim, RIM), new Mesh(mergeGeometries(metal), METAL)];
}
