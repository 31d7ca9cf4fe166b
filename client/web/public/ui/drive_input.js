// Converts held keys and on-screen buttons into commands for a rover.
import { byId, setText } from "./dom.js";

/** @import * as v1 from "../wire.js" */
/** @typedef {Pick<v1.Command, "brake" | "speed" | "yawRate" | "throttle" | "steer">} Drive */
/**
 * @typedef {object} DriveTarget
 * @property {number} size The rover's size, in m.
 * @property {boolean} byThrottle Whether its soil accepts only throttle commands.
 * @property {number} timeout Seconds after which a command expires.
 * @property {(command: Drive) => void} send
 */

export class DriveInput {
  #target;
  #speed = byId("speed", HTMLInputElement);
  #buttons = [...byId("pad", HTMLElement).querySelectorAll("button")];
  /** @type {Map<string, string>} The action of each key or pointer that is down. */
  #held = new Map();
  #timer = 0;

  /** @param {() => DriveTarget | undefined} target Returns the rover to drive, if any. */
  constructor(target) {
    this.#target = target;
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

  /** Releases all inputs without sending a command. */
  reset() {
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
    const target = this.#target();
    if (!target) return this.reset();
    for (const button of this.#buttons) button.classList.toggle("held", actions.has(button.value));
    target.send(this.#command(actions, target));
    if (actions.size === 0) return;
    this.#timer = setTimeout(() => this.#send(), Math.min(200, (1000 * target.timeout) / 4));
  }

  /**
   * @param {Set<string>} actions
   * @param {DriveTarget} target
   * @returns {Drive}
   */
  #command(actions, { size, byThrottle }) {
    const ahead = Number(actions.has("forward")) - Number(actions.has("back"));
    const left = Number(actions.has("left")) - Number(actions.has("right"));
    if (actions.has("brake") || (ahead === 0 && left === 0)) return { brake: 1 };
    if (byThrottle) return { throttle: ahead, steer: left };
    const speed = this.#metresPerSecond;
    // In reverse it steers like a car. At zero speed it turns on the spot, if the rover can.
    return { speed: ahead * speed, yawRate: left * (ahead || 1.5) * Math.min(speed / size, 1) };
  }
}
