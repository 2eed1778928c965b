// The borders between panes, which can be dragged or moved with the arrow keys.

for (const splitter of document.querySelectorAll(".splitter")) {
  const name = splitter.dataset.share;
  const isUpright = splitter.getAttribute("aria-orientation") === "vertical";
  const parent = splitter.parentElement;

  const moveTo = (share) => {
    const percent = Math.round(Math.min(85, Math.max(15, share)));
    parent.style.setProperty(name, `${percent}%`);
    splitter.setAttribute("aria-valuenow", percent);
    sessionStorage.setItem(name, percent);
  };
  moveTo(parseFloat(sessionStorage.getItem(name) ?? getComputedStyle(parent).getPropertyValue(name)));

  splitter.addEventListener("pointerdown", (event) => (event.preventDefault(), splitter.setPointerCapture(event.pointerId)));
  splitter.addEventListener("pointermove", (event) => {
    if (!splitter.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = parent.getBoundingClientRect();
    moveTo(100 * (isUpright ? (event.clientX - left) / width : (event.clientY - top) / height));
  });
  splitter.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3 }[event.key];
    if (step) moveTo(Number(splitter.getAttribute("aria-valuenow")) + step);
  });
}
