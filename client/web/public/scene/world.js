// Everything that is drawn for one simulation.
import { Group, InstancedMesh, Mesh } from "../vendor/three.js";
import { Bodies } from "./bodies.js";
import { Ground } from "./ground.js";
import { Particles } from "./particles.js";
import { Rover } from "./rover.js";

/** @import * as v1 from "../wire.js" */

export class World {
  object = new Group();
  particles = new Particles();

  /**
   * @param {import("./surface.js").Surface | undefined} surface
   * @param {v1.RoverShape[]} rovers
   * @param {import("./bodies.js").Body[]} bodies
   */
  constructor(surface, rovers, bodies) {
    this.ground = surface && new Ground(surface);
    this.bodies = new Bodies(bodies);
    this.rovers = rovers.map((shape) => new Rover(shape));
    for (const part of [this.ground, this.bodies, this.particles, ...this.rovers]) {
      if (part) this.object.add(part.object);
    }
  }

  /** @param {v1.SimulationState} state */
  update(state) {
    this.bodies.update(state);
    this.rovers.forEach((rover, i) => rover.update(state.rovers[i]));
  }

  /** Frees its GPU resources. */
  dispose() {
    this.ground?.dispose();
    this.object.removeFromParent().traverse((part) => {
      if (part instanceof InstancedMesh) part.dispose();
      if (part instanceof Mesh) part.geometry.dispose();
    });
  }
}
