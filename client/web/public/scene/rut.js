import { Vector2 } from "../vendor/three.js";
import { SEGMENTS } from "./tile.js";

/** @import { Surface } from "./surface.js" */
/** @import * as v1 from "../wire.js" */

/**
 * A patch of deformed surface, in the terrain's cell coordinates. It fades to zero one node beyond
 * its edge, so adjacent patches sum to one bilinear surface with no seam.
 */
export class Rut {
  /** Its greatest depth or height, in m. */
  relief = 0;
  #columns;
  #rows;
  #offsets;
  #step;
  #low;
  #high;

  /**
   * @param {v1.Grid} grid
   * @param {number[]} offsets
   * @param {Surface} surface
   */
  constructor(grid, offsets, surface) {
    const cell = new Vector2(grid.cell?.x, grid.cell?.y);
    this.spacing = Math.min(cell.x, cell.y); // m.
    // With a border of zeros.
    this.#columns = grid.columns + 2;
    this.#rows = grid.rows + 2;
    this.#offsets = new Float32Array(this.#columns * this.#rows);
    offsets.forEach((offset, i) => {
      const row = Math.floor(i / grid.columns) + 1;
      this.#offsets[row * this.#columns + (i % grid.columns) + 1] = offset || 0;
      this.relief = Math.max(this.relief, Math.abs(offset) || 0);
    });
    this.#low = new Vector2(grid.corner?.x, grid.corner?.y)
      .sub(cell)
      .sub(surface.corner)
      .divide(surface.cell);
    this.#step = cell.divide(surface.cell);
    this.#high = new Vector2(this.#columns - 1, this.#rows - 1).multiply(this.#step).add(this.#low);
  }

  /**
   * Whether it overlaps a tile, including the border of one segment used for the tile's normals.
   * @param {{u: number, v: number, span: number}} tile
   */
  touches({ u, v, span }) {
    const before = span / SEGMENTS;
    const after = span + before;
    return (
      this.#low.x < u + after &&
      this.#high.x > u - before &&
      this.#low.y < v + after &&
      this.#high.y > v - before
    );
  }

  /**
   * Adds its offsets to a square lattice of `side` by `side` samples, the first at (u, v).
   * @param {Float32Array} samples
   * @param {{u: number, v: number, step: number, side: number}} lattice
   */
  addTo(samples, { u, v, step, side }) {
    const firstColumn = Math.max(0, Math.ceil((this.#low.x - u) / step));
    for (let j = Math.max(0, Math.ceil((this.#low.y - v) / step)); j < side; ++j) {
      const y = Math.max(0, (v + j * step - this.#low.y) / this.#step.y);
      if (y >= this.#rows - 1) break;
      for (let i = firstColumn; i < side; ++i) {
        const x = Math.max(0, (u + i * step - this.#low.x) / this.#step.x);
        if (x >= this.#columns - 1) break;
        const first = Math.floor(y) * this.#columns + Math.floor(x);
        const south = this.#interpolateRow(first, x % 1);
        samples[j * side + i] +=
          south + (y % 1) * (this.#interpolateRow(first + this.#columns, x % 1) - south);
      }
    }
  }

  /**
   * @param {number} node
   * @param {number} fraction The fraction of the way to the next node.
   */
  #interpolateRow(node, fraction) {
    return this.#offsets[node] + fraction * (this.#offsets[node + 1] - this.#offsets[node]);
  }
}
