// Elements are made here, never parsed from strings, so that a name can only ever be text.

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
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * Leaves text that is already right alone, and so any selection in it.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * A name as nodes that wrap after its separators. Names often differ only at their ends, so they are
 * never cut short.
 * @param {string} name
 */
export function wrapped(name) {
  return name.split(/(?<=[_/.:])/).flatMap((part) => [part, element("wbr", "")]);
}

/**
 * With no sign on a zero.
 * @param {number} value
 * @param {number} decimals
 */
export function fixed(value, decimals) {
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
