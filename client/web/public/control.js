// All the calls that change a simulation. A Control exists only between taking control and handing
// it back, so a page that is only watching cannot change anything.

/** @import { Connection } from "./connection.js" */
/** @import { Session } from "./session.js" */
/** @import { Drive } from "./ui/drive_input.js" */
/** @import * as v1 from "./wire.js" */
/** @typedef {Pick<v1.Pacing, "speed" | "paused" | "commandTimeout">} Pacing */

/**
 * Returns a key that is equal for equivalent pacings.
 * @param {Pacing | undefined} pacing
 */
function keyOf(pacing) {
  return pacing ? [pacing.speed ?? 1, pacing.paused, pacing.commandTimeout ?? 1].join() : "";
}

export class Control {
  #connection;
  #isOwner;
  #queue = Promise.resolve();
  /** @type {Map<string, Drive>} Each rover's latest command, until it is sent. */
  #unsent = new Map();
  #hasDriven = false;
  /**
   * The pacing before this page changed it. Undefined means lock-step.
   * @type {Pacing | undefined}
   */
  #originalPacing;
  /** @type {Set<string>} The keys of the pacings that this page has seen or caused since then. */
  #knownPacings = new Set();

  /**
   * @param {Session} session It is replaced when the page reconnects.
   * @param {() => Connection} connection Returns the current connection.
   * @param {boolean} isOwner Whether the user has just created the simulation. If so, its pacing
   *   is not restored on hand-back.
   */
  constructor(session, connection, isOwner) {
    this.session = session;
    this.#connection = connection;
    this.#isOwner = isOwner;
  }

  /** @param {{paused?: boolean, speed?: number}} change */
  pace(change) {
    return this.#enqueue(async () => {
      const { session } = this;
      const before = session.info.pacing;
      const { speed, commandTimeout } = before ?? {};
      const pacing = { speed, commandTimeout, paused: !session.running, ...change };
      if (!this.#ownsPacing) {
        this.#originalPacing = before;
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
    return this.#enqueue(async () => {
      const commands = [...this.#unsent].map(([rover, command]) => ({ rover, command }));
      this.#unsent.clear();
      if (commands.length > 0) await this.#call("sendCommands", { commands, temporary: true });
    });
  }

  /** Restores the owner's pacing and commands. */
  handBack() {
    return this.#enqueue(async () => {
      for (const call of this.#handBackCalls()) await call();
    });
  }

  /** Hands back without waiting for responses, for a page that is closing. */
  handBackWithoutWaiting() {
    this.#unsent.clear();
    void Promise.allSettled(this.#handBackCalls().map(async (call) => call()));
  }

  /**
   * The commands are restored before the pacing, so that the owner's next step uses them. They are
   * restored again afterwards, because they can time out while the simulation runs in real time.
   * @returns {(() => Promise<unknown>)[]}
   */
  #handBackCalls() {
    const rovers = () => this.#call("sendCommands", { handBack: true });
    const clock = () => this.#call("setPacing", { pacing: this.#originalPacing });
    if (this.#ownsPacing && !this.#isOwner) return [rovers, clock, rovers];
    return this.#hasDriven ? [rovers] : [];
  }

  /** Whether this page has changed the pacing, and no other client has changed it since. */
  get #ownsPacing() {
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
   * Starts a call only after the previous one has ended. The server handles concurrent calls in any
   * order, so a brake command could otherwise overtake the command that it is meant to end.
   * @param {() => Promise<void>} call
   */
  #enqueue(call) {
    return (this.#queue = this.#queue.then(call, call));
  }
}
