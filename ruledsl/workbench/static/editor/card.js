// The content of a tooltip: a title and some lines, all plain text.

export function card(title, lines) {
  const element = document.createElement("div");
  element.className = "cm-card";
  for (const text of [title, ...lines]) element.appendChild(document.createElement("div")).textContent = text;
  return element;
}
