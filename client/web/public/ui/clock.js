// Works out a simulation's run status. A server whose solver hangs sends no updates, so the page
// detects a stall by timing the steps that it receives.
import { formatFixed } from "./dom.js";

/** @import * as v1 from "../wire.js" */

/** Seconds that a step or a response may be overdue before the page shows that it is waiting. */
export const STALL_SECONDS = 2;

export class Clock {
  #progress = "";
  #progressedAt = 0; // ms.

  /**
   * Call this with each new `info`, and periodically with the latest one.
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
    return this.secondsSinceStep > period + STALL_SECONDS ? "waiting" : "running";
  }

  /** The wall-clock time since the last step. */
  get secondsSinceStep() {
    return (performance.now() - this.#progressedAt) / 1000;
  }
}

/** @param {number} factor Simulated seconds per second. */
export function formatRealTime(factor) {
  return `${factor > 0 && factor < 0.095 ? factor.toPrecision(1) : formatFixed(factor, 1)}× real time`;
}
