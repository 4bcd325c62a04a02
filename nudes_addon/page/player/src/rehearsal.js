// What the student sees and chooses. It keeps the studio, the bars and the controls in step.

import { Bars } from "./bars.js";
import { byId, element } from "./elements.js";
import { figuresOf } from "./figures.js";
import { Studio } from "./studio.js";
import { barAt, indexAt, onSameCount } from "./times.js";
import { Transport } from "./transport.js";

const RESTART = 0.4; // Seconds into a bar, after which going back goes to its own start.

export class Rehearsal {
  transport = new Transport();
  studio = new Studio(byId("view"));
  bars = new Bars(byId("bars"), (index) => this.tapBar(index));
  looped = null; // The first and the last bar of the loop.
  isLoopOpen = false; // Whether the next tap on a bar sets the loop's other end.
  isStale = true;

  async show(dance) {
    const figures = await figuresOf(dance);
    const { transport } = this;
    const time = this.dance ? onSameCount(transport.shownTime, this.dance, dance) : 0;
    this.dance = transport.dance = dance;
    transport.seek(time);
    this.studio.show(figures, dance.length);
    document.title = byId("title").textContent = dance.title;
    byId("scrub").max = dance.length;
    for (const id of ["click", "count-in"]) byId(id).hidden = !dance.beats.length;

    const choice = byId("dancer");
    const picked = Math.min(Math.max(choice.selectedIndex, 0), dance.dancers.length);
    const names = dance.dancers.map((dancer, index) => dancer.name || `Dancer ${index + 1}`);
    choice.replaceChildren(...["Everyone", ...names].map((name) => element("option", "", name)));
    choice.selectedIndex = picked;
    choice.hidden = names.length < 2;
    this.pickDancer(picked - 1);
  }

  pickDancer(number) {
    this.studio.pick(number);
    this.bars.show(this.dance, this.dance.dancers[Math.max(number, 0)].stave);
    this.#setLoop(this.looped);
  }

  togglePlay() {
    if (this.transport.isPlaying) this.transport.pause();
    else this.transport.play();
    this.isLoopOpen = false;
  }

  toggleLoop() {
    const bar = barAt(this.dance, this.transport.shownTime);
    this.isLoopOpen = !this.looped && this.dance.bars.length > 1;
    this.#setLoop(this.looped ? null : [bar, bar]);
  }

  tapBar(index) {
    if (this.isLoopOpen) {
      this.isLoopOpen = false;
      this.#setLoop([Math.min(this.looped[0], index), Math.max(this.looped[1], index)]);
      this.transport.seek(this.transport.loop.start);
    } else {
      this.goTo(this.dance.bars[index].start);
    }
  }

  // To go outside the loop ends it.
  goTo(time) {
    const { loop } = this.transport;
    if (loop && (time < loop.start - 1e-3 || time >= loop.end)) this.#setLoop(null);
    this.transport.seek(time);
  }

  stepBar(step) {
    const time = this.transport.shownTime;
    const { bars } = this.dance;
    if (!bars.length) return this.goTo(time + step);
    const index = barAt(this.dance, time);
    const isRestart = step < 0 && time - bars[index].start > RESTART;
    this.goTo(bars[Math.min(Math.max(isRestart ? index : index + step, 0), bars.length - 1)].start);
  }

  stepBeat(step) {
    const time = this.transport.shownTime;
    const { beats } = this.dance;
    const index = step > 0 ? indexAt(beats, time) + 1 : indexAt(beats, time - 0.01);
    this.goTo(beats[index]?.time ?? time + step / 10);
  }

  // Moves the loop's last bar, and begins a loop if there is none.
  stretchLoop(step) {
    const here = barAt(this.dance, this.transport.shownTime);
    const [first, last] = this.looped ?? [here, here];
    this.isLoopOpen = false;
    this.#setLoop([first, Math.max(last + step, first)]);
  }

  tick(seconds) {
    const { transport, dance } = this;
    if (!dance || !(transport.isPlaying || this.isStale)) return;
    this.isStale = false;
    transport.advance(seconds);
    const time = transport.shownTime;
    this.studio.draw(time);
    this.bars.follow(time);
    const words = dance.words[indexAt(dance.words, time)]?.text ?? "";
    setText("caption", this.isLoopOpen ? "Tap the bar that the loop runs to" : words);
    setText("count", transport.beat?.name ?? "");
    setText("play", transport.isPlaying ? "Pause" : "Play");
    setText("clock", `${clockOf(time)} / ${clockOf(dance.length)}`);
    byId("scrub").value = time;
  }

  #setLoop(looped) {
    const { bars, length } = this.dance;
    this.looped = looped && looped.map((index) => Math.max(Math.min(index, bars.length - 1), 0));
    this.isLoopOpen &&= Boolean(looped);
    const [first, last] = this.looped ?? [0, -1];
    this.transport.loop = looped && { start: bars[first]?.start ?? 0, end: bars[last]?.end ?? length };
    this.bars.markLoop(first, last);
    byId("loop").setAttribute("aria-pressed", Boolean(looped));
  }
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function clockOf(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
