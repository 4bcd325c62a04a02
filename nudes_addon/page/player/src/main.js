// Opens the dance that is in the page. With none there, it follows the one that `nudes play` serves.

import { connect } from "./controls.js";
import { byId, element } from "./elements.js";
import { Rehearsal } from "./rehearsal.js";
import { fromBase64, unpack } from "./unpack.js";

function tell(problems) {
  const items = problems.map(({ message, source, isError }) =>
    element("li", isError ? "error" : "", message, source ? element("code", "", source) : ""),
  );
  byId("problems").replaceChildren(...items);
}

function setMusic(rehearsal, blob) {
  rehearsal.transport.setMusic(blob);
  const message = "This browser cannot play the music. An MP3 or M4A file plays in all of them.";
  rehearsal.transport.music?.addEventListener("error", () => tell([{ message }]));
  // With no music, the click is all that there is to keep time by.
  rehearsal.transport.hasClick = !blob;
  byId("click").setAttribute("aria-pressed", !blob);
}

// Only the browser knows how long the recording is.
function checkLength(rehearsal) {
  const { music, dance } = rehearsal.transport;
  const check = () => {
    if (-dance.musicStart < music.duration) return;
    const message = `The music ends after ${Math.round(music.duration)} seconds, before the dance begins. Look at count-one.`;
    byId("problems").append(element("li", "", message));
  };
  if (!music || !dance) return;
  if (music.readyState) check();
  else music.addEventListener("loadedmetadata", check, { once: true });
}

async function openOwn(rehearsal) {
  const { textContent, dataset } = byId("music");
  setMusic(rehearsal, textContent ? new Blob([fromBase64(textContent)], { type: dataset.type }) : null);
  await rehearsal.show(await unpack(fromBase64(byId("dance").textContent)));
  checkLength(rehearsal);
  rehearsal.isStale = true;
}

async function followServer(rehearsal) {
  let shown = { number: 0 };
  for (;;) {
    const news = await fetch(`news?${shown.number}`).then((reply) => reply.json(), () => null);
    if (!news) throw new Error("`nudes play` has stopped, so saves are no longer shown.");
    if (news.number === shown.number) continue;
    if (news.music !== shown.music) setMusic(rehearsal, news.music && (await (await fetch("music")).blob()));
    if (news.hasDance) await rehearsal.show(await unpack(await (await fetch("dance")).arrayBuffer()));
    tell(news.problems);
    checkLength(rehearsal);
    rehearsal.isStale = true;
    shown = news;
  }
}

async function start() {
  const rehearsal = new Rehearsal();
  connect(rehearsal);
  window.rehearsal = rehearsal; // It is there for the browser's console, and for the tests.
  let last = performance.now();
  requestAnimationFrame(function tick(now) {
    rehearsal.tick(Math.max(now - last, 0) / 1000);
    last = now;
    requestAnimationFrame(tick);
  });
  await (byId("dance").textContent ? openOwn(rehearsal) : followServer(rehearsal));
}

start().catch((error) => tell([{ message: error.message, isError: true }]));
