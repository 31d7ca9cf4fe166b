// Everything that the page can do to a simulation. A Control exists only from when the user takes
// control until it is handed back, so a page that is watching has no means to change anything.

/** @import { Connection } from "./connection.js" */
/** @import { Session } from "./session.js" */
/** @import { Drive } from "./ui/driver.js" */
/** @import * as v1 from "./wire.js" */
/** @typedef {Pick<v1.Pacing, "speed" | "paused" | "commandTimeout">} Pacing */

/**
 * Equal for pacings that mean the same.
 * @param {Pacing | undefined} pacing
 */
function keyOf(pacing) {
  return pacing ? [pacing.speed ?? 1, pacing.paused, pacing.commandTimeout ?? 1].join() : "";
}

export class Control {
  #connection;
  #isOwner;
  #lastInTurn = Promise.resolve();
  /** @type {Map<string, Drive>} Each rover's newest, until it is sent. */
  #unsent = new Map();
  #hasDriven = false;
  /** @type {Pacing | undefined} The clock before this page changed it. Undefined is lock-step. */
  #ownersPacing;
  /** @type {Set<string>} The keys of the pacings that this page has found or caused since then. */
  #knownPacings = new Set();

  /**
   * @param {Session} session It is replaced when the page reconnects.
   * @param {() => Connection} connection The current one.
   * @param {boolean} isOwner The user has just created the simulation, so its clock was never
   *   anyone else's, and stays as the user leaves it.
   */
  constructor(session, connection, isOwner) {
    this.session = session;
    this.#connection = connection;
    this.#isOwner = isOwner;
  }

  /** @param {{paused?: boolean, speed?: number}} change */
  pace(change) {
    return this.#inTurn(async () => {
      const { session } = this;
      const before = session.info.pacing;
      const { speed, commandTimeout } = before ?? {};
      const pacing = { speed, commandTimeout, paused: !session.running, ...change };
      if (!this.#holdsClock) {
        this.#ownersPacing = before;
        this.#knownPacings = new Set([keyOf(before)]);
      }
      // The server pauses the clock by itself if a step fails.
      this.#knownPacings.add(keyOf(pacing)).add(keyOf({ ...pacing, paused: true }));
      const { info } = await this.#call("setPacing", { pacing });
      session.info = info ?? session.info;
    });
  }

  async step() {
    if (this.session.running) await this.pace({ paused: true });
    await this.#call("step", {});
  }

  async reset() {
    await this.#call("reset", {});
  }

  async delete() {
    await this.#call("deleteSimulation", {});
  }

  /**
   * @param {string} text YAML with a `soil` key.
   * @param {AbortSignal} signal
   */
  async setSoil(text, signal) {
    await this.#call("setSoil", { source: { case: "text", value: text } }, signal);
  }

  /**
   * @param {string} rover
   * @param {Drive} command
   */
  drive(rover, command) {
    this.#hasDriven = true;
    this.#unsent.set(rover, command);
    return this.#inTurn(async () => {
      const commands = [...this.#unsent].map(([rover, command]) => ({ rover, command }));
      this.#unsent.clear();
      if (commands.length > 0) await this.#call("sendCommands", { commands, temporary: true });
    });
  }

  /** Returns the clock and the rovers to their owner. */
  handBack() {
    return this.#inTurn(async () => {
      for (const call of this.#handBackCalls()) await call();
    });
  }

  /** Hands back from a page that is closing, and so cannot wait for any answer. */
  handBackAtOnce() {
    this.#unsent.clear();
    void Promise.allSettled(this.#handBackCalls().map(async (call) => call()));
  }

  /**
   * The rovers go back before the clock, so that the owner's next step is under its own commands;
   * and again after it, since those commands can lapse for as long as the wall clock runs.
   * @returns {(() => Promise<unknown>)[]}
   */
  #handBackCalls() {
    const rovers = () => this.#call("sendCommands", { handBack: true });
    const clock = () => this.#call("setPacing", { pacing: this.#ownersPacing });
    if (this.#holdsClock && !this.#isOwner) return [rovers, clock, rovers];
    return this.#hasDriven ? [rovers] : [];
  }

  /** Whether this page has changed the clock, and no other client has done so since. */
  get #holdsClock() {
    return this.#knownPacings.has(keyOf(this.session.info.pacing));
  }

  /**
   * @template {v1.Method} M
   * @param {M} name
   * @param {v1.Request<M>} request Without the simulation's id.
   * @param {AbortSignal} [signal]
   */
  #call(name, request, signal) {
    const { simulation } = this.session;
    return this.#connection().call(name, { ...request, simulation }, signal);
  }

  /**
   * The server takes open calls in any order, so a brake could come before the command that it
   * ends. This holds a call back until the one before it has been answered.
   * @param {() => Promise<void>} call
   */
  #inTurn(call) {
    return (this.#lastInTurn = this.#lastInTurn.then(call, call));
  }
}
