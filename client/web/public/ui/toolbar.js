// Taking control and handing it back, and the buttons and keys that work in between.
import { Code, hasCode } from "../connection.js";
import { Control } from "../control.js";
import { SOILS } from "./choices.js";
import { byId, messageOf, setText } from "./dom.js";
import { Driver } from "./driver.js";
import { Editor } from "./editor.js";
import { bindKeyboard } from "./keyboard.js";
import { titleOf } from "./list.js";

/** @import { Connection } from "../connection.js" */
/** @import { Session } from "../session.js" */
/** @import { Notices } from "./notices.js" */

export class Toolbar {
  #notices;
  #connection;
  #toggle = byId("control", HTMLButtonElement);
  #driver = new Driver(() => this.#driven());
  #soilEditor = new Editor("swap", { Soil: SOILS }, async (text, signal) =>
    this.control?.setSoil(text, signal),
  );
  /** @type {Session | undefined} */
  #session;
  #roverIndex = 0;
  /** @type {Set<Control>} Those whose hand-back the server has yet to answer. */
  #returning = new Set();
  /** @type {Control | undefined} Undefined while the user is watching. */
  control;

  /**
   * @param {Notices} notices
   * @param {() => Connection} connection The current one.
   */
  constructor(notices, connection) {
    this.#notices = notices;
    this.#connection = connection;
    this.#toggle.onclick = () => (this.control ? this.#handBack() : this.takeControl());
    const run = () => this.#act((control) => control.pace({ paused: control.session.running }));
    const step = () => this.#act((control) => control.step());
    const actions = {
      run,
      step,
      reset: () => this.#act((control) => control.reset()),
      soil: () => {
        const { soil, soilPreset } = this.#session?.info ?? {};
        this.#soilEditor.open(soil === "bekker" ? soilPreset : soil);
      },
      delete: () =>
        this.#act(async (control) => {
          this.#driver.releaseAll();
          const question = `Delete ${titleOf(control.session.info)} from the server?`;
          if (confirm(question)) await control.delete();
        }),
    };
    for (const [id, action] of Object.entries(actions))
      byId(id, HTMLButtonElement).onclick = action;
    const pace = byId("pace", HTMLSelectElement);
    pace.onchange = () => this.#act((control) => control.pace({ speed: Number(pace.value) }));
    bindKeyboard(this.#driver, { p: ({ repeat }) => repeat || run(), ".": step });
    addEventListener("pagehide", () => {
      for (const control of [...this.#returning, this.control]) control?.handBackAtOnce();
      this.#setControl(undefined);
    });
    this.#setControl(undefined);
  }

  /**
   * Control outlasts a lost connection, and is handed back when another simulation is shown.
   * @param {Session | undefined} session
   */
  show(session) {
    this.selectRover(0);
    this.#session = session;
    this.#notices.clear("action", "watching");
    if (session && session.simulation === this.control?.session.simulation) {
      this.control.session = session;
    } else {
      void this.#handBack();
    }
  }

  /** @param {number} index */
  selectRover(index) {
    this.#driver.releaseAll(); // The rover that was being driven brakes.
    this.#roverIndex = index;
  }

  /** @param {boolean} isOwner The user has just created the simulation. */
  takeControl(isOwner = false) {
    if (!this.#session || this.#isReturning) return;
    this.#notices.clear("watching");
    this.#setControl(new Control(this.#session, this.#connection, isOwner));
  }

  async #handBack() {
    const { control } = this;
    if (control) this.#returning.add(control);
    this.#setControl(undefined);
    if (!control) return;
    let kept;
    try {
      await control.handBack();
      this.#notices.clear("hand-back");
    } catch (error) {
      if (!hasCode(error, Code.NOT_FOUND)) {
        const title = titleOf(control.session.info);
        this.#notices.repeat("hand-back", `${title} was not handed back: ${messageOf(error)}`);
        // The user keeps control of a simulation that is still shown, and can try again.
        if (control.session.simulation === this.#session?.simulation) kept = control;
      }
    }
    this.#returning.delete(control);
    this.#setControl(kept ?? this.control);
  }

  get #isReturning() {
    return [...this.#returning].some(
      ({ session }) => session.simulation === this.#session?.simulation,
    );
  }

  /** @param {Control | undefined} control */
  #setControl(control) {
    this.control = control;
    if (!control) {
      this.#driver.forget();
      this.#soilEditor.cancel();
    }
    document.body.dataset.mode = control ? "control" : "watching";
    byId("actions", HTMLFieldSetElement).disabled = !control;
    this.#toggle.classList.toggle("primary", !control);
    this.#toggle.ariaBusy = String(this.#isReturning);
    const idle = this.#isReturning ? "Handing back…" : "Take control";
    setText(this.#toggle, control ? "Hand back" : idle);
  }

  #explainWatching() {
    if (!this.#session) return;
    const advice = "You are watching. Choose Take control to drive, or to change this simulation.";
    this.#notices.repeat("watching", advice, "info");
  }

  /**
   * Does something to the simulation, and tells of its failure.
   * @param {(control: Control) => Promise<void>} action
   */
  async #act(action) {
    const { control } = this;
    if (!control) return this.#explainWatching();
    try {
      await action(control);
      this.#notices.clear("action");
    } catch (error) {
      if (control.session.closed || hasCode(error, Code.CANCELLED)) return;
      this.#notices.repeat("action", messageOf(error));
    }
  }

  /** @returns {import("./driver.js").Driven | undefined} */
  #driven() {
    if (!this.control) return void this.#explainWatching();
    const { info, world } = this.control.session;
    const rover = world?.rovers[this.#roverIndex];
    if (!rover) return undefined;
    const name = info.rovers[this.#roverIndex];
    return {
      size: rover.size,
      byThrottle: info.soil === "prototype",
      timeout: info.pacing?.commandTimeout ?? 1,
      send: (command) => void this.#act((control) => control.drive(name, command)),
    };
  }
}
