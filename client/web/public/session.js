// Fetches the terrain, shapes, states and ruts of the simulation that is shown. It only reads.
import { Code, hasCode } from "./connection.js";
import { GridSurface, PlaneSurface } from "./scene/surface.js";
import { World } from "./scene/world.js";
import { sleep } from "./ui/dom.js";

/** @import { Connection } from "./connection.js" */
/** @import { Body } from "./scene/bodies.js" */
/** @import { Surface } from "./scene/surface.js" */
/** @import * as v1 from "./wire.js" */

const MIN_RUT_INTERVAL = 80; // The minimum ms between requests for ruts.

/**
 * @typedef {object} Listener
 * @property {(fraction: number) => void} loading The fraction of the terrain received.
 * @property {(world: World) => void} loaded
 * @property {(state: v1.SimulationState, info: v1.SimulationInfo) => void} stepped
 * @property {(problem: string) => void} deformationUpdated Called after each fetch of ruts
 *   and particles, with an error message or "".
 */

export class Session {
  #listener;
  #lifetime = new AbortController();
  /** @type {v1.DeformationMark | undefined} */
  #mark;
  /** @type {bigint | undefined} An epoch whose soil does not support GetDeformation. */
  #unsupportedEpoch;
  #rutsStale = false;
  #fetchingRuts = false;
  /** @type {World | undefined} */
  world;

  /**
   * @param {Connection} connection
   * @param {v1.SimulationInfo} info
   * @param {Listener} listener
   */
  constructor(connection, info, listener) {
    this.connection = connection;
    this.#listener = listener;
    this.simulation = info.simulation;
    this.info = info;
  }

  /** Follows the simulation until it is deleted, or this is closed. */
  async follow() {
    const { simulation } = this;
    const [surface, { rovers, bodies }] = await Promise.all([
      this.#fetchSurface(),
      this.#fetchShapes(),
    ]);
    this.#lifetime.signal.throwIfAborted();
    const world = new World(surface, rovers, bodies);
    await this.#stream("watch", { simulation }, ({ state, info }) => {
      if (!state || !info) return;
      this.info = info;
      world.update(state);
      if (!this.world) this.#listener.loaded((this.world = world));
      this.#listener.stepped(state, info);
      void this.#refreshRuts(world);
    });
  }

  get closed() {
    return this.#lifetime.signal.aborted;
  }

  close() {
    this.#lifetime.abort();
    this.world?.dispose();
  }

  get running() {
    return this.info.pacing?.paused === false;
  }

  /**
   * @template {v1.Method} M
   * @param {M} name
   * @param {v1.Request<M>} request
   * @param {(response: v1.Response<M>) => void} receive
   */
  #stream(name, request, receive) {
    return this.connection.stream(name, request, receive, this.#lifetime.signal);
  }

  async #fetchSurface() {
    /** @type {Surface | undefined} */
    let surface;
    await this.#stream("getTerrain", { simulation: this.simulation }, ({ part }) => {
      if (part.case === "surface") {
        const { kind } = part.value;
        if (kind.case === "plane") surface = new PlaneSurface(kind.value);
        if (kind.case === "grid") surface = new GridSurface(kind.value);
      } else if (part.case === "heights" && surface instanceof GridSurface) {
        this.#listener.loading(surface.append(part.value.heights));
      }
    });
    return surface;
  }

  async #fetchShapes() {
    /** @type {v1.RoverShape[]} */
    const rovers = [];
    /** @type {Body[]} */
    const bodies = [];
    await this.#stream("getScene", { simulation: this.simulation }, ({ part }) => {
      if (part.case === "rover") rovers.push(part.value);
      if (part.case === "body") bodies.push({ ...part.value, chunks: [] });
      if (part.case === "triangles")
        bodies.at(-1)?.chunks.push(Float32Array.from(part.value.corners));
    });
    return { rovers, bodies };
  }

  /**
   * Keeps one request in flight while new states arrive, and none once they stop.
   * @param {World} world
   */
  async #refreshRuts(world) {
    this.#rutsStale = true;
    if (this.#fetchingRuts) return;
    this.#fetchingRuts = true;
    while (this.#rutsStale && !this.closed && this.info.epoch !== this.#unsupportedEpoch) {
      this.#rutsStale = false;
      const start = performance.now();
      const problem = await this.#fetchRuts(world);
      if (!this.closed) this.#listener.deformationUpdated(problem);
      // Back off from a slow soil, so that it spends most of its time on stepping.
      await sleep(problem ? 1000 : Math.max(MIN_RUT_INTERVAL, 2 * (performance.now() - start)));
    }
    this.#fetchingRuts = false;
  }

  /**
   * @param {World} world
   * @returns {Promise<string>} An error message, or "".
   */
  async #fetchRuts(world) {
    const { simulation, epoch } = this.info;
    /** @type {v1.Response<"getDeformation">[]} */
    const parts = [];
    try {
      await this.#stream("getDeformation", { simulation, since: this.#mark }, (part) =>
        parts.push(part),
      );
    } catch (error) {
      if (hasCode(error, Code.CANCELLED, Code.NOT_FOUND)) return "";
      if (!hasCode(error, Code.UNIMPLEMENTED)) return /** @type {Error} */ (error).message;
      this.#unsupportedEpoch = epoch;
      parts.length = 0;
    }
    this.#mark = parts[0]?.mark;
    if (parts[0]?.whole ?? true) world.ground?.clearRuts();
    for (const patch of parts.flatMap((part) => part.patches)) world.ground?.setRut(patch);
    world.particles.show(parts.flatMap((part) => part.particles));
    return "";
  }
}
