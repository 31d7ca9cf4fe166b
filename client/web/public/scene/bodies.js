// Rocks, boxes, platforms and sensor volumes.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  Quaternion,
  Vector3,
} from "../vendor/three.js";
import { setPose, rotation, vector } from "./frames.js";

/** @import * as v1 from "../wire.js" */
/** @typedef {v1.BodyShape & {chunks: Float32Array[]}} Body With a mesh's triangle vertices. */

const SHARED_STYLE = { flatShading: true, side: DoubleSide };
const ROCK = new MeshLambertMaterial({ ...SHARED_STYLE, color: 0x86705f });
const PLATFORM = new MeshLambertMaterial({ ...SHARED_STYLE, color: 0x7890a8 });
const SENSOR = new MeshLambertMaterial({
  ...SHARED_STYLE,
  color: 0x55ddbb,
  transparent: true,
  opacity: 0.22,
  depthWrite: false,
});

export class Bodies {
  object = new Group();
  /** @type {{mesh: Mesh, motion: v1.Motion | undefined}[]} */
  #moving = [];

  /** @param {Body[]} bodies */
  constructor(bodies) {
    // A generated terrain may have 100,000 rocks, so each shape is instanced in one draw call.
    const unitShapes = {
      box: new BoxGeometry(),
      sphere: new IcosahedronGeometry(1, bodies.length > 2000 ? 1 : 4),
    };
    /** @type {{box: Matrix4[], sphere: Matrix4[]}} */
    const rocks = { box: [], sphere: [] };
    for (const { name, shape, motion, sensor, chunks } of bodies) {
      const moves =
        vector(motion?.linearVelocity).length() + vector(motion?.angularVelocity).length() > 0;
      const unit = shape.case === "box" || shape.case === "sphere" ? shape.case : undefined;
      const scale = new Vector3().setScalar(shape.case === "sphere" ? shape.value : 1);
      if (shape.case === "box") scale.copy(shape.value);
      if (unit && !moves && !sensor) {
        rocks[unit].push(
          new Matrix4().compose(vector(motion?.position), rotation(motion?.orientation), scale),
        );
        continue;
      }
      const mesh = new Mesh(
        unit ? unitShapes[unit] : triangles(chunks),
        sensor ? SENSOR : moves ? PLATFORM : ROCK,
      );
      mesh.name = name;
      mesh.scale.copy(scale);
      setPose(mesh, motion);
      this.#add(mesh, !sensor);
      if (moves) this.#moving.push({ mesh, motion });
    }
    for (const unit of /** @type {const} */ (["box", "sphere"])) {
      if (rocks[unit].length === 0) continue;
      const mesh = new InstancedMesh(unitShapes[unit], ROCK, rocks[unit].length);
      rocks[unit].forEach((matrix, i) => mesh.setMatrixAt(i, matrix));
      this.#add(mesh, true);
    }
  }

  /** @param {number} time s. */
  update(time) {
    for (const { mesh, motion } of this.#moving) {
      setPose(mesh, motion);
      mesh.position.addScaledVector(vector(motion?.linearVelocity), time);
      const spin = vector(motion?.angularVelocity);
      const angle = spin.length() * time;
      mesh.quaternion.premultiply(new Quaternion().setFromAxisAngle(spin.normalize(), angle));
    }
  }

  /**
   * @param {Mesh} mesh
   * @param {boolean} solid
   */
  #add(mesh, solid) {
    mesh.castShadow = mesh.receiveShadow = solid;
    this.object.add(mesh);
  }
}

/** @param {Float32Array[]} chunks */
function triangles(chunks) {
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
