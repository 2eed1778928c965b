// Builds elements. A string is always text, never markup.

/** An attribute named `on...` is a listener. One that is false or absent is left out, as is such a child. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2).toLowerCase(), value);
    else if (name === "style") element.style.cssText = value || ""; // the page's policy forbids the attribute
    else if (typeof value === "boolean" && name.startsWith("aria-")) element.setAttribute(name, value);
    else if (isGiven(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const parts = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (isGiven(child)) parts.append(child);
  element.replaceChildren(parts);
  return element;
}

const isGiven = (value) => value !== null && value !== undefined && value !== false;

/** A message, with what stands in backticks as code. */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? h("code", {}, part) : part));

export const byId = (id) => document.getElementById(id);

/** Takes `new URL("name.css", import.meta.url)`. */
export const addStyles = (url) => document.head.append(h("link", { rel: "stylesheet", href: url }));
