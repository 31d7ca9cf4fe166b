// Wires the page's components together, and decides which simulation is shown.
import { CallError, Code, Connection, hasCode } from "./connection.js";
import { createSimulation } from "./create.js";
import { View } from "./scene/view.js";
import { Session } from "./session.js";
import { GRAVITIES, ROVERS, SOILS, TERRAINS } from "./ui/presets.js";
import { Clock, STALL_SECONDS } from "./ui/clock.js";
import { byId, messageOf, setText, sleep } from "./ui/dom.js";
import { Editor } from "./ui/editor.js";
import { SimulationList, titleOf } from "./ui/list.js";
import { Notices } from "./ui/notices.js";
import {
  couplingProblem,
  boundsProblem,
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

const POLL_INTERVAL = 500; // ms between list refreshes, and between connection attempts.

export class App {
  #notices = new Notices();
  #token = new Token();
  #list = new SimulationList();
  #telemetry = new Telemetry();
  #roverMenu = byId("rover", HTMLSelectElement);
  #particlesControl = byId("particles-control", HTMLLabelElement);
  #clock = new Clock();
  /** @type {v1.SimulationInfo[]} */
  #simulations = [];
  #listsRequested = 0;
  #listShown = 0;
  #listedAt = 0; // ms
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
  toolbar = new Toolbar(this.#notices, () => this.#requireConnection());

  constructor() {
    try {
      this.view = new View(byId("scene", HTMLCanvasElement));
    } catch (error) {
      this.#notices.set("webgl", `This browser cannot draw the scene: ${messageOf(error)}`);
    }
    this.#bindCreation();
    this.#bindView();
    addEventListener("hashchange", () => {
      this.#token.takeFromUrl();
      // The URL may name a simulation that is newer than the list. `run` reports any failure.
      this.#refreshList().catch(() => {});
    });
    setInterval(() => this.#showInfo(), POLL_INTERVAL);
  }

  /** Keeps the connection up for as long as the page is open. */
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
        const detail =
          error instanceof TypeError || hasCode(error, Code.CANCELLED)
            ? ""
            : ` (${messageOf(error)})`;
        this.#notices.set("link", `No connection to the server${detail}. Trying again…`);
      }
      await sleep(POLL_INTERVAL);
    }
  }

  #requireConnection() {
    if (this.#connection && !this.#connection.closed) return this.#connection;
    throw new CallError(Code.CANCELLED, "there is no connection to the server");
  }

  async #refreshList() {
    if (!this.#connection) return;
    const number = ++this.#listsRequested;
    const { simulations } = await this.#connection.call("listSimulations", {});
    // Ignore a stale response, which may lack a simulation that has just been created.
    if (number < this.#listShown) return;
    this.#listShown = number;
    this.#listedAt = performance.now();
    this.#simulations = simulations;
    this.#selectSimulation();
  }

  // The URL's fragment holds the simulation's id, so that it can be shared and survives a reload.
  #selectSimulation() {
    const idInUrl = location.hash.slice(1);
    const id = idInUrl || (this.session ?? this.#simulations.at(0))?.simulation;
    if (id && !idInUrl) history.replaceState(null, "", `#${id}`);
    const info = this.#simulations.find(({ simulation }) => simulation === id);
    this.#list.show(this.#simulations, id);
    if (!info) {
      this.#close();
      this.toolbar.show(undefined);
      this.#showMissing(id);
    } else if (this.session?.simulation !== id || this.session?.connection.closed) {
      this.#close();
      this.#open(info);
    }
  }

  /** @param {string | undefined} id The simulation id in the URL, if there is one. */
  #showMissing(id) {
    document.body.dataset.shows = "nothing";
    const title = this.#titles.get(id ?? "");
    let text = "This server has no simulations yet.";
    if (title) text = `“${title}” has been deleted from this server.`;
    else if (id)
      text = `This server has no simulation ${id}. It was deleted, or the link is wrong.`;
    setText(byId("absence", HTMLElement), text);
  }

  #close() {
    if (!this.session) return;
    this.session.close();
    this.session = this.#state = undefined;
    this.view?.show(undefined);
    this.#telemetry.clear();
    this.#notices.clear("session", "failure", "fallback", "coupling", "bounds", "ruts", "warnings");
    showPicked(undefined);
    this.#particlesControl.hidden = true;
  }

  /** @param {v1.SimulationInfo} info */
  #open(info) {
    document.body.dataset.shows = "loading";
    this.#titles.set(info.simulation, titleOf(info));
    this.#roverMenu.replaceChildren(...info.rovers.map((name) => new Option(name)));
    this.#roverMenu.hidden = info.rovers.length < 2;
    const progress = byId("progress", HTMLProgressElement);
    progress.removeAttribute("value");
    const session = new Session(this.#requireConnection(), info, {
      loading: (fraction) => (progress.value = fraction),
      loaded: (world) => {
        document.body.dataset.shows = "simulation";
        this.view?.show(world);
      },
      stepped: (state) => this.#show(state),
      deformationUpdated: (problem) => {
        this.#notices.set("ruts", problem && `The ruts are out of date: ${problem}`, "warning");
        const hasParticles = Boolean(session.world?.particles.count);
        if (session.world?.ground?.changed || hasParticles || !this.#particlesControl.hidden)
          this.view?.redraw();
        this.#particlesControl.hidden = !hasParticles;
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
    // No states arrive while the terrain is loading, which must not count as a stalled solver.
    const clock = world ? this.#clock : new Clock();
    showInfo(
      info,
      clock,
      performance.now() - this.#listedAt < 1000 * STALL_SECONDS - POLL_INTERVAL,
    );
  }

  /** @param {v1.SimulationState} state */
  #show(state) {
    if (!this.session?.world) return;
    const { info, world, connection } = this.session;
    const index = this.#roverMenu.selectedIndex;
    this.#state = state;
    this.#showInfo();
    showEvents(state, info.rate, (kind) => connection.enumLabel("EventKind", kind));
    if (index >= 0) {
      const { newtonsPerMetre, parts } = world.rovers[index].forces;
      showState(state, state.rovers[index], newtonsPerMetre);
      this.#telemetry.add(state.time, state.rovers[index], parts);
    }
    this.#notices.set("failure", info.error && `The simulation has stopped: ${info.error}`);
    const { fallback } = state;
    const fallbackNotice =
      fallback &&
      `The fallback soil, ${fallback.soil}, has answered since step ${fallback.sinceStep}: ${fallback.reason}`;
    this.#notices.set("fallback", fallbackNotice ?? "", "warning");
    this.#notices.set("coupling", roverWarning(state, index, couplingProblem), "warning");
    this.#notices.set("bounds", roverWarning(state, index, boundsProblem), "warning");
    this.view?.redraw();
  }

  /**
   * @param {string} text
   * @param {AbortSignal} signal
   */
  async #create(text, signal) {
    const name = byId("create-name", HTMLInputElement).value;
    const { info, warnings } = await createSimulation(
      this.#requireConnection(),
      { text, name },
      signal,
    );
    // Show it at once, and ignore any pending list response, which may lack it.
    this.#listShown = ++this.#listsRequested;
    this.#simulations.push(info);
    location.hash = info.simulation;
    this.#selectSimulation();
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
