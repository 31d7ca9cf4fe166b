// A rover: its chassis's box, its colliders, wheels and belts, and tubes between its joints.
import {
  Box3,
  BoxGeometry,
  CylinderGeometry,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshPhongMaterial,
  SphereGeometry,
  Vector3,
} from "../vendor/three.js";
import { BELT_THICKNESS, Belt } from "./belt.js";
import { Forces } from "./forces.js";
import { setPose, vector } from "./frames.js";
import { convexGeometry } from "./shapes.js";
import { Wheel } from "./wheel.js";

/** @import { Object3D } from "three" */
/** @import * as v1 from "../wire.js" */

const SHELL = new MeshPhongMaterial({ color: 0xe4e2dc, emissive: 0x56565a, shininess: 40 });
const DECK = new MeshPhongMaterial({ color: 0x24405f, shininess: 70, specular: 0x334455 });
const LAMP = new MeshBasicMaterial({ color: 0xffc15e });
const TUBE = new MeshPhongMaterial({ color: 0x858a93, emissive: 0x202024, shininess: 60 });
// The offset puts a collider in front of the chassis's box where their faces coincide.
const COLLIDER = new MeshPhongMaterial({
  color: 0xe8b730,
  emissive: 0x30240a,
  shininess: 40,
  polygonOffset: true,
  polygonOffsetUnits: -4,
});
const Y = new Vector3(0, 1, 0);

/** @type {v1.JointKind.PRISMATIC} */
const PRISMATIC = 2;

export class Rover {
  object = new Group();
  chassis = new Group();
  #shape;
  #box;
  #tubeRadius; // m; the radius of a tube.
  #rod; // The geometry of a tube.
  #links;
  #wheels;

