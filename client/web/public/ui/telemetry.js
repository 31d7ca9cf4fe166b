// One rover's slip, sinkage and load, in plots and in a table that is also their legend.
import { wheelColor } from "./colors.js";
import { byId, element, formatFixed, setText, wrappableName } from "./dom.js";
import { WINDOW, drawPlot } from "./plot.js";

/** @import * as v1 from "../wire.js" */

const MIN_REDRAW_INTERVAL = 50; // The minimum ms between redraws.

/** @type {{id: string, minTop: number, of: (wheel: v1.WheelReport) => number}[]} */
const QUANTITIES = [
  { id: "slip", minTop: 10, of: (wheel) => 100 * wheel.slip },
  { id: "sinkage", minTop: 2, of: (wheel) => 1000 * wheel.sinkage },
  { id: "load", minTop: 1, of: (wheel) => wheel.load },
];

export class Telemetry {
  #table = byId("wheels", HTMLTableSectionElement);
  #plots = QUANTITIES.map(({ id }) => byId(id, HTMLCanvasElement));
  /** @type {{time: number, values: number[][]}[]} By quantity, then by wheel. */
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
   */
  add(time, { wheels }) {
    if (this.#table.rows.length === 0) this.#table.append(...wheels.map(row));
    // A reset or a restore rewinds the time, so drop any later samples.
    this.#history = this.#history.filter(
      (sample) => sample.time < time && sample.time >= time - WINDOW,
    );
    this.#history.push({ time, values: QUANTITIES.map(({ of }) => wheels.map(of)) });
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
      samples.at(-1)?.values.forEach((value, wheel) => {
        setText(this.#table.rows[wheel].cells[i + 1], formatFixed(value, 1));
      });
    });
  }
}

/**
 * @param {v1.WheelReport} wheel
 * @param {number} index
 */
function row({ name }, index) {
  const swatch = element("i", "swatch");
  swatch.style.background = wheelColor(index);
  return element(
    "tr",
    "",
    element("th", "", swatch, ...wrappableName(name)),
    ...QUANTITIES.map(() => element("td", "")),
  );
}
