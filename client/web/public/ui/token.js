// The server's token, taken from the URL or from the user, and stored for this tab only.
import { byId } from "./dom.js";

const KEY = "rodasolo-token";

export class Token {
  #dialog = byId("token", HTMLDialogElement);
  #value = "";
  /** @type {(() => void) | undefined} */
  #onEntered;

  constructor() {
    this.#value = storage()?.getItem(KEY) ?? "";
    const input = byId("token-text", HTMLInputElement);
    byId("token-form", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      this.#store(input.value.trim());
      input.value = "";
    };
    // The page cannot work without a token, so the dialog cannot be dismissed.
    this.#dialog.onclose = () => this.#onEntered && this.#dialog.showModal();
    this.takeFromUrl();
  }

  get value() {
    return this.#value;
  }

  /** Reads #token=T or #SIMULATION&token=T, and removes the token so that the URL can be shared. */
  takeFromUrl() {
    const found = /^#(?:(.*?)&)??token=(.*)$/.exec(location.hash);
    if (!found) return;
    const [, simulation, text] = found;
    const rest = location.pathname + location.search + (simulation ? `#${simulation}` : "");
    history.replaceState(null, "", rest);
    try {
      this.#store(decodeURIComponent(text));
    } catch {
      this.#store(text); // It was not percent-encoded.
    }
  }

  /**
   * Settles once there is another token to try.
   * @param {string} refused
   * @returns {Promise<void>}
   */
  async replace(refused) {
    if (this.#value !== refused) return;
    byId("token-problem", HTMLElement).textContent = refused && "The server refused that token.";
    this.#store("");
    this.#dialog.showModal();
    await new Promise((resolve) => (this.#onEntered = () => resolve(undefined)));
  }

  /** @param {string} value */
  #store(value) {
    this.#value = value;
    if (value) storage()?.setItem(KEY, value);
    else storage()?.removeItem(KEY);
    this.#onEntered?.();
    this.#onEntered = undefined;
    this.#dialog.close();
  }
}

// Accessing sessionStorage throws if the browser blocks cookies.
function storage() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}
