// The list of the server's simulations.
import { Clock } from "./clock.js";
import { byId, element, formatFixed, setText, wrappableName } from "./dom.js";

/** @import * as v1 from "../wire.js" */

/** @param {v1.SimulationInfo} info */
export function titleOf(info) {
  return info.name || info.simulation;
}

/** @param {v1.SimulationInfo} info */
export function soilOf({ soil, soilPreset }) {
  return soilPreset ? `${soil} (${soilPreset})` : soil;
}

export class SimulationList {
  #list = byId("simulations", HTMLElement);
  /**
   * Rows are reused, so that a refresh does not lose a click or the focus.
   * @type {Map<string, {row: HTMLAnchorElement, clock: Clock}>}
   */
  #rows = new Map();

  /**
   * @param {v1.SimulationInfo[]} simulations
   * @param {string | undefined} chosen
   */
  show(simulations, chosen) {
    for (const [id, { row }] of this.#rows) {
      if (simulations.some((info) => info.simulation === id)) continue;
      row.remove();
      this.#rows.delete(id);
    }
    for (const info of simulations) {
      const { row, clock } = this.#rows.get(info.simulation) ?? this.#add(info);
      const status = clock.read(info);
      const time = formatFixed(Number(info.step) / info.rate, 0);
      setText(row.children[1], `${info.rovers.join(", ")} · soil ${soilOf(info)}`);
      setText(row.children[2], `${status} · ${time} s`);
      row.dataset.clock = status;
      const isChosen = info.simulation === chosen;
      if (isChosen && row.ariaCurrent !== "true") row.scrollIntoView({ block: "nearest" });
      row.ariaCurrent = String(isChosen);
    }
  }

  /** @param {v1.SimulationInfo} info */
  #add(info) {
    const row = element(
      "a",
      "",
      element("b", "", ...wrappableName(titleOf(info))),
      element("span", ""),
      element("span", "clock"),
    );
    row.href = `#${info.simulation}`;
    const entry = { row, clock: new Clock() };
    this.#rows.set(info.simulation, entry);
    this.#list.append(row);
    return entry;
  }
}
