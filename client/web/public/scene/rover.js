// A rover: its chassis's box, its wheels, and a tube for each link, from joint to joint.
import {
  Box3,
  BoxGeometry,
  ConeGeometry,
  CylinderGeometry,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  SphereGeometry,
  Vector3,
} from "../vendor/three.js";
import { wheelColor } from "../ui/colors.js";
import { setPose, vector } from "./frames.js";
import { wheelObject } from "./wheel.js";

/** @import { Object3D } from "three" */
/** @import * as v1 from "../wire.js" */

const SHELL = new MeshPhongMaterial({ color: 0xe4e2dc, emissive: 0x56565a, shininess: 40 });
const DECK = new MeshPhongMaterial({ color: 0x24405f, shininess: 70, specular: 0x334455 });
const LAMP = new MeshBasicMaterial({ color: 0xffc15e });
const TUBE = new MeshPhongMaterial({ color: 0x858a93, emissive: 0x202024, shininess: 60 });
const Y = new Vector3(0, 1, 0);

/** @type {v1.JointKind.PRISMATIC} */
const PRISMATIC = 2;

export class Rover {
  object = new Group();
  chassis = new Group();
  arrows = new Group();
  /** The force that an arrow of one metre represents, in N. */
  newtonsPerMetre = 1;
  #shape;
  #box;
  #tubeRadius; // m; the radius of a tube.
  #links;
  #wheels;
  #meanLoad = 0; // N per wheel.
  #samples = 0;

  /** @param {v1.RoverShape} shape */
  constructor(shape) {
    this.#shape = shape;
    this.#box = new Box3().setFromCenterAndSize(vector(shape.boxCenter), vector(shape.size));
    const bounds = this.#box.clone();
    for (const wheel of shape.wheels) bounds.expandByPoint(vector(wheel.position));
    const radius = Math.max(0, ...shape.wheels.map((wheel) => wheel.shape?.radius ?? 0));
    /** The rover's approximate size, in m. */
    this.size = bounds.getSize(new Vector3()).length() + radius;
    this.#tubeRadius = this.size * 0.011;

    this.#buildChassis();
    const rod = new CylinderGeometry(this.#tubeRadius, this.#tubeRadius, 1, 10).translate(
      0,
      0.5,
      0,
    );
    const ball = new SphereGeometry(1.7 * this.#tubeRadius, 12, 8);
    const strut = () => ({ tube: new Mesh(rod, TUBE), joint: new Mesh(ball, TUBE) });
    this.#links = shape.links.map(strut);
    this.#wheels = shape.wheels.map((wheel, i) => ({
      ...strut(),
      axle: new Mesh(rod, TUBE),
      drum: wheel.shape ? wheelObject(wheel.shape) : new Group(),
      arrow: new Arrow(wheelColor(i), 0.8 * this.#tubeRadius),
    }));
    this.object.add(this.chassis);
    for (const { tube, joint } of [...this.#links, ...this.#wheels]) this.object.add(tube, joint);
    for (const { axle, drum } of this.#wheels) this.object.add(axle, drum);
    this.object.traverse((part) => (part.castShadow = part.receiveShadow = true));
    for (const { arrow } of this.#wheels) this.arrows.add(arrow.object);
    this.object.add(this.arrows);
  }

  get wheels() {
    return this.#wheels.map(({ drum, arrow }) => ({ drum, arrow: arrow.object }));
  }

  /** @param {v1.RoverState} state */
  update(state) {
    setPose(this.chassis, state.chassis);
    this.chassis.updateMatrix();
    const pivots = this.#pivots(state);
    /** @type {(parent: number | undefined, near: Vector3) => Vector3} */
    const anchor = (parent, near) =>
      parent === undefined
        ? this.#box.clampPoint(near, near).applyMatrix4(this.chassis.matrix)
        : pivots[parent];

    this.#shape.links.forEach((link, i) => {
      const { tube, joint } = this.#links[i];
      joint.position.copy(pivots[i]);
      stretch(tube, anchor(link.parent, vector(link.position)), pivots[i]);
    });
    this.#updateArrowScale(state);
    this.#shape.wheels.forEach((wheel, i) => {
      const { tube, joint, axle, drum, arrow } = this.#wheels[i];
      const { hub, applied } = state.wheels[i];
      setPose(drum, hub);
      // The strut is drawn on the inboard side of the wheel, clear of the drum.
      const outward = Y.clone()
        .applyQuaternion(drum.quaternion)
        .multiplyScalar(Math.sign(wheel.position?.y || 1));
      const clearance = (wheel.shape?.width ?? 0) / 2 + 2 * this.#tubeRadius;
      joint.position.copy(drum.position).addScaledVector(outward, -clearance);
      stretch(axle, joint.position, drum.position);
      const mount = vector(wheel.position).multiply(new Vector3(0.8, 0.5, 1));
      stretch(tube, anchor(wheel.parent, mount), joint.position);
      const force = vector(applied?.force)
        .divideScalar(this.newtonsPerMetre)
        .clampLength(0, 2 * this.size);
      arrow.set(drum.position.clone().addScaledVector(outward, clearance), force);
    });
  }

  // The server gives only a box. A deck and lamps are added within it to mark its top and its
  // front.
  #buildChassis() {
    const size = this.#box.getSize(new Vector3());
    /** @type {(material: import("three").Material, share: number[], at: number[]) => void} */
    const add = (material, scale, center) => {
      const part = new Mesh(
        new BoxGeometry(...size.clone().multiply(new Vector3(...scale))),
        material,
      );
      this.#box.getCenter(part.position).add(new Vector3(...center).multiply(size));
      this.chassis.add(part);
    };
    add(SHELL, [1, 1, 1], [0, 0, 0]);
    for (const x of [-0.33, -0.06, 0.21]) add(DECK, [0.25, 0.86, 0.04], [x, 0, 0.5]);
    add(LAMP, [0.04, 0.5, 0.04], [0.42, 0, 0.5]);
    for (const y of [-0.3, 0.3]) add(LAMP, [0.01, 0.18, 0.2], [0.5, y, 0.15]);
  }

  /**
   * Forward kinematics: returns the position of each link's joint in the world.
   * @param {v1.RoverState} state
   */
  #pivots(state) {
    const { links } = this.#shape;
    /** @type {(i: number | undefined) => Matrix4} Maps rest positions to the world. */
    const motionOf = (i) => {
      if (i === undefined) return this.chassis.matrix.clone();
      const motion = motionOf(links[i].parent);
      const [axis, pivot] = [vector(links[i].axis), vector(links[i].position)];
      const travel = state.joints[i]?.position ?? 0;
      const step = new Matrix4();
      if (links[i].joint === PRISMATIC)
        return motion.multiply(step.setPosition(axis.multiplyScalar(travel)));
      step.makeRotationAxis(axis, travel);
      return motion.multiply(step.setPosition(pivot.clone().sub(pivot.clone().applyMatrix4(step))));
    };
    return links.map((link, i) => vector(link.position).applyMatrix4(motionOf(i)));
  }

  /**
   * Scales the arrows so that the mean wheel load is a third of the rover's size, in any gravity.
   * @param {v1.RoverState} state
   */
  #updateArrowScale({ wheels }) {
    const load = wheels.reduce((sum, wheel) => sum + wheel.load, 0) / wheels.length;
    if (!(load > 0)) return;
    this.#meanLoad += (load - this.#meanLoad) / ++this.#samples;
    const idealScale = (3 * this.#meanLoad) / this.size;
    if (this.#samples === 1 || Math.abs(Math.log2(idealScale / this.newtonsPerMetre)) > 0.6) {
      this.newtonsPerMetre = Number(idealScale.toPrecision(1));
    }
  }
}

