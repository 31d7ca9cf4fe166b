import {
  ConeGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from "../vendor/three.js";

const Y = new Vector3(0, 1, 0);

export class Arrow {
  object = new Group();
  material = new MeshBasicMaterial();
  #shaft;
  #head;
  #headLength;

  /**
   * @param {number} radius m.
   * @param {boolean} onTop Whether it shows through whatever is in front of it.
   */
  constructor(radius, onTop) {
    this.#headLength = 7 * radius;
    this.#shaft = new Mesh(
      new CylinderGeometry(0.7 * radius, 0.7 * radius, 1, 8).translate(0, 0.5, 0),
      this.material,
    );
    this.#head = new Mesh(
      new ConeGeometry(2.2 * radius, 1, 12).translate(0, -0.5, 0),
      this.material,
    );
    this.object.add(this.#shaft, this.#head);
    this.material.depthTest = !onTop;
    this.material.transparent = onTop; // Transparent objects are drawn last.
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
