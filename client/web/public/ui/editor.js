// A dialog whose menus write YAML that the user may then edit. The server validates it.
import { byId, element, messageOf } from "./dom.js";

/**
 * Matches a top-level key of YAML, with the lines that belong to it.
 * @param {string} key
 */
function sectionOf(key) {
  return new RegExp(`^${key}:.*(\\n+(#.*\\n+)*[ -].*)*`, "m");
}

export class Editor {
  #dialog;
  #text;
  #problem = element("p", "problem");
  /** @type {Map<HTMLSelectElement, string>} The YAML that each menu last wrote. */
  #written = new Map();
  /** @type {AbortController | undefined} Aborts the pending submission. */
  #pending;

  /**
   * @param {string} id The id of a <dialog> with a form, a textarea and two buttons.
   * @param {Record<string, Record<string, string>>} menus The YAML of each choice, by menu. All the
   *   choices of one menu set the same top-level key.
   * @param {(text: string, signal: AbortSignal) => Promise<void>} submit The signal aborts if the
   *   user cancels.
   */
  constructor(id, menus, submit) {
    this.#dialog = byId(id, HTMLDialogElement);
    this.#text = byId(`${id}-text`, HTMLTextAreaElement);
    const form = byId(`${id}-form`, HTMLFormElement);
    for (const [label, choices] of Object.entries(menus)) {
      const options = Object.entries(choices).map(([name, yaml]) => new Option(name, yaml));
      const select = element("select", "", ...options);
      select.ariaLabel = label;
      select.onchange = () => this.#choose(select);
      form.querySelector(".menus")?.append(element("label", "", label, select));
      this.#written.set(select, select.value);
    }
    this.#text.value = this.#menusText;

    this.#problem.role = "alert";
    this.#text.after(this.#problem);
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (this.#pending) return;
      const { signal } = (this.#pending = new AbortController());
      this.#problem.textContent = "";
      this.#dialog.ariaBusy = "true";
      try {
        await submit(this.#text.value, signal);
        if (signal.aborted) return;
        this.#clearPending();
        this.#dialog.close();
      } catch (error) {
        if (signal.aborted) return;
        this.#clearPending();
        this.#problem.textContent = messageOf(error);
      }
    };
    byId(`${id}-cancel`, HTMLButtonElement).onclick = () => this.cancel();
    this.#dialog.oncancel = () => this.cancel(); // Escape.
  }

  /** @param {string} [choice] A choice to preselect, unless the text has been edited. */
  open(choice) {
    if (this.#text.value === this.#menusText) {
      for (const select of this.#written.keys()) {
        const option = [...select.options].find(({ text }) => text === choice);
        if (option) this.#written.set(select, (select.value = option.value));
      }
      this.#text.value = this.#menusText;
    }
    this.#problem.textContent = "";
    this.#dialog.showModal();
  }

  cancel() {
    this.#pending?.abort();
    this.#clearPending();
    this.#dialog.close();
  }

  #clearPending() {
    this.#pending = undefined;
    this.#dialog.ariaBusy = null;
  }

  get #menusText() {
    return `${[...this.#written.values()].join("\n")}\n`;
  }

  /**
   * Rewrites a menu's own section of the text, and asks first if that would lose an edit.
   * @param {HTMLSelectElement} select
   */
  #choose(select) {
    const text = this.#text.value;
    const before = this.#written.get(select) ?? "";
    const [key] = before.split(":");
    const section = sectionOf(key).exec(text)?.[0];
    const question = section
      ? `You have edited "${key}:". Replace that part with the menu's choice?`
      : `Your text has no "${key}:" line. Replace all of it with what the menus write?`;
    if (section !== before && text.trim() && !confirm(question)) {
      select.value = before;
      return;
    }
    this.#written.set(select, select.value);
    this.#text.value = section ? text.replace(sectionOf(key), select.value) : this.#menusText;
  }
}
