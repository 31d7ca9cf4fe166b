// DOM helpers. Elements are never parsed from strings, so a user's name cannot inject HTML.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const result = document.createElement(tag);
  if (className) result.className = className;
  result.append(...children);
  return result;
}

/**
 * Sets the text only if it differs, which preserves the user's selection.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Splits a name into nodes that can wrap after its separators. Names often differ only at the end,
 * so they are never truncated.
 * @param {string} name
 */
export function wrappableName(name) {
  return name.split(/(?<=[_/.:])/).flatMap((part) => [part, element("wbr", "")]);
}

/**
 * Formats a number to a fixed number of decimals, with no sign on zero.
 * @param {number} value
 * @param {number} decimals
 */
export function formatFixed(value, decimals) {
  return Number(value.toFixed(decimals)).toFixed(decimals).replace("-", "−");
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
