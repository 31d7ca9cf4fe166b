// The arrows of the forces on a rover: one for each wheel, and one for each of its contacts.
import { Group } from "../vendor/three.js";
import { partColor } from "../ui/colors.js";
import { Arrow } from "./arrow.js";
import { vector } from "./frames.js";

/** @import { Vector3 } from "three" */
/** @import * as v1 from "../wire.js" */

export class Forces {
  object = new Group();
  /** The force that an arrow of one metre represents, in N. */
  newtonsPerMetre = 1;
  /** @type {string[]} The wheels' names, then those of other colliders as they first touch. */
  parts = [];
  /** @type {Arrow[]} */
  wheels = [];
  /** @type {Arrow[]} Those beyond the state's contacts are hidden. */
  contacts = [];
  #size;
  #meanLoad = 0; // N.
  #samples = 0;

  /** @param {number} size The rover's size, in m. */
  constructor(size) {
    this.#size = size;
  }

  /**
   * @param {v1.RoverState} state
   * @param {Vector3[]} tails Where each wheel's arrow starts.
   */
  update({ wheels, contacts }, tails) {
    if (this.parts.length === 0) this.parts.push(...wheels.map(({ name }) => name));
    this.#updateScale([
      ...wheels.map(({ load }) => load),
      ...contacts.map(({ force }) => vector(force).length()),
    ]);
    wheels.forEach(({ applied }, i) => {
      this.wheels[i] ??= this.#addArrow(false);
      this.#show(this.wheels[i], i, tails[i], applied?.force);
    });
    contacts.forEach(({ collider, point, force }, i) => {
      if (!this.parts.includes(collider)) this.parts.push(collider);
      // A contact's force points into its collider, which would hide the arrow.
      this.contacts[i] ??= this.#addArrow(true);
      this.#show(this.contacts[i], this.parts.indexOf(collider), vector(point), force);
    });
    for (const { object } of this.contacts.slice(contacts.length)) object.visible = false;
  }

  /** @param {boolean} onTop */
  #addArrow(onTop) {
    const arrow = new Arrow(0.009 * this.#size, onTop);
    this.object.add(arrow.object);
    return arrow;
  }

  /**
   * @param {Arrow} arrow
   * @param {number} part
   * @param {Vector3} tail
   * @param {v1.Vec3 | undefined} force N.
   */
  #show(arrow, part, tail, force) {
    arrow.material.color.set(partColor(part));
    const direction = vector(force).divideScalar(this.newtonsPerMetre);
    arrow.set(tail, direction.clampLength(0, 2 * this.#size));
  }

  /**
   * Scales the arrows so that a typical load is a third of the rover's size, in any gravity. The
   * mean is weighted by load, so that wheels in the air do not lengthen the arrow of a belly.
   * @param {number[]} loads N.
   */
  #updateScale(loads) {
    const total = loads.reduce((sum, load) => sum + load, 0);
    if (!(total > 0)) return;
    const typical = loads.reduce((sum, load) => sum + load * load, 0) / total;
    this.#meanLoad += (typical - this.#meanLoad) / ++this.#samples;
    const idealScale = (3 * this.#meanLoad) / this.#size;
    if (this.#samples === 1 || Math.abs(Math.log2(idealScale / this.newtonsPerMetre)) > 0.6) {
      this.newtonsPerMetre = Number(idealScale.toPrecision(1));
    }
  }
}
