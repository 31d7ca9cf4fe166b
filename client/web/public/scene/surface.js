// The undisturbed terrain. A position (u, v) is measured in cells from its corner, along x and y.
import { Vector2 } from "../vendor/three.js";
import { vector } from "./frames.js";

/** @import * as v1 from "../wire.js" */
/** @typedef {PlaneSurface | GridSurface} Surface */

export class PlaneSurface {
  flat = true;
  cell = new Vector2(1, 1); // m.
  cells = new Vector2(2 ** 18, 2 ** 18); // Effectively infinite.
  corner = this.cells.clone().multiplyScalar(-0.5); // m.
  #point;
  #normal;

  /** @param {v1.GroundPlane} plane */
  constructor(plane) {
    this.#point = vector(plane.point);
    this.#normal = vector(plane.normal);
  }

  /**
   * @param {number} u
   * @param {number} v
   */
  height(u, v) {
    const x = this.corner.x + u - this.#point.x;
    const y = this.corner.y + v - this.#point.y;
    return this.#point.z - (this.#normal.x * x + this.#normal.y * y) / this.#normal.z;
  }
}

export class GridSurface {
  flat = false;
  #heights; // m above #datum, so that single precision is enough at any elevation.
  #datum = NaN;
  #filled = 0;

  /** @param {v1.Grid} grid */
  constructor(grid) {
    this.cell = new Vector2(grid.cell?.x, grid.cell?.y);
    this.cells = new Vector2(grid.columns - 1, grid.rows - 1);
    this.corner = new Vector2(grid.corner?.x, grid.corner?.y);
    this.#heights = new Float32Array(grid.columns * grid.rows);
  }

  /**
   * Appends the next heights, and returns the fraction received so far.
   * @param {number[]} heights
   */
  append(heights) {
    if (Number.isNaN(this.#datum)) this.#datum = heights.find(Number.isFinite) ?? NaN;
    for (const height of heights) this.#heights[this.#filled++] = height - this.#datum;
    return this.#filled / this.#heights.length;
  }

  /**
   * Interpolates on the same two triangles in each cell as the server's collision detection.
   * Returns NaN outside the grid and in a hole.
   * @param {number} u
   * @param {number} v
   */
  height(u, v) {
    if (!(u >= 0 && v >= 0 && u <= this.cells.x && v <= this.cells.y)) return NaN;
    const columns = this.cells.x + 1;
    const first = Math.floor(v) * columns + Math.floor(u);
    const far = Math.max(u % 1, v % 1);
    const near = Math.min(u % 1, v % 1);
    // Skip corners with zero weight, so that a hole's NaN does not spread to its rim.
    let height = (1 - far) * this.#heights[first];
    if (far > near) height += (far - near) * this.#heights[first + (u % 1 > v % 1 ? 1 : columns)];
    if (near > 0) height += near * this.#heights[first + columns + 1];
    return this.#datum + height;
  }
}
