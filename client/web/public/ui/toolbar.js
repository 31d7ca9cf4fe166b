// The toolbar: taking and handing back control, and the actions that need control.
import { Code, hasCode } from "../connection.js";
import { Control } from "../control.js";
import { SOILS } from "./presets.js";
import { byId, messageOf, setText } from "./dom.js";
import { DriveInput } from "./drive_input.js";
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
  #driveInput = new DriveInput(() => this.#driveTarget());
  #soilEditor = new Editor("swap", { Soil: SOILS }, async (text, signal) =>
    this.control?.setSoil(text, signal),
  );
  /** @type {Session | undefined} */
  #session;
  #roverIndex = 0;
  /** @type {Set<Control>} The controls whose hand-back is still pending. */
  #handingBack = new Set();
  /** @type {Control | undefined} Undefined while the user is watching. */
  control;

  /**
   * @param {Notices} notices
   * @param {() => Connection} connection Returns the current connection.
   */
  constructor(notices, connection) {
    this.#notices = notices;
    this.#connection = connection;
    this.#toggle.onclick = () => (this.control ? this.#handBack() : this.takeControl());
    const run = () =>
      this.#runAction((control) => control.pace({ paused: control.session.running }));
    const step = () => this.#runAction((control) => control.step());
    const actions = {
      run,
      step,
      reset: () => this.#runAction((control) => control.reset()),
      soil: () => {
        const { soil, soilPreset } = this.#session?.info ?? {};
        this.#soilEditor.open(soil === "bekker" ? soilPreset : soil);
      },
      delete: () =>
        this.#runAction(async (control) => {
          this.#driveInput.releaseAll();
          const question = `Delete ${titleOf(control.session.info)} from the server?`;
          if (confirm(question)) await control.delete();
        }),
    };
    for (const [id, action] of Object.entries(actions))
      byId(id, HTMLButtonElement).onclick = action;
    const pace = byId("pace", HTMLSelectElement);
    pace.onchange = () => this.#runAction((control) => control.pace({ speed: Number(pace.value) }));
    bindKeyboard(this.#driveInput, { p: ({ repeat }) => repeat || run(), ".": step });
    addEventListener("pagehide", () => {
      for (const control of [...this.#handingBack, this.control]) control?.handBackWithoutWaiting();
      this.#setControl(undefined);
    });
    this.#setControl(undefined);
  }

  /**
   * Control survives a reconnection, and is handed back when another simulation is shown.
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
    this.#driveInput.releaseAll(); // The rover that was being driven brakes.
    this.#roverIndex = index;
  }

  /** @param {boolean} isOwner Whether the user has just created the simulation. */
  takeControl(isOwner = false) {
    if (!this.#session || this.#isHandingBack) return;
    this.#notices.clear("watching");
    this.#setControl(new Control(this.#session, this.#connection, isOwner));
  }

  async #handBack() {
    const { control } = this;
    if (control) this.#handingBack.add(control);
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
    this.#handingBack.delete(control);
    this.#setControl(kept ?? this.control);
  }

  get #isHandingBack() {
    return [...this.#handingBack].some(
      ({ session }) => session.simulation === this.#session?.simulation,
    );
  }

  /** @param {Control | undefined} control */
  #setControl(control) {
    this.control = control;
    if (!control) {
      this.#driveInput.reset();
      this.#soilEditor.cancel();
    }
    document.body.dataset.mode = control ? "control" : "watching";
    byId("actions", HTMLFieldSetElement).disabled = !control;
    this.#toggle.classList.toggle("primary", !control);
    this.#toggle.ariaBusy = String(this.#isHandingBack);
    const idle = this.#isHandingBack ? "Handing back…" : "Take control";
    setText(this.#toggle, control ? "Hand back" : idle);
  }

  #explainWatching() {
    if (!this.#session) return;
    const advice = "You are watching. Choose Take control to drive, or to change this simulation.";
    this.#notices.repeat("watching", advice, "info");
  }

  /**
   * Runs an action that needs control, and reports any failure.
   * @param {(control: Control) => Promise<void>} action
   */
  async #runAction(action) {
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

  /** @returns {import("./drive_input.js").DriveTarget | undefined} */
  #driveTarget() {
    if (!this.control) return void this.#explainWatching();
    const { info, world } = this.control.session;
    const rover = world?.rovers[this.#roverIndex];
    if (!rover?.wheels.length) return undefined;
    const name = info.rovers[this.#roverIndex];
    return {
      size: rover.size,
      byThrottle: info.soil === "prototype",
      timeout: info.pacing?.commandTimeout ?? 1,
      send: (command) => void this.#runAction((control) => control.drive(name, command)),
    };
  }
}
