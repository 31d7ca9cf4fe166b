// Errors, warnings and hints, shown over the scene.
import { byId, element, setText } from "./dom.js";

export class Notices {
  #list = byId("notices", HTMLElement);
  /** @type {Map<string, HTMLElement>} */
  #shown = new Map();
  /** @type {Map<string, string>} The dismissed text of each topic. */
  #dismissed = new Map();

  /**
   * Shows a topic's notice, or removes it if the text is empty. A dismissed notice stays hidden
   * until its text changes.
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
      const label = element("span", "", text);
      const dismiss = element("button", "", "×");
      dismiss.ariaLabel = "Dismiss";
      dismiss.onclick = () => {
        const seen = label.textContent ?? "";
        this.set(topic, "");
        this.#dismissed.set(topic, seen);
      };
      this.#shown.set(topic, label);
      this.#list.append(element("p", `notice ${kind}`, label, dismiss));
    }
  }

  /**
   * Like `set`, but shows the notice even if it was dismissed. Use it to respond to a user's
   * action.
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
