// The particles of a particle soil, coloured by their speed.
import {
  Color,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
} from "../vendor/three.js";
import { vector } from "./frames.js";

/** @import * as v1 from "../wire.js" */

// The colours at 1 cm/s or less, at 10 cm/s, and at 1 m/s or more, as in style.css's legend.
const [STILL, SLOW, FAST] = [0xc09468, 0xe1502a, 0xfff38a].map((hex) => new Color(hex));

// Particles are drawn one diameter closer to the camera, so that the top layer shows through the
// terrain's surface.
const MATERIAL = new MeshLambertMaterial();
MATERIAL.onBeforeCompile = (/** @type {{vertexShader: string}} */ shader) => {
  shader.vertexShader = shader.vertexShader.replace(
    "#include <project_vertex>",
    `#include <project_vertex>
    mvPosition.xyz -= instanceMatrix[0][0] * normalize(mvPosition.xyz);
    gl_Position = projectionMatrix * mvPosition;`,
  );
};

export class Particles {
  object = new Group();
  /** The number of particles. */
  count = 0;
  #geometries = [new IcosahedronGeometry(0.5, 1), new IcosahedronGeometry(0.5, 0)];
  /** @type {InstancedMesh[]} */
  #meshes = [];

  /** @param {v1.ParticleCloud[]} clouds They replace the previous ones. */
  show(clouds) {
    this.count = clouds.reduce((sum, cloud) => sum + Math.floor(cloud.positions.length / 3), 0);
    for (const mesh of this.#meshes.splice(clouds.length)) mesh.removeFromParent().dispose();
    clouds.forEach((cloud, i) => this.#fill(i, cloud));
  }

  /**
   * @param {number} index
   * @param {v1.ParticleCloud} cloud
   */
  #fill(index, { diameter, origin, positions, speeds }) {
    const count = Math.floor(positions.length / 3);
    const mesh = this.#meshFor(index, count);
    mesh.count = count;
    mesh.geometry = this.#geometries[this.count > 10000 ? 1 : 0];
    mesh.position.copy(vector(origin));
    const matrix = new Matrix4().makeScale(diameter, diameter, diameter);
    const color = new Color();
    for (let i = 0; i < count; ++i) {
      matrix.setPosition(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]);
      mesh.setMatrixAt(i, matrix);
      const level = Math.min(1, Math.log10(Math.max(speeds[i] || 0, 0.01) / 0.1));
      mesh.setColorAt(i, color.lerpColors(SLOW, level < 0 ? STILL : FAST, Math.abs(level)));
    }
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  /**
   * A cloud's size changes with every response, so its mesh has spare capacity.
   * @param {number} index
   * @param {number} count
   */
  #meshFor(index, count) {
    const old = this.#meshes.at(index);
    if (old && old.instanceMatrix.count >= count) return old;
    old?.removeFromParent().dispose();
    const mesh = new InstancedMesh(this.#geometries[0], MATERIAL, 2 * count + 1);
    mesh.setColorAt(0, STILL);
    mesh.frustumCulled = false;
    mesh.receiveShadow = true;
    this.object.add(mesh);
    return (this.#meshes[index] = mesh);
  }
}