class Arrow {
  object = new Group();
  #shaft;
  #head;
  #headLength;

  /**
   * @param {string} color
   * @param {number} radius m.
   */
  constructor(color, radius) {
    const material = new MeshBasicMaterial({ color });
    this.#headLength = 7 * radius;
    this.#shaft = new Mesh(
      new CylinderGeometry(0.7 * radius, 0.7 * radius, 1, 8).translate(0, 0.5, 0),
      material,
    );
    this.#head = new Mesh(new ConeGeometry(2.2 * radius, 1, 12).translate(0, -0.5, 0), material);
    this.object.add(this.#shaft, this.#head);
  }

  /**
   * @param {Vector3} from
   * @param {Vector3} direction From the arrow's tail to its tip.
   */
  set(from, direction) {
    const length = direction.length();
    this.object.visible = length > 0.1 * this.#headLength;
    this.object.position.copy(from);
    this.object.quaternion.setFromUnitVectors(Y, direction.normalize());
    this.#head.position.y = length;
    this.#head.scale.y = Math.min(this.#headLength, length / 2);
    this.#shaft.scale.y = length - this.#head.scale.y;
  }
}

/**
 * @param {Object3D} tube One metre along its Y.
 * @param {Vector3} from
 * @param {Vector3} to
 */
function stretch(tube, from, to) {
  const direction = to.clone().sub(from);
  tube.position.copy(from);
  tube.scale.y = Math.max(direction.length(), 1e-6);
  tube.quaternion.setFromUnitVectors(Y, direction.normalize());
}
