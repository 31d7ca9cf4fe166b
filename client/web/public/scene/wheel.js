import {
  BoxGeometry,
  CylinderGeometry,
  DoubleSide,
  Group,
  Mesh,
  MeshPhongMaterial,
  mergeGeometries,
} from "../vendor/three.js";

/** @import * as v1 from "../wire.js" */

const RIM = new MeshPhongMaterial({
  color: 0x3c3f46,
  side: DoubleSide,
  shininess: 25,
  specular: 0x222222,
});
const METAL = new MeshPhongMaterial({ color: 0xa9adb5, shininess: 50 });
const SPOKES = 6;

/**
 * A drum about Y, with spokes that show its rotation.
 * @param {v1.WheelShape} shape
 */
export function wheelObject({ radius, width, grousers }) {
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
  const drum = new CylinderGeometry(radius, radius, width, 48, 1, true);
  return new Group().add(new Mesh(drum, RIM), new Mesh(mergeGeometries(metal), METAL));
}
