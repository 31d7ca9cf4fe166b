// Rocks, boxes, platforms, loose bodies and sensor volumes.
import {
  DoubleSide,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  Quaternion,
  Vector3,
} from "../vendor/three.js";
import { setPose, rotation, vector } from "./frames.js";
import { scaleOf, triangleGeometry, unitGeometry } from "./shapes.js";

/** @import { Material } from "three" */
/** @import * as v1 from "../wire.js" */
/** @typedef {v1.BodyShape & {chunks: Float32Array[]}} Body With a mesh's triangle vertices. */
/** @typedef {{mesh: InstancedMesh, index: number, scale: Vector3}} Instance */

const SHARED_STYLE = { flatShading: true, side: DoubleSide };
const ROCK = new MeshLambertMaterial({ ...SHARED_STYLE, color: 0x86705f });
const LOOSE = new MeshLambertMaterial({ ...SHARED_STYLE, color: 0x9c9c98 });
const PLATFORM = new MeshLambertMaterial({ ...SHARED_STYLE, color: 0x7890a8 });
const SENSOR = new MeshLambertMaterial({
  ...SHARED_STYLE,
  color: 0x55ddbb,
  transparent: true,
  opacity: 0.22,
  depthWrite: false,
});
const HIDDEN = new Vector3(0, 0, 0); // A scale.

export class Bodies {
  object = new Group();
  #coarse;
  /** @type {{mesh: Mesh, motion: v1.Motion | undefined}[]} */
  #moving = [];
  /** @type {Instance[]} In the order of the state's bodies. */
  #loose;

  /** @param {Body[]} bodies */
  constructor(bodies) {
    this.#coarse = bodies.length > 2000;
    /** @type {Body[]} */
    const rocks = [];
    for (const body of bodies.filter(({ loose }) => !loose)) {
      const { name, shape, motion, sensor } = body;
      const moves =
        vector(motion?.linearVelocity).length() + vector(motion?.angularVelocity).length() > 0;
      if (!moves && !sensor) {
        rocks.push(body);
        continue;
      }
      const mesh = new Mesh(this.#geometryOf(body), sensor ? SENSOR : PLATFORM);
      mesh.name = name;
      mesh.scale.copy(scaleOf(shape));
      setPose(mesh, motion);
      this.#add(mesh, !sensor);
      if (moves) this.#moving.push({ mesh, motion });
    }
    this.#addInstances(rocks, ROCK);
    this.#loose = this.#addInstances(
      bodies.filter(({ loose }) => loose),
      LOOSE,
    );
  }

  /** @param {v1.SimulationState} state */
  update({ time, bodies }) {
    for (const { mesh, motion } of this.#moving) {
      setPose(mesh, motion);
      mesh.position.addScaledVector(vector(motion?.linearVelocity), time);
      const spin = vector(motion?.angularVelocity);
      const angle = spin.length() * time;
      mesh.quaternion.premultiply(new Quaternion().setFromAxisAngle(spin.normalize(), angle));
    }
    bodies.forEach(({ motion, outOfBounds }, i) => {
      const instance = this.#loose[i];
      place(outOfBounds ? { ...instance, scale: HIDDEN } : instance, motion);
    });
  }

  /**
   * A terrain may have 100,000 rocks, so all those of one primitive are drawn in one call.
   * @param {Body[]} bodies
   * @param {Material} material
   * @returns {Instance[]} One for each body.
   */
  #addInstances(bodies, material) {
    /** @type {Map<unknown, number[]>} The indices of the bodies that share each geometry. */
    const batches = new Map();
    bodies.forEach(({ shape }, i) => {
      const key = shape.case === "triangles" ? i : shape.case;
      if (!batches.has(key)) batches.set(key, []);
      batches.get(key)?.push(i);
    });
    /** @type {Instance[]} */
    const instances = new Array(bodies.length);
    for (const batch of batches.values()) {
      const mesh = new InstancedMesh(this.#geometryOf(bodies[batch[0]]), material, batch.length);
      // Instances are relative to the first, so that single precision is enough far from the origin.
      mesh.position.copy(vector(bodies[batch[0]].motion?.position));
      this.#add(mesh, true);
      batch.forEach((i, index) => {
        instances[i] = { mesh, index, scale: scaleOf(bodies[i].shape) };
        place(instances[i], bodies[i].motion);
      });
    }
    return instances;
  }

  /** @param {Body} body */
  #geometryOf({ shape, chunks }) {
    if (shape.case === undefined || shape.case === "triangles") return triangleGeometry(chunks);
    return unitGeometry(shape.case, this.#coarse);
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

/**
 * @param {Instance} instance
 * @param {v1.Motion | undefined} motion
 */
function place({ mesh, index, scale }, motion) {
  const position = vector(motion?.position).sub(mesh.position);
  mesh.setMatrixAt(index, new Matrix4().compose(position, rotation(motion?.orientation), scale));
  mesh.instanceMatrix.needsUpdate = true;
  mesh.boundingSphere = null; // It is computed again when it is needed.
}
