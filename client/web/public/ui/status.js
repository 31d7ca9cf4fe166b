// The status text for the simulation that is shown.
import { formatRealTime } from "./clock.js";
import { byId, element, formatFixed, setText } from "./dom.js";
import { soilOf, titleOf } from "./list.js";

/** @import * as v1 from "../wire.js" */

const setTextById = (/** @type {string} */ id, /** @type {string} */ text) =>
  setText(byId(id, HTMLElement), text);

/**
 * @param {v1.SimulationInfo} info
 * @param {import("./clock.js").Clock} clock
 * @param {boolean} serverResponds If so, a stall is attributed to the solver.
 */
export function showInfo(info, clock, serverResponds) {
  const status = clock.read(info);
  const stalled = serverResponds ? "solver" : "server";
  /** @type {Record<string, string | undefined>} */
  const details = {
    running: formatRealTime(info.realTimeFactor),
    waiting: `waiting on the ${stalled} for ${formatFixed(clock.secondsSinceStep, 0)} s`,
  };
  setTextById("title", titleOf(info));
  setTextById("soil-name", soilOf(info));
  setTextById("clock", details[status] ?? status);
  byId("readings", HTMLElement).dataset.clock = status;
  setTextById("run", info.pacing?.paused === false ? "Pause" : "Run");
  const pace = byId("pace", HTMLSelectElement);
  const speed = String(info.pacing?.speed ?? 1);
  // Set the menu only when the speed changes, or arriving states would interrupt its use.
  if (pace.dataset.shown === speed) return;
  if (![...pace.options].some(({ value }) => value === speed))
    pace.add(new Option(`${speed}×`, speed));
  pace.value = pace.dataset.shown = speed;
}

/**
 * @param {v1.SimulationState} state
 * @param {v1.RoverState} rover
 * @param {number} newtonsPerMetre
 */
export function showState(state, rover, newtonsPerMetre) {
  const { x = 0, y = 0, z = 0 } = rover.chassis?.linearVelocity ?? {};
  document.body.classList.toggle("no-wheels", rover.wheels.length === 0);
  setTextById("time", `${formatFixed(state.time, 2)} s`);
  setTextById("steps", String(state.step));
  setTextById("velocity", `${formatFixed(Math.hypot(x, y, z), 2)} m/s`);
  setTextById("distance", `${formatFixed(rover.distance, 1)} m`);
  setTextById("scale", `1 m = ${newtonsPerMetre} N`);
}

/**
 * Returns the selected rover's problem, or else the first rover's that has one, or "".
 * @param {v1.SimulationState} state
 * @param {number} selected The index of a rover.
 * @param {(rover: v1.RoverState) => string | false | undefined} problemOf The rest of a sentence.
 */
export function roverWarning({ rovers }, selected, problemOf) {
  const warned = rovers.filter(problemOf);
  if (!warned.length) return "";
  const rover = warned.includes(rovers[selected]) ? rovers[selected] : warned[0];
  const others = warned.length > 1 ? ` (and ${warned.length - 1} more)` : "";
  return `Rover ${rover.name}${others} ${problemOf(rover)}`;
}

/** @param {v1.RoverState} rover */
export function couplingProblem({ coupling }) {
  return coupling?.warning && `may be inaccurate: ${coupling.warning}`;
}

/** @param {v1.RoverState} rover */
export function boundsProblem(rover) {
  return rover.outOfBounds && "fell off the terrain, and is not simulated until a reset.";
}

/**
 * Shows the last three events, newest first.
 * @param {v1.SimulationState} state
 * @param {number} rate Steps per second.
 * @param {(kind: number) => string} labelOf
 */
export function showEvents({ events }, rate, labelOf) {
  const lines = events
    .slice(-3)
    .reverse()
    .map(({ kind, step, rover, other }) => {
      const what = other ? `${labelOf(kind)} (${other})` : labelOf(kind);
      return `${formatFixed(Number(step) / rate, 1)} s · ${rover}: ${what}`;
    });
  const list = byId("events", HTMLElement);
  if (list.textContent === lines.join("")) return;
  list.replaceChildren(...lines.map((line) => element("li", "", line)));
}

/** @param {{point: import("three").Vector3, normal: import("three").Vector3} | undefined} ground */
export function showPicked(ground) {
  if (!ground) return setTextById("picked", "");
  const [x, y, z] = ground.point.toArray().map((value) => formatFixed(value, 3));
  const slope = (Math.acos(Math.min(1, ground.normal.z)) * 180) / Math.PI;
  setTextById("picked", `x ${x}  y ${y}  z ${z} m · slope ${formatFixed(slope, 1)}°`);
}
