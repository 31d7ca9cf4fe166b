// The scene uses the server's frame: right-handed, Z up, in metres.
import { Quaternion, Vector3 } from "../vendor/three.js";

/** @import * as v1 from "../wire.js" */

export const UP = new Vector3(0, 0, 1);

/** @param {v1.Vec3 | undefined} v */
export function vector(v) {
  return new Vector3(v?.x, v?.y, v?.z);
}

/** @param {v1.Quaternion | undefined} q */
export function rotation(q) {
  return new Quaternion(q?.x, q?.y, q?.z, q?.w);
}

/**
 * @param {import("three").Object3D} object
 * @param {Pick<v1.Motion, "position" | "orientation"> | undefined} motion
 */
export function setPose(object, motion) {
  object.position.copy(vector(motion?.position));
  object.quaternion.copy(rotation(motion?.orientation));
}
