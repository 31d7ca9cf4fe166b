// One rover's slip, sinkage and load: plotted, and in a table that is the plots' legend.
import { wheelColor } from "./colors.js";
import { byId, element, fixed, setText, wrapped } from "./dom.js";
import { WINDOW, drawPlot } from "./plot.js";

/** @import * as v1 from "../wire.js" */

const PERIOD = 50; // ms between drawings, at the least.

/** @type {{id: string, least: number, of: (wheel: v1.WheelReport) => number}[]} */
const QUANTITIES = [
  { id: "slip", least: 10, of: (wheel) => 100 * wheel.slip },
  { id: "sinkage", least: 2, of: (wheel) => 1000 * wheel.sinkage },
  { id: "load", least: 1, of: (wheel) => wheel.load },
];

export class Telemetry {
  #table = byId("wheels", HTMLTableSectionElement);
  #plots = QUANTITIES.map(({ id }) => byId(id, HTMLCanvasElement));
  /** @type {{time: number, values: number[][]}[]} By quantity, then by wheel. */
  #history = [];
  #due = false;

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
    // A reset or a restore takes the time back, and what came after it never happened.
    this.#history = this.#history.filter(
      (sample) => sample.time < time && sample.time >= time - WINDOW,
    );
    this.#history.push({ time, values: QUANTITIES.map(({ of }) => wheels.map(of)) });
    this.#redraw();
  }

  #redraw() {
    if (this.#due) return;
    this.#due = true;
    setTimeout(() => requestAnimationFrame(() => this.#draw()), PERIOD);
  }

  #draw() {
    this.#due = false;
    QUANTITIES.forEach(({ least }, i) => {
      const samples = this.#history.map(({ time, values }) => ({ time, values: values[i] }));
      drawPlot(this.#plots[i], samples, least);
      samples.at(-1)?.values.forEach((value, wheel) => {
        setText(this.#table.rows[wheel].cells[i + 1], fixed(value, 1));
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
    element("th", "", swatch, ...wrapped(name)),
    ...QUANTITIES.map(() => element("td", "")),
  );
}
