// The triangles of one tile of ground.
import { BufferAttribute, BufferGeometry, Vector3 } from "../vendor/three.js";
import { SAND_PERIOD } from "./sand.js";

/** @import { Tile } from "./ground.js" */
/** @import { Surface } from "./surface.js" */

/** The maximum number of segments along a tile's side. */
export const SEGMENTS = 32;

/**
 * Builds a tile's mesh. Positions are relative to the returned `origin`, so that single precision
 * is enough far from the world's origin.
 * @param {Surface} surface
 * @param {Tile} tile
 */
export function tileGeometry(surface, { u, v, span, ruts }) {
  const { cell, cells, corner } = surface;
  const minStep = surface.flat ? span : Math.min(span, 1);
  const step = ruts.size > 0 ? span / SEGMENTS : Math.max(span / SEGMENTS, minStep);
  const columns = Math.ceil(Math.min(span, cells.x - u) / step) + 1;
  const rows = Math.ceil(Math.min(span, cells.y - v) / step) + 1;

  const side = span / step + 3; // With a border, for slopes.
  const offsets = new Float32Array(side * side);
  for (const rut of ruts) rut.addTo(offsets, { u: u - step, v: v - step, step, side });

  const origin = new Vector3(
    corner.x + u * cell.x,
    corner.y + v * cell.y,
    surface.height(u, v) || 0,
  );
  const vertices = new Vertices(columns * rows + 2 * (columns + rows), origin);
  const ground = new Uint8Array(columns * rows); // 0 in a hole.
  const slopeStep = Math.max(step, 1);
  for (let j = 0; j < rows; ++j) {
    for (let i = 0; i < columns; ++i) {
      const a = Math.min(u + i * step, cells.x);
      const b = Math.min(v + j * step, cells.y);
      const z = surface.height(a, b);
      const k = (j + 1) * side + i + 1;
      const east =
        derivative(surface.height(a - slopeStep, b), z, surface.height(a + slopeStep, b)) /
        slopeStep;
      const north =
        derivative(surface.height(a, b - slopeStep), z, surface.height(a, b + slopeStep)) /
        slopeStep;
      ground[j * columns + i] = Number(!Number.isNaN(z));
      vertices.add(
        (a - u) * cell.x,
        (b - v) * cell.y,
        z + offsets[k] - origin.z || 0,
        (east + (offsets[k + 1] - offsets[k - 1]) / (2 * step)) / cell.x,
        (north + (offsets[k + side] - offsets[k - side]) / (2 * step)) / cell.y,
        shade(offsets[k]),
      );
    }
  }

  /** @type {number[]} */
  const index = [];
  for (let j = 0; j + 1 < rows; ++j) {
    for (let first = j * columns; first + 1 < (j + 1) * columns; ++first) {
      const last = first + columns + 1;
      if (!ground[first] || !ground[last]) continue;
      if (ground[first + 1]) index.push(first, first + 1, last);
      if (ground[last - 1]) index.push(first, last, last - 1);
    }
  }

  // A skirt hangs from the rim, to close the cracks beside a coarser tile. At the wall of a trench,
  // a crack is as tall as the wall.
  const relief = [...ruts].reduce((most, rut) => Math.max(most, rut.relief), 0);
  const depth =
    surface.flat && ruts.size === 0 ? 0.05 : 2 * (step * Math.max(cell.x, cell.y) + relief);
  const rim = rimOf(columns, rows);
  const skirt = rim.map((vertex) => vertices.addBelow(vertex, depth));
  rim.forEach((from, i) => {
    const next = (i + 1) % rim.length;
    if (!ground[from] || !ground[rim[next]]) return;
    index.push(from, skirt[i], skirt[next], from, skirt[next], rim[next]);
  });
  return { geometry: vertices.geometry().setIndex(index), origin, relief };
}

/**
 * The height's derivative per sample: a central difference, or a one-sided one beside a hole.
 * @param {number} before
 * @param {number} here
 * @param {number} after
 */
function derivative(before, here, after) {
  return Number.isNaN(after - before) ? after - here || here - before || 0 : (after - before) / 2;
}

/**
 * Compacted soil is darker and heaped soil lighter, so that even a rut of a few millimetres shows.
 * @param {number} offset m above the undisturbed surface.
 */
function shade(offset) {
  if (offset >= 0) return 1 + 0.15 * Math.min(1, offset / 0.005);
  return 1 - 0.35 * Math.min(1, -offset / 0.003) - 0.2 * Math.min(1, -offset / 0.06);
}

/**
 * The vertices around a lattice, anticlockwise.
 * @param {number} columns
 * @param {number} rows
 */
function rimOf(columns, rows) {
  const half = [];
  for (let i = 0; i + 1 < columns; ++i) half.push(i);
  for (let j = 1; j < rows; ++j) half.push(j * columns - 1);
  return [...half, ...half.map((vertex) => columns * rows - 1 - vertex)];
}

class Vertices {
  #count = 0;
  #origin;
  #attributes;

  /**
   * @param {number} capacity
   * @param {Vector3} origin
   */
  constructor(capacity, origin) {
    const attributeOf = (/** @type {number} */ size) =>
      new BufferAttribute(new Float32Array(capacity * size), size);
    this.#attributes = {
      position: attributeOf(3),
      normal: attributeOf(3),
      color: attributeOf(3),
      uv: attributeOf(2),
    };
    this.#origin = origin;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} z
   * @param {number} east The slope along x.
   * @param {number} north The slope along y.
   * @param {number} brightness
   */
  add(x, y, z, east, north, brightness) {
    const { position, normal, color, uv } = this.#attributes;
    const i = this.#count++;
    const scale = 1 / Math.sqrt(1 + east * east + north * north);
    position.setXYZ(i, x, y, z);
    normal.setXYZ(i, -east * scale, -north * scale, scale);
    color.setXYZ(i, brightness, brightness, brightness);
    uv.setXY(
      i,
      ((this.#origin.x % SAND_PERIOD) + x) / SAND_PERIOD,
      ((this.#origin.y % SAND_PERIOD) + y) / SAND_PERIOD,
    );
  }

  /**
   * Adds a copy of a vertex, lower down, and returns its index.
   * @param {number} vertex
   * @param {number} depth m.
   */
  addBelow(vertex, depth) {
    const { position, normal, color, uv } = this.#attributes;
    for (const attribute of [position, normal, color, uv])
      attribute.copyAt(this.#count, attribute, vertex);
    position.setZ(this.#count, position.getZ(vertex) - depth);
    return this.#count++;
  }

  geometry() {
    const geometry = new BufferGeometry();
    for (const [name, attribute] of Object.entries(this.#attributes))
      geometry.setAttribute(name, attribute);
    return geometry;
  }
}
