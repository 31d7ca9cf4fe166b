// What the page says of the simulation that it shows.
import { realTime } from "./clock.js";
import { byId, element, fixed, setText } from "./dom.js";
import { soilOf, titleOf } from "./list.js";

/** @import * as v1 from "../wire.js" */

const text = (/** @type {string} */ id, /** @type {string} */ words) =>
  setText(byId(id, HTMLElement), words);

/**
 * @param {v1.SimulationInfo} info
 * @param {import("./clock.js").Clock} clock
 * @param {boolean} serverAnswers If it does not, the solver is not to blame for a wait.
 */
export function showInfo(info, clock, serverAnswers) {
  const status = clock.read(info);
  const culprit = serverAnswers ? "solver" : "server";
  /** @type {Record<string, string | undefined>} */
  const details = {
    running: realTime(info.realTimeFactor),
    waiting: `waiting on the ${culprit} for ${fixed(clock.secondsStill, 0)} s`,
  };
  text("title", titleOf(info));
  text("soil-name", soilOf(info));
  text("clock", details[status] ?? status);
  byId("readings", HTMLElement).dataset.clock = status;
  text("run", info.pacing?.paused === false ? "Pause" : "Run");
  const pace = byId("pace", HTMLSelectElement);
  const speed = String(info.pacing?.speed ?? 1);
  // Only when it changes, or the menu could not be used while states arrive.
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
  text("time", `${fixed(state.time, 2)} s`);
  text("steps", String(state.step));
  text("velocity", `${fixed(Math.hypot(x, y, z), 2)} m/s`);
  text("distance", `${fixed(rover.distance, 1)} m`);
  text("scale", `1 m = ${newtonsPerMetre} N`);
}

/**
 * Tells of the selected rover if it has a problem, or else of the first that has; or gives "".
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
export function inaccuracy({ coupling }) {
  return coupling?.warning && `may be inaccurate: ${coupling.warning}`;
}

/** @param {v1.RoverState} rover */
export function outOfBounds(rover) {
  return rover.outOfBounds && "fell off the terrain, and is not simulated until a reset.";
}

/**
 * The latest few, newest first.
 * @param {v1.SimulationState} state
 * @param {number} rate Steps per second.
 * @param {(kind: number) => string} words
 */
export function showEvents({ events }, rate, words) {
  const lines = events
    .slice(-3)
    .reverse()
    .map(({ kind, step, rover, other }) => {
      const what = other ? `${words(kind)} (${other})` : words(kind);
      return `${fixed(Number(step) / rate, 1)} s · ${rover}: ${what}`;
    });
  const list = byId("events", HTMLElement);
  if (list.textContent === lines.join("")) return;
  list.replaceChildren(...lines.map((line) => element("li", "", line)));
}

/** @param {{point: import("three").Vector3, normal: import("three").Vector3} | undefined} ground */
export function showPicked(ground) {
  if (!ground) return text("picked", "");
  const [x, y, z] = ground.point.toArray().map((value) => fixed(value, 3));
  const slope = (Math.acos(Math.min(1, ground.normal.z)) * 180) / Math.PI;
  text("picked", `x ${x}  y ${y}  z ${z} m · slope ${fixed(slope, 1)}°`);
}
