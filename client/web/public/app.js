// Joins the page's parts, and decides which simulation is shown.
import { CallError, Code, Connection, hasCode } from "./connection.js";
import { createSimulation } from "./create.js";
import { View } from "./scene/view.js";
import { Session } from "./session.js";
import { GRAVITIES, ROVERS, SOILS, TERRAINS } from "./ui/choices.js";
import { Clock, PATIENCE } from "./ui/clock.js";
import { byId, messageOf, setText, sleep } from "./ui/dom.js";
import { Editor } from "./ui/editor.js";
import { SimulationList, titleOf } from "./ui/list.js";
import { Notices } from "./ui/notices.js";
import {
  inaccuracy,
  outOfBounds,
  roverWarning,
  showEvents,
  showInfo,
  showPicked,
  showState,
} from "./ui/status.js";
import { Telemetry } from "./ui/telemetry.js";
import { Token } from "./ui/token.js";
import { Toolbar } from "./ui/toolbar.js";

/** @import * as v1 from "./wire.js" */

const POLL = 500; // ms between looks at the list, and between attempts to connect.

export class App {
  #notices = new Notices();
  #token = new Token();
  #list = new SimulationList();
  #telemetry = new Telemetry();
  #roverMenu = byId("rover", HTMLSelectElement);
  #grains = byId("grains", HTMLLabelElement);
  #clock = new Clock();
  /** @type {v1.SimulationInfo[]} */
  #simulations = [];
  #listsAsked = 0;
  #listShown = 0;
  #listedAt = 0; // ms.
  /** @type {Map<string, string>} The title of each simulation that has been shown, by its id. */
  #titles = new Map();
  /** @type {Connection | undefined} */
  #connection;
  /** @type {v1.SimulationState | undefined} */
  #state;
  /** @type {Session | undefined} */
  session;
  /** @type {View | undefined} */
  view;
  toolbar = new Toolbar(this.#notices, () => this.#connected());

  constructor() {
    try {
      this.view = new View(byId("scene", HTMLCanvasElement));
    } catch (error) {
      this.#notices.set("webgl", `This browser cannot draw the scene: ${messageOf(error)}`);
    }
    this.#bindCreation();
    this.#bindView();
    addEventListener("hashchange", () => {
      this.#token.takeFromAddress();
      // The address may name a simulation that is newer than the list. `run` tells of a failure.
      this.#refreshList().catch(() => {});
    });
    setInterval(() => this.#showInfo(), POLL);
  }

  /** Keeps connected, for as long as the page is open. */
  async run() {
    let token = "";
    for (;;) {
      try {
        if (!this.#connection)
          this.#connection = await Connection.open((token = this.#token.value));
        await this.#refreshList();
        document.body.dataset.link = "up";
        this.#notices.clear("link");
      } catch (error) {
        document.body.dataset.link = "down";
        const refused = this.#connection?.refused;
        if (this.#connection?.closed) this.#connection = undefined;
        if (refused) {
          this.#notices.clear("link");
          await this.#token.replace(token);
          continue;
        }
        const why =
          error instanceof TypeError || hasCode(error, Code.CANCELLED)
            ? ""
            : ` (${messageOf(error)})`;
        this.#notices.set("link", `No connection to the server${why}. Trying again…`);
      }
      await sleep(POLL);
    }
  }

  #connected() {
    if (this.#connection && !this.#connection.closed) return this.#connection;
    throw new CallError(Code.CANCELLED, "there is no connection to the server");
  }

  async #refreshList() {
    if (!this.#connection) return;
    const number = ++this.#listsAsked;
    const { simulations } = await this.#connection.call("listSimulations", {});
    // An older list may come after a newer, and lack a simulation that has just been created.
    if (number < this.#listShown) return;
    this.#listShown = number;
    this.#listedAt = performance.now();
    this.#simulations = simulations;
    this.#choose();
  }

  // The address names the simulation, so that it can be shared, and survives a reload.
  #choose() {
    const named = location.hash.slice(1);
    const id = named || (this.session ?? this.#simulations.at(0))?.simulation;
    if (id && !named) history.replaceState(null, "", `#${id}`);
    const info = this.#simulations.find(({ simulation }) => simulation === id);
    this.#list.show(this.#simulations, id);
    if (!info) {
      this.#close();
      this.toolbar.show(undefined);
      this.#showAbsence(id);
    } else if (this.session?.simulation !== id || this.session?.connection.closed) {
      this.#close();
      this.#open(info);
    }
  }

  /** @param {string | undefined} id Of the simulation that the address names, if it names one. */
  #showAbsence(id) {
    document.body.dataset.shows = "nothing";
    const title = this.#titles.get(id ?? "");
    let words = "This server has no simulations yet.";
    if (title) words = `“${title}” has been deleted from this server.`;
    else if (id)
      words = `This server has no simulation ${id}. It was deleted, or the link is wrong.`;
    setText(byId("absence", HTMLElement), words);
  }

  #close() {
    if (!this.session) return;
    this.session.close();
    this.session = this.#state = undefined;
    this.view?.show(undefined);
    this.#telemetry.clear();
    this.#notices.clear("session", "failure", "fallback", "coupling", "bounds", "ruts", "warnings");
    showPicked(undefined);
    this.#grains.hidden = true;
  }

  /** @param {v1.SimulationInfo} info */
  #open(info) {
    document.body.dataset.shows = "loading";
    this.#titles.set(info.simulation, titleOf(info));
    this.#roverMenu.replaceChildren(...info.rovers.map((name) => new Option(name)));
    this.#roverMenu.hidden = info.rovers.length < 2;
    const progress = byId("progress", HTMLProgressElement);
    progress.removeAttribute("value");
    const session = new Session(this.#connected(), info, {
      loading: (share) => (progress.value = share),
      loaded: (world) => {
        document.body.dataset.shows = "simulation";
        this.view?.show(world);
      },
      stepped: (state) => this.#show(state),
      rutted: (problem) => {
        this.#notices.set("ruts", problem && `The ruts are out of date: ${problem}`, "warning");
        const hasGrains = Boolean(session.world?.particles.count);
        if (session.world?.ground?.changed || hasGrains || !this.#grains.hidden)
          this.view?.redraw();
        this.#grains.hidden = !hasGrains;
      },
    });
    this.session = session;
    this.#clock = new Clock();
    this.#showInfo();
    this.toolbar.show(session);
    session.follow().catch((error) => {
      if (session.closed || hasCode(error, Code.CANCELLED, Code.NOT_FOUND)) return;
      this.#notices.set("session", `Cannot show this simulation: ${messageOf(error)}`);
    });
  }

  #showInfo() {
    if (!this.session) return;
    const { info, world } = this.session;
    // No states arrive while the terrain is loading, which is no fault of the solver's.
    const clock = world ? this.#clock : new Clock();
    showInfo(info, clock, performance.now() - this.#listedAt < 1000 * PATIENCE - POLL);
  }

  /** @param {v1.SimulationState} state */
  #show(state) {
    if (!this.session?.world) return;
    const { info, world, connection } = this.session;
    const index = this.#roverMenu.selectedIndex;
    this.#state = state;
    this.#showInfo();
    showEvents(state, info.rate, (kind) => connection.words("EventKind", kind));
    if (index >= 0) {
      showState(state, state.rovers[index], world.rovers[index].newtonsPerMetre);
      this.#telemetry.add(state.time, state.rovers[index]);
    }
    this.#notices.set("failure", info.error && `The simulation has stopped: ${info.error}`);
    const { fallback } = state;
    const instead =
      fallback &&
      `The fallback soil, ${fallback.soil}, has answered since step ${fallback.sinceStep}: ${fallback.reason}`;
    this.#notices.set("fallback", instead ?? "", "warning");
    this.#notices.set("coupling", roverWarning(state, index, inaccuracy), "warning");
    this.#notices.set("bounds", roverWarning(state, index, outOfBounds), "warning");
    this.view?.redraw();
  }

  /**
   * @param {string} text
   * @param {AbortSignal} signal
   */
  async #create(text, signal) {
    const name = byId("create-name", HTMLInputElement).value;
    const { info, warnings } = await createSimulation(this.#connected(), { text, name }, signal);
    // It is shown at once, and a list that is already on its way may lack it.
    this.#listShown = ++this.#listsAsked;
    this.#simulations.push(info);
    location.hash = info.simulation;
    this.#choose();
    this.toolbar.takeControl(true);
    this.#notices.set("warnings", warnings.join("\n"), "warning");
  }

  #bindCreation() {
    const creator = new Editor(
      "create",
      { Gravity: GRAVITIES, Terrain: TERRAINS, Soil: SOILS, Rover: ROVERS },
      (text, signal) => this.#create(text, signal),
    );
    for (const id of ["new", "first"]) byId(id, HTMLButtonElement).onclick = () => creator.open();
  }

  #bindView() {
    const follow = () =>
      this.view?.follow(this.session?.world?.rovers[this.#roverMenu.selectedIndex]);
    byId("recentre", HTMLButtonElement).onclick = follow;
    this.#roverMenu.onchange = () => {
      this.toolbar.selectRover(this.#roverMenu.selectedIndex);
      this.#telemetry.clear();
      follow();
      if (this.#state) this.#show(this.#state);
    };
    for (const part of /** @type {const} */ (["forces", "particles"])) {
      const box = byId(part, HTMLInputElement);
      box.onchange = () => {
        if (this.view) this.view.shows[part] = box.checked;
        this.view?.redraw();
      };
    }
    byId("scene", HTMLCanvasElement).ondblclick = (event) => showPicked(this.view?.pick(event));
  }
}
