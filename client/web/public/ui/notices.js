// What the user must be told, over the scene.
import { byId, element, setText } from "./dom.js";

export class Notices {
  #list = byId("notices", HTMLElement);
  /** @type {Map<string, HTMLElement>} */
  #shown = new Map();
  /** @type {Map<string, string>} What the user has dismissed, by topic. */
  #dismissed = new Map();

  /**
   * Each topic has at most one notice; no text removes it. One that was dismissed stays away until
   * its text changes.
   * @param {string} topic
   * @param {string} text
   * @param {"error" | "warning" | "info"} [kind]
   */
  set(topic, text, kind = "error") {
    if (this.#dismissed.get(topic) === text) return;
    this.#dismissed.delete(topic);
    const shown = this.#shown.get(topic);
    if (!text) {
      shown?.parentElement?.remove();
      this.#shown.delete(topic);
    } else if (shown) {
      setText(shown, text);
    } else {
      const words = element("span", "", text);
      const dismiss = element("button", "", "×");
      dismiss.ariaLabel = "Dismiss";
      dismiss.onclick = () => {
        const seen = words.textContent ?? "";
        this.set(topic, "");
        this.#dismissed.set(topic, seen);
      };
      this.#shown.set(topic, words);
      this.#list.append(element("p", `notice ${kind}`, words, dismiss));
    }
  }

  /**
   * As `set`, for an answer to what the user has just done: it comes back even if it was dismissed.
   * @param {string} topic
   * @param {string} text
   * @param {"error" | "warning" | "info"} [kind]
   */
  repeat(topic, text, kind) {
    this.#dismissed.delete(topic);
    this.set(topic, text, kind);
  }

  /** @param {...string} topics */
  clear(...topics) {
    for (const topic of topics) this.set(topic, "");
  }
}
