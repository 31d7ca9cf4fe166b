// Turns the keys and the pad's buttons that are held into commands for a rover.
import { byId, setText } from "./dom.js";

/** @import * as v1 from "../wire.js" */
/** @typedef {Pick<v1.Command, "brake" | "speed" | "yawRate" | "throttle" | "steer">} Drive */
/**
 * @typedef {object} Driven
 * @property {number} size m across the rover.
 * @property {boolean} byThrottle Its soil knows no other command.
 * @property {number} timeout s after which a command lapses.
 * @property {(command: Drive) => void} send
 */

export class Driver {
  #driven;
  #speed = byId("speed", HTMLInputElement);
  #buttons = [...byId("pad", HTMLElement).querySelectorAll("button")];
  /** @type {Map<string, string>} What each key or pointer that is down asks for. */
  #held = new Map();
  #timer = 0;

  /** @param {() => Driven | undefined} driven Gives nothing while there is no rover to drive. */
  constructor(driven) {
    this.#driven = driven;
    for (const button of this.#buttons) {
      button.onpointerdown = ({ pointerId }) => {
        button.setPointerCapture(pointerId);
        this.press(`pointer ${pointerId}`, button.value);
      };
      button.onlostpointercapture = ({ pointerId }) => this.release(`pointer ${pointerId}`);
    }
    const showSpeed = () =>
      setText(byId("speed-value", HTMLElement), `${this.#metresPerSecond} m/s`);
    this.#speed.oninput = showSpeed;
    showSpeed();
  }

  releaseAll() {
    if (this.#held.size === 0) return;
    this.#held.clear();
    this.#send();
  }

  /** Lets go of everything, and sends nothing. */
  forget() {
    clearTimeout(this.#timer);
    this.#held.clear();
    for (const button of this.#buttons) button.classList.remove("held");
  }

  // The slider is logarithmic, since rovers go at centimetres a second and buggies at ten metres.
  get #metresPerSecond() {
    return Number((10 ** this.#speed.valueAsNumber).toPrecision(2));
  }

  /**
   * @param {string} source
   * @param {string} action
   */
  press(source, action) {
    if (this.#held.has(source)) return;
    this.#held.set(source, action);
    this.#send();
  }

  /** @param {string} source */
  release(source) {
    if (this.#held.delete(source)) this.#send();
  }

  #send() {
    clearTimeout(this.#timer);
    const actions = new Set(this.#held.values());
    const driven = this.#driven();
    if (!driven) return this.forget();
    for (const button of this.#buttons) button.classList.toggle("held", actions.has(button.value));
    driven.send(this.#command(actions, driven));
    if (actions.size === 0) return;
    this.#timer = setTimeout(() => this.#send(), Math.min(200, (1000 * driven.timeout) / 4));
  }

  /**
   * @param {Set<string>} actions
   * @param {Driven} driven
   * @returns {Drive}
   */
  #command(actions, { size, byThrottle }) {
    const ahead = Number(actions.has("forward")) - Number(actions.has("back"));
    const left = Number(actions.has("left")) - Number(actions.has("right"));
    if (actions.has("brake") || (ahead === 0 && left === 0)) return { brake: 1 };
    if (byThrottle) return { throttle: ahead, steer: left };
    const speed = this.#metresPerSecond;
    // In reverse the turn is a car's. With no speed it is on the spot, for those that can.
    return { speed: ahead * speed, yawRate: left * (ahead || 1.5) * Math.min(speed / size, 1) };
  }
}
