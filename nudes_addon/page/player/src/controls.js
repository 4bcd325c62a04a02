// Joins the buttons, the keyboard and the fingers to a rehearsal.

import { byId } from "./elements.js";

const DEGREES_A_PIXEL = 0.4;
const KEY_TURN = 15; // Degrees.
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export function connect(rehearsal) {
  const { transport, studio } = rehearsal;
  const on = (target, kind, act, options) =>
    target.addEventListener(
      kind,
      (event) => {
        if (rehearsal.dance) act(event);
        rehearsal.isStale = true;
      },
      options,
    );
  const onSwitch = (id, act) =>
    on(byId(id), "click", () => {
      const isOn = byId(id).getAttribute("aria-pressed") !== "true";
      byId(id).setAttribute("aria-pressed", isOn);
      act(isOn);
    });
  const walk = (round, up) => {
    studio.azimuth += round;
    studio.elevation = clamp(studio.elevation + up, 2, 85);
    if (round) byId("side").value = "";
  };
  const zoom = (factor) => (studio.zoom = clamp(studio.zoom * factor, 0.4, 3));

  on(byId("play"), "click", () => rehearsal.togglePlay());
  on(byId("loop"), "click", () => rehearsal.toggleLoop());
  on(byId("bars"), "click", () => {});
  on(byId("scrub"), "input", (event) => rehearsal.goTo(event.target.valueAsNumber));
  on(byId("speed"), "change", (event) => (transport.speed = Number(event.target.value)));
  on(byId("side"), "change", (event) => (studio.azimuth = Number(event.target.value)));
  on(byId("dancer"), "change", (event) => rehearsal.pickDancer(event.target.selectedIndex - 1));
  onSwitch("mirror", (isOn) => byId("view").classList.toggle("mirrored", isOn));
  onSwitch("click", (isOn) => (transport.hasClick = isOn));
  onSwitch("count-in", (isOn) => (transport.hasCountIn = isOn));
  on(document, "visibilitychange", () => document.hidden && transport.isPlaying && transport.pause());
  new ResizeObserver(() => (rehearsal.isStale = true)).observe(byId("stage"));
  connectFingers(on, walk, zoom);

  const keys = {
    " ": () => rehearsal.togglePlay(),
    Home: () => rehearsal.goTo(0),
    ArrowLeft: (event) => (event.shiftKey ? rehearsal.stretchLoop(-1) : rehearsal.stepBar(-1)),
    ArrowRight: (event) => (event.shiftKey ? rehearsal.stretchLoop(1) : rehearsal.stepBar(1)),
    ",": () => rehearsal.stepBeat(-1),
    ".": () => rehearsal.stepBeat(1),
    "-": () => choose("speed", -1),
    "+": () => choose("speed", 1),
    "=": () => choose("speed", 1),
    "[": () => walk(-KEY_TURN, 0),
    "]": () => walk(KEY_TURN, 0),
    v: () => choose("side", 1, true),
    d: () => choose("dancer", 1, true),
    m: () => byId("mirror").click(),
    l: () => byId("loop").click(),
    i: () => byId("count-in").click(),
    c: () => byId("click").click(),
  };
  on(document, "keydown", (event) => {
    const act = keys[event.key] ?? keys[event.key.toLowerCase()];
    // Someone who has come to a control with Tab expects Space to work that.
    const isControls = event.key === " " && event.target.matches(":is(button, select).tabbed");
    if (act && !isControls && !(event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      act(event);
    }
  });
  on(document, "keyup", (event) => event.key === "Tab" && event.target.classList.add("tabbed"));
  on(document, "focusout", (event) => event.target.classList.remove("tabbed"));
}

function choose(id, step, wraps = false) {
  const choice = byId(id);
  const count = [...choice.options].filter((option) => !option.hidden).length;
  const index = Math.min(choice.selectedIndex, count - 1) + step;
  choice.selectedIndex = wraps ? index % count : clamp(index, 0, count - 1);
  choice.dispatchEvent(new Event("change"));
}

// One finger walks round the dancer, and two come nearer.
function connectFingers(on, walk, zoom) {
  const view = byId("view");
  const fingers = new Map();
  const gap = (first, second) => Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
  on(view, "pointerdown", (event) => {
    view.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
  });
  on(view, "pointermove", (event) => {
    const before = fingers.get(event.pointerId);
    if (!before) return;
    const other = [...fingers.values()].find((each) => each !== before);
    const sense = view.classList.contains("mirrored") ? 1 : -1;
    const [right, down] = [event.clientX - before.clientX, event.clientY - before.clientY];
    if (other) zoom(gap(event, other) / (gap(before, other) || 1));
    else walk(sense * DEGREES_A_PIXEL * right, DEGREES_A_PIXEL * down);
    fingers.set(event.pointerId, event);
  });
  on(view, "lostpointercapture", (event) => fingers.delete(event.pointerId));
  on(view, "wheel", (event) => zoom(Math.exp(-event.deltaY / 800)), { passive: true });
}
