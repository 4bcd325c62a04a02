// The row of bars, each with its signs and its words.

import { element } from "./elements.js";
import { barAt, interpolate } from "./times.js";

export class Bars {
  constructor(row, onTap) {
    Object.assign(this, { row, onTap });
  }

  show(dance, stave) {
    Object.assign(this, { dance, tiles: dance.staves[stave] ?? [], current: null });
    const words = dance.bars.map(() => []);
    // A step that arrives on a count is listed in that count's bar, though it sets off before.
    dance.words.forEach((each) => words[barAt(dance, each.due)]?.push(each));
    this.buttons = dance.bars.map((bar, index) => this.#button(bar, index, words[index]));
    this.row.replaceChildren(...this.buttons);
    this.row.hidden = !this.buttons.length;
    this.row.classList.toggle("upward", dance.readsUpward);
  }

  markLoop(first, last) {
    this.buttons.forEach((button, index) => button.classList.toggle("looped", first <= index && index <= last));
  }

  follow(time) {
    const index = barAt(this.dance, time);
    const [button, tile] = [this.buttons[index], this.tiles[index]];
    if (!button) return;
    const share = tile ? interpolate(tile.times, tile.shares, time) : 0;
    const cursor = button.querySelector(".cursor");
    if (cursor) cursor.style[this.dance.readsUpward ? "bottom" : "left"] = `${100 * share}%`;
    if (button !== this.current) {
      this.current?.removeAttribute("aria-current");
      button.setAttribute("aria-current", "true");
      this.current = button;
    }
    // The row is left alone while the dance stands still, so that a bar can be looked for.
    if (time !== this.time) {
      const place = button.offsetLeft + button.offsetWidth * (this.dance.readsUpward ? 0.5 : share);
      this.row.scrollLeft = place - 0.35 * this.row.clientWidth;
    }
    this.time = time;
  }

  #button(bar, index, words) {
    const button = element("button", "", element("b", "", bar.number ? `Bar ${bar.number}` : "Start"));
    if (this.tiles[index]) {
      const picture = element("img");
      picture.alt = "";
      picture.src = `data:image/svg+xml,${encodeURIComponent(this.tiles[index].svg)}`;
      button.append(element("span", "picture", picture, element("span", "cursor")));
    }
    const said = words.map((each) => element("span", "", element("i", "", each.counts), `${each.text} `));
    const caption = element("span", "words", ...said);
    // A bar with many words is made wider, so that they take about three lines.
    caption.style.setProperty("--letters", caption.textContent.length);
    button.append(caption);
    button.addEventListener("click", () => this.onTap(index));
    return button;
  }
}
