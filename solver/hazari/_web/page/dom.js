// Making elements, and bringing the page into line with them. Text only ever becomes text nodes, so
// nothing stored or shared can become markup.

/**
 * @typedef {Node | string | false | null | undefined} Part
 * @typedef {Part | Part[] | (Part | Part[])[]} Content
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes
 *   A function listens to the event of its name, and one that starts with -- is a CSS variable.
 */

/** @type {WeakMap<EventTarget, Record<string, Function>>} By the name of the event. */
const listeners = new WeakMap();

/** @param {Event} event */
function dispatch(event) {
  listeners.get(/** @type {EventTarget} */ (event.currentTarget))?.[event.type]?.(event);
}

/**
 * @param {Element} element
 * @param {Record<string, Function>} byEvent In place of any that it had.
 */
function listen(element, byEvent) {
  listeners.set(element, byEvent);
  for (const name in byEvent) element.addEventListener(name, dispatch);
}

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {string[]} classes
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function filled(element, classes, attributes, content) {
  const { class: state, ...others } = attributes;
  if (classes.length || state)
    element.setAttribute("class", [...classes, state || ""].join(" ").trim());
  for (const [name, value] of Object.entries(others)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") listen(element, { ...listeners.get(element), [name]: value });
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(content));
  return element;
}

/** @param {Content[]} content */
function nodesOf(content) {
  return /** @type {(Node | string)[]} */ (content.flat(3).filter(Boolean));
}

/**
 * @param {string} selector A tag, and any classes: "p.quiet".
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function html(selector, attributes = {}, ...content) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), classes, attributes, content);
}

/**
 * @param {string} selector
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(selector, attributes = {}, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return filled(element, classes, attributes, content);
}

/**
 * Changes only what differs, as laying a whole screen out again is most of what a tap would cost.
 * So an element that is given here may never reach the page: its like there takes its listeners.
 * @param {Element} parent
 * @param {Content[]} content
 */
export function patch(parent, ...content) {
  const old = [...parent.childNodes];
  const wanted = nodesOf(content).map((each) => (typeof each === "string" ? new Text(each) : each));
  for (const [place, next] of wanted.entries()) {
    if (!old[place]) parent.append(next);
    else if (!update(old[place], next)) old[place].replaceWith(next);
  }
  for (const extra of old.slice(wanted.length)) extra.remove();
}

/** @param {Element} element */
function kindOf(element) {
  return `${element.tagName} ${element.classList[0]} ${element.getAttribute("data-key")}`;
}

/**
 * @param {Node} old
 * @param {Node} next
 * @returns {boolean} False if they are too unlike.
 */
function update(old, next) {
  if (!(old instanceof Element && next instanceof Element)) return old.isEqualNode(next);
  if (kindOf(old) !== kindOf(next)) return false;
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of next.getAttributeNames()) {
    const value = next.getAttribute(name) ?? "";
    if (old.getAttribute(name) === value) continue;
    // The page's security policy allows no style that is set as an attribute.
    if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = value;
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement) old.checked = next.hasAttribute("checked");
  listen(old, listeners.get(next) ?? {});
  patch(old, [...next.childNodes]);
  return true;
}

/** @param {string} name Of a screen. */
export function shape(name) {
  return svg("svg.shape", { "aria-hidden": "true" }, svg("use", { href: `#shape-${name}` }));
}

/** @param {string} selector Of something that index.html holds. */
export function fixed(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Only if it differs, since setting one styles the whole page again.
 * @param {string} attribute
 * @param {string} value
 */
export function setOnRoot(attribute, value) {
  const root = document.documentElement;
  if (root.getAttribute(attribute) !== value) root.setAttribute(attribute, value);
}
