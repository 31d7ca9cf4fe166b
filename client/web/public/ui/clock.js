// What a simulation's clock is doing. A server whose solver hangs sends nothing new, so its last
// word would stand for ever; the page therefore times the steps that it hears of.
import { fixed } from "./dom.js";

/** @import * as v1 from "../wire.js" */

/** s by which a step or an answer is overdue before the page says that it is waiting. */
export const PATIENCE = 2;

export class Clock {
  #progress = "";
  #progressedAt = 0; // ms.

  /**
   * Call it with each new `info`, and from time to time with the latest.
   * @param {v1.SimulationInfo} info
   * @returns {"failed" | "lock-step" | "paused" | "waiting" | "running"}
   */
  read({ error, pacing, epoch, step, rate }) {
    const progress = [epoch, step, pacing?.paused, pacing?.speed].join();
    if (progress !== this.#progress) this.#progressedAt = performance.now();
    this.#progress = progress;
    if (error) return "failed";
    if (!pacing) return "lock-step";
    if (pacing.paused) return "paused";
    const period = 1 / (rate * (pacing.speed ?? 1));
    return this.secondsStill > period + PATIENCE ? "waiting" : "running";
  }

  /** The wall time since the last step. */
  get secondsStill() {
    return (performance.now() - this.#progressedAt) / 1000;
  }
}

/** @param {number} factor Simulated seconds per second. */
export function realTime(factor) {
  return `${factor > 0 && factor < 0.095 ? factor.toPrecision(1) : fixed(factor, 1)}× real time`;
}
