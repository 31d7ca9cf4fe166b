// The slip, sinkage and load of one rover's wheels, and of its other colliders that have touched
// something, in plots and in a table that is also their legend.
import { partColor } from "./colors.js";
import { byId, element, formatFixed, setText, wrappableName } from "./dom.js";
import { WINDOW, drawPlot } from "./plot.js";

/** @import * as v1 from "../wire.js" */

const MIN_REDRAW_INTERVAL = 50; // The minimum ms between redraws.

/**
 * @typedef {object} Quantity
 * @property {string} id
 * @property {number} minTop
 * @property {(wheel: v1.WheelReport) => number} ofWheel
 * @property {(contacts: v1.ContactReport[]) => number} [ofCollider] Given its contacts.
 */

/** @type {Quantity[]} */
const QUANTITIES = [
  { id: "slip", minTop: 10, ofWheel: (wheel) => 100 * wheel.slip },
  {
    id: "sinkage",
    minTop: 2,
    ofWheel: (wheel) => 1000 * wheel.sinkage,
    ofCollider: (contacts) => 1000 * Math.max(0, ...contacts.map(({ sinkage }) => sinkage)),
  },
  {
    id: "load",
    minTop: 1,
    ofWheel: (wheel) => wheel.load,
    ofCollider: (contacts) =>
      contacts.reduce(
        (sum, { force }) => sum + (force ? Math.hypot(force.x, force.y, force.z) : 0),
        0,
      ),
  },
];

export class Telemetry {
  #table = byId("wheels", HTMLTableSectionElement);
  #plots = QUANTITIES.map(({ id }) => byId(id, HTMLCanvasElement));
  /** @type {{time: number, values: number[][]}[]} By quantity, then by part. */
  #history = [];
  #redrawPending = false;

  constructor() {
    new ResizeObserver(() => this.#redraw()).observe(this.#plots[0]);
  }

  clear() {
    this.#history = [];
    this.#table.replaceChildren();
    this.#redraw();
  }

  /**
   * @param {number} time s.
   * @param {v1.RoverState} rover
   * @param {string[]} parts The names of its wheels, and then of the colliders to show.
   */
  add(time, { wheels, contacts }, parts) {
    for (let i = this.#table.rows.length; i < parts.length; ++i)
      this.#table.append(row(parts[i], i));
    const colliders = parts
      .slice(wheels.length)
      .map((name) => contacts.filter(({ collider }) => collider === name));
    // A reset or a restore rewinds the time, so drop any later samples.
    this.#history = this.#history.filter(
      (sample) => sample.time < time && sample.time >= time - WINDOW,
    );
    const values = QUANTITIES.map(({ ofWheel, ofCollider }) => [
      ...wheels.map(ofWheel),
      ...(ofCollider ? colliders.map(ofCollider) : []),
    ]);
    this.#history.push({ time, values });
    this.#redraw();
  }

  #redraw() {
    if (this.#redrawPending) return;
    this.#redrawPending = true;
    setTimeout(() => requestAnimationFrame(() => this.#draw()), MIN_REDRAW_INTERVAL);
  }

  #draw() {
    this.#redrawPending = false;
    QUANTITIES.forEach(({ minTop }, i) => {
      const samples = this.#history.map(({ time, values }) => ({ time, values: values[i] }));
      drawPlot(this.#plots[i], samples, minTop);
      samples.at(-1)?.values.forEach((value, part) => {
        setText(this.#table.rows[part].cells[i + 1], formatFixed(value, 1));
      });
    });
  }
}

/**
 * @param {string} name
 * @param {number} index
 */
function row(name, index) {
  const swatch = element("i", "swatch");
  swatch.style.background = partColor(index);
  return element(
    "tr",
    "",
    element("th", "", swatch, ...wrappableName(name)),
    ...QUANTITIES.map(() => element("td", "")),
  );
}
