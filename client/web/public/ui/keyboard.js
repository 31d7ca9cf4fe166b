// The page's key bindings. Outside a dialog these keys never reach the focused control, so Enter
// takes the place of Space and the arrows in operating controls.

/** @type {Record<string, string | undefined>} By physical key, whatever the layout. */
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
 * @param {import("./drive_input.js").DriveInput} driveInput
 * @param {Record<string, ((event: KeyboardEvent) => void) | undefined>} shortcuts By character.
 */
export function bindKeyboard(driveInput, shortcuts) {
  addEventListener("keydown", (event) => {
    if (!isForPage(event)) return;
    const { code, key, target } = event;
    const action = DRIVING_KEYS[code];
    const shortcut = shortcuts[key.toLowerCase()];
    if (action) {
      driveInput.press(code, action);
    } else if (shortcut) {
      shortcut(event);
    } else if (key === "Enter" && target instanceof HTMLSelectElement) {
      driveInput.releaseAll();
      target.showPicker();
    } else if (key === "Enter" && target instanceof HTMLInputElement) {
      target.click();
    } else {
      return;
    }
    event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    driveInput.release(event.code);
    // A button is clicked on the release of Space, so that must be suppressed too.
    if (DRIVING_KEYS[event.code] && isForPage(event)) event.preventDefault();
  });
  // The page gets no keyup for a key that is released in another window, or while a menu is open.
  addEventListener("blur", () => driveInput.releaseAll());
  addEventListener(
    "contextmenu",
    ({ defaultPrevented }) => defaultPrevented || driveInput.releaseAll(),
  );
  addEventListener("pointerdown", ({ target }) => {
    if (target instanceof HTMLSelectElement) driveInput.releaseAll();
  });
}

/**
 * Whether a key is for neither the browser nor a dialog. Every text field is in a dialog.
 * @param {KeyboardEvent} event
 */
function isForPage({ ctrlKey, metaKey, altKey }) {
  return !ctrlKey && !metaKey && !altKey && !document.querySelector("dialog[open]");
}
