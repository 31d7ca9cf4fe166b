// The terrain, as a level-of-detail quadtree. Tiles are finer near the camera, down to the grid's
// own cells, or to the ruts' cells where there are ruts.
import { Group, Mesh, MeshLambertMaterial, Vector2 } from "../vendor/three.js";
import { Rut } from "./rut.js";
import { sandTexture } from "./sand.js";
import { SEGMENTS, tileGeometry } from "./tile.js";

/** @import { BufferGeometry, Raycaster, Vector3 } from "three" */
/** @import { Surface } from "./surface.js" */
/** @import * as v1 from "../wire.js" */

// A tile splits when the camera is within this many of its segments.
const SPLIT_DISTANCE = { plane: 16, grid: 64, ruts: 320 };
const MIN_SHADOW_RELIEF = 0.1; // m; heaps and trenches cast shadows, and ruts are too shallow to.

/**
 * @typedef {object} Tile
 * @property {number} u Its first corner, in cells.
 * @property {number} v
 * @property {number} span Its side, in cells: a power of two, which may be under 1.
 * @property {Set<Rut>} ruts The ruts that touch it.
 * @property {Tile[]} children
 * @property {Mesh<BufferGeometry>} [mesh] Only a leaf has one.
 * @property {boolean} [stale] Its ruts have changed since its mesh was made.
 */

export class Ground {
  object = new Group();
  #material;
  /** @type {Tile} */
  #root;
  /** @type {Map<string, Rut>} Keyed by their corners. */
  #ruts = new Map();
  #finestRut = Infinity; // m.
  /** Whether the ruts have changed since `refine`. */
  changed = false;

  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
    const span = 2 ** Math.ceil(Math.log2(Math.max(surface.cells.x, surface.cells.y)));
    this.#root = { u: 0, v: 0, span, ruts: new Set(), children: [] };
    const map = sandTexture(surface.flat);
    this.#material = new MeshLambertMaterial({ color: 0xd8a878, map, vertexColors: true });
  }

  /** The length of the terrain's diagonal, in m, or 0 for a plane. */
  get size() {
    return this.surface.flat ? 0 : this.surface.cells.clone().multiply(this.surface.cell).length();
  }

  /** @param {v1.SurfacePatch} patch */
  setRut({ grid, offsets }) {
    if (!grid) return;
    const key = `${grid.corner?.x} ${grid.corner?.y}`;
    const old = this.#ruts.get(key);
    if (old) this.#invalidate(this.#root, old, (tile) => tile.ruts.delete(old));
    const rut = new Rut(grid, offsets, this.surface);
    this.#ruts.set(key, rut);
    this.#finestRut = Math.min(this.#finestRut, rut.spacing);
    this.#invalidate(this.#root, rut, (tile) => tile.ruts.add(rut));
  }

  clearRuts() {
    for (const rut of this.#ruts.values())
      this.#invalidate(this.#root, rut, (tile) => tile.ruts.delete(rut));
    this.#ruts.clear();
    this.#finestRut = Infinity;
  }

  /**
   * Builds the meshes that a camera at `eye` needs, and frees the others.
   * @param {Vector3} eye
   */
  refine(eye) {
    this.changed = false;
    this.#refine(this.#root, eye);
  }

  /**
   * Returns where a ray hits the drawn triangles, and the shading normal there.
   * @param {Raycaster} ray
   */
  pick(ray) {
    const [hit] = ray.intersectObject(this.object);
    return hit?.normal && { point: hit.point, normal: hit.normal.normalize() };
  }

  dispose() {
    this.#prune(this.#root);
    this.#material.map?.dispose();
    this.#material.dispose();
  }

  /**
   * Applies `change` to each tile that a rut touches, and marks it stale. Its mesh stays until the
   * next `refine`, because it is still on the screen and may be picked.
   * @param {Tile} tile
   * @param {Rut} rut
   * @param {(tile: Tile) => void} change
   */
  #invalidate(tile, rut, change) {
    if (!rut.touches(tile)) return;
    this.changed = true;
    change(tile);
    tile.stale = true;
    for (const child of tile.children) this.#invalidate(child, rut, change);
  }

  /**
   * @param {Tile} tile
   * @param {Vector3} eye
   */
  #refine(tile, eye) {
    if (this.#needsSplit(tile, eye)) {
      this.#dropMesh(tile);
      if (tile.children.length === 0) this.#split(tile);
      for (const child of tile.children) this.#refine(child, eye);
    } else if (!tile.mesh || tile.stale) {
      this.#prune(tile);
      tile.stale = false;
      const { geometry, origin, relief } = tileGeometry(this.surface, tile);
      tile.mesh = new Mesh(geometry, this.#material);
      tile.mesh.position.copy(origin);
      tile.mesh.receiveShadow = true;
      tile.mesh.castShadow = relief > MIN_SHADOW_RELIEF;
      tile.mesh.updateMatrixWorld();
      tile.mesh.matrixAutoUpdate = false;
      this.object.add(tile.mesh);
    }
  }

  /**
   * @param {Tile} tile
   * @param {Vector3} eye
   */
  #needsSplit({ u, v, span, ruts, children }, eye) {
    const { cell, cells, corner, flat } = this.surface;
    const segment = (span / SEGMENTS) * Math.max(cell.x, cell.y);
    let splitDistance = span > SEGMENTS ? SPLIT_DISTANCE[flat ? "plane" : "grid"] : 0;
    if (ruts.size > 0 && segment > 1.4 * this.#finestRut) splitDistance = SPLIT_DISTANCE.ruts;
    if (splitDistance === 0) return false;
    const eyeInCells = new Vector2(eye.x, eye.y).sub(corner).divide(cell);
    const nearest = eyeInCells
      .clone()
      .clamp(new Vector2(u, v), new Vector2(u + span, v + span).min(cells));
    const above = eye.z - this.surface.height(nearest.x, nearest.y) || 0;
    const distance = Math.hypot(eyeInCells.sub(nearest).multiply(cell).length(), above);
    // Hysteresis, so that a camera at the threshold does not rebuild the tile repeatedly.
    return distance < splitDistance * segment * (children.length > 0 ? 1.15 : 1);
  }

  /** @param {Tile} tile */
  #split(tile) {
    const span = tile.span / 2;
    for (const v of [tile.v, tile.v + span]) {
      for (const u of [tile.u, tile.u + span]) {
        if (u >= this.surface.cells.x || v >= this.surface.cells.y) continue;
        const ruts = new Set([...tile.ruts].filter((rut) => rut.touches({ u, v, span })));
        tile.children.push({ u, v, span, ruts, children: [] });
      }
    }
  }

  /** @param {Tile} tile */
  #prune(tile) {
    this.#dropMesh(tile);
    for (const child of tile.children.splice(0)) this.#prune(child);
  }

  /** @param {Tile} tile */
  #dropMesh(tile) {
    tile.mesh?.removeFromParent().geometry.dispose();
    tile.mesh = undefined;
  }
}
