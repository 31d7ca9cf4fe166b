// Which keys are the page's own. Outside a dialog they never reach the control that has the focus,
// so Enter works every control that Space or the arrows otherwise would.

/** @type {Record<string, string | undefined>} By place on the keyboard, whatever its layout. */
const DRIVING_KEYS = {
  KeyW: "forward",
  ArrowUp: "forward",
  KeyS: "back",
  ArrowDown: "back",
  KeyA: "left",
  ArrowLeft: "left",
  KeyD: "right",
  ArrowRight: "right",
  Space: "brake",
};

/**
 * @param {import("./driver.js").Driver} driver
 * @param {Record<string, ((event: KeyboardEvent) => void) | undefined>} shortcuts By character.
 */
export function bindKeyboard(driver, shortcuts) {
  addEventListener("keydown", (event) => {
    if (!isForPage(event)) return;
    const { code, key, target } = event;
    const action = DRIVING_KEYS[code];
    const shortcut = shortcuts[key.toLowerCase()];
    if (action) {
      driver.press(code, action);
    } else if (shortcut) {
      shortcut(event);
    } else if (key === "Enter" && target instanceof HTMLSelectElement) {
      driver.releaseAll();
      target.showPicker();
    } else if (key === "Enter" && target instanceof HTMLInputElement) {
      target.click();
    } else {
      return;
    }
    event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    driver.release(event.code);
    // It is the release of Space that clicks a button.
    if (DRIVING_KEYS[event.code] && isForPage(event)) event.preventDefault();
  });
  // The page does not hear of a key that is let go in another window, or while a menu is open.
  addEventListener("blur", () => driver.releaseAll());
  addEventListener(
    "contextmenu",
    ({ defaultPrevented }) => defaultPrevented || driver.releaseAll(),
  );
  addEventListener("pointerdown", ({ target }) => {
    if (target instanceof HTMLSelectElement) driver.releaseAll();
  });
}

/**
 * Whether a key is for neither the browser nor a dialog. Every text field is in a dialog.
 * @param {KeyboardEvent} event
 */
function isForPage({ ctrlKey, metaKey, altKey }) {
  return !ctrlKey && !metaKey && !altKey && !document.querySelector("dialog[open]");
}