  /** @param {v1.RoverShape} shape */
  constructor(shape) {
    this.#shape = shape;
    this.#box = new Box3().setFromCenterAndSize(vector(shape.boxCenter), vector(shape.size));
    this.colliders = shape.colliders.map((collider) => {
      const mesh = new Mesh(convexGeometry(collider.geometry), COLLIDER);
      setPose(mesh, collider);
      return mesh;
    });
    const bounds = this.#box.clone();
    for (const collider of this.colliders) bounds.expandByObject(collider);
    for (const wheel of shape.wheels) bounds.expandByPoint(vector(wheel.position));
    const radius = Math.max(0, ...shape.wheels.map((wheel) => wheel.shape?.radius ?? 0));
    /** The rover's approximate size, in m. */
    this.size = bounds.getSize(new Vector3()).length() + radius;
    const tubeRadius = (this.#tubeRadius = this.size * 0.011);
    this.#rod = new CylinderGeometry(tubeRadius, tubeRadius, 1, 10).translate(0, 0.5, 0);

    if (!shape.boxIsBounds) this.#buildChassis();
    const ball = new SphereGeometry(1.7 * tubeRadius, 12, 8);
    const strut = () => ({ tube: new Mesh(this.#rod, TUBE), joint: new Mesh(ball, TUBE) });
    // A link's frame maps rest positions to the world.
    this.#links = shape.links.map(() => ({ ...strut(), frame: new Group() }));
    this.#wheels = shape.wheels.map((_, i) => ({
      ...strut(),
      axle: new Mesh(this.#rod, TUBE),
      wheel: this.#buildWheel(i),
    }));
    this.belts = shape.belts.map(({ wheels, width }) => {
      const atRest = this.#circles(wheels, (i) => vector(shape.wheels[i].position));
      return new Belt(atRest, width);
    });
    this.#mountColliders();
    for (const belt of this.belts) this.chassis.add(belt.object);
    this.object.add(this.chassis);
    for (const { tube, joint, frame } of this.#links) this.object.add(tube, joint, frame);
    for (const { tube, joint, axle, wheel } of this.#wheels)
      this.object.add(tube, joint, axle, wheel.object);
    this.object.traverse((part) => (part.castShadow = part.receiveShadow = true));
    this.forces = new Forces(this.size);
    this.object.add(this.forces.object);
  }

  get wheels() {
    return this.#wheels.map(({ wheel }, i) => ({
      drum: wheel.object,
      arrow: this.forces.wheels[i].object,
    }));
  }

  /** @param {v1.RoverState} state */
  update(state) {
    setPose(this.chassis, state.chassis);
    this.chassis.updateMatrix();
    const pivots = this.#moveLinks(state);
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
    const tails = this.#shape.wheels.map((mounted, i) => {
      const { tube, joint, axle, wheel } = this.#wheels[i];
      wheel.update(state.wheels[i]);
      const { position, quaternion } = wheel.object;
      // The strut is drawn on the inboard side of the wheel, and the arrow on the other.
      const outward = Y.clone()
        .applyQuaternion(quaternion)
        .multiplyScalar(Math.sign(mounted.position?.y || 1));
      const clearance = (mounted.shape?.width ?? 0) / 2 + 2 * this.#tubeRadius;
      joint.position.copy(position).addScaledVector(outward, -clearance);
      stretch(axle, joint.position, position);
      const mount = vector(mounted.position).multiply(new Vector3(0.8, 0.5, 1));
      stretch(tube, anchor(mounted.parent, mount), joint.position);
      return position.clone().addScaledVector(outward, clearance);
    });
    const toChassis = this.chassis.matrix.clone().invert();
    this.#shape.belts.forEach(({ wheels }, i) => {
      const circles = this.#circles(wheels, (wheel) =>
        vector(state.wheels[wheel].hub?.position).applyMatrix4(toChassis),
      );
      this.belts[i].update(circles, state.wheels[wheels[0]].spinAngle * circles[0].radius);
    });
    this.forces.update(state, tails);
  }

  /**
   * @param {number[]} wheels Their indices.
   * @param {(wheel: number) => Vector3} centerOf
   */
  #circles(wheels, centerOf) {
    return wheels.map((i) => ({
      center: centerOf(i),
      radius: this.#shape.wheels[i].shape?.radius ?? 0,
    }));
  }

  /** @param {number} index */
  #buildWheel(index) {
    const { radius = 0, width = 0, grousers } = this.#shape.wheels[index].shape ?? {};
    if (!this.#shape.belts.some(({ wheels }) => wheels.includes(index)))
      return new Wheel({ radius, width, grousers });
    // A road wheel is drawn smaller, to fit inside its belt.
    return new Wheel({ radius: (1 - BELT_THICKNESS) * radius, width: 0.9 * width });
  }

  /** @param {number | undefined} link */
  #frameOf(link) {
    return link === undefined ? this.chassis : this.#links[link].frame;
  }

  // Puts each collider on its link. A tube holds one that touches nothing else on that link.
  #mountColliders() {
    const { colliders, links } = this.#shape;
    const bounds = this.colliders.map((mesh) =>
      new Box3().setFromObject(mesh).expandByScalar(this.#tubeRadius),
    );
    colliders.forEach(({ parent, geometry }, i) => {
      const mesh = this.colliders[i];
      const frame = this.#frameOf(parent).add(mesh);
      const isHeld = colliders.some(
        (other, j) => j < i && other.parent === parent && bounds[j].intersectsBox(bounds[i]),
      );
      if (isHeld) return;
      const from =
        parent === undefined
          ? this.#box.clampPoint(mesh.position, new Vector3())
          : vector(links[parent].position);
      // A tube ends at a box's nearest point, so that it stays out of a bucket.
      const to = new Vector3();
      if (geometry?.kind.case === "box")
        mesh.geometry.boundingBox?.clampPoint(
          from.clone().applyMatrix4(mesh.matrix.clone().invert()),
          to,
        );
      const tube = new Mesh(this.#rod, TUBE);
      stretch(tube, from, to.applyMatrix4(mesh.matrix));
      frame.add(tube);
    });
  }

  // A deck and lamps are added within the box to mark its top and its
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
   * Forward kinematics: moves the links' frames, and returns the position of each joint.
   * @param {v1.RoverState} state
   */
  #moveLinks(state) {
    return this.#shape.links.map((link, i) => {
      const [axis, pivot] = [vector(link.axis), vector(link.position)];
      const travel = state.joints[i]?.position ?? 0;
      const step = new Matrix4();
      if (link.joint === PRISMATIC) {
        step.setPosition(axis.multiplyScalar(travel));
      } else {
        step.makeRotationAxis(axis, travel);
        step.setPosition(pivot.clone().sub(pivot.clone().applyMatrix4(step)));
      }
      const { matrix, position, quaternion, scale } = this.#links[i].frame;
      matrix.multiplyMatrices(this.#frameOf(link.parent).matrix, step);
      matrix.decompose(position, quaternion, scale);
      return pivot.applyMatrix4(matrix);
    });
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
