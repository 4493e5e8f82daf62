// Mouse, wheel and fingers on an element, as `tap(point)`, `hover(point or null)`, `pan(dx, dy)` and
// `zoom(factor, point, smoothly)`.

const DRAG_PIXELS = 5;

export function listenForGestures(element, { tap, hover, pan, zoom }) {
  const pointers = new Map();
  let dragged = false;

  const place = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    dragged = pointers.size > 1;
  });

  element.addEventListener("pointermove", (event) => {
    const [last, now] = [pointers.get(event.pointerId), place(event)];
    if (!last) return hover(event.pointerType === "mouse" ? now : null);
    dragged ||= apart(last, now) > DRAG_PIXELS;
    if (!dragged) return;
    hover(null);
    pointers.set(event.pointerId, now);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) zoom(apart(now, other) / Math.max(apart(last, other), 1), other, false);
    else pan(now[0] - last[0], now[1] - last[1]);
  });

  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !dragged) tap(place(event));
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", () => hover(null));

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a trackpad arrives as a wheel with Ctrl held, in much smaller steps.
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      hover(null);
      zoom(2 ** (-Math.max(-240, Math.min(240, pixels)) / 300), place(event), true);
    },
    { passive: false },
  );
}
