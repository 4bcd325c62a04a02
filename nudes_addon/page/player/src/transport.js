// The clock of a rehearsal, with the music, the click and the count-in that keep time with it.

import { indexAt } from "./times.js";

// These are in seconds.
const LOOK_AHEAD = 0.2; // A click is given to the speakers so long before it is due.
const LONGEST_STEP = 0.5; // A page that has been asleep goes on from where it was.
const MOST_DRIFT = 0.3; // Music that is farther off than this is moved. Nearer, the dance is.
const CLICK_LENGTH = 0.06;
const PULL = 0.15; // The share of its drift from the music that the dance gives up in each picture.

export class Transport {
  time = 0; // During a count-in, it is before `start`.
  start = 0;
  speed = 1;
  isPlaying = false;
  hasClick = false;
  hasCountIn = false;
  loop = null; // It has a start and an end.
  countIn = []; // Its beats, in order.
  music = null;

  get shownTime() {
    return Math.max(this.time, this.start);
  }

  get beat() {
    const counted = this.countIn[indexAt(this.countIn, this.time)];
    const isCounting = counted && this.time < this.countIn.at(-1).end;
    return isCounting ? counted : this.dance.beats[indexAt(this.dance.beats, this.shownTime)];
  }

  setMusic(blob) {
    if (this.music) {
      this.music.pause();
      URL.revokeObjectURL(this.music.src);
    }
    this.music = blob && new Audio(URL.createObjectURL(blob));
    if (this.music) this.music.preservesPitch = true;
  }

  play() {
    this.speakers ??= new AudioContext();
    this.speakers.resume();
    const { start, end } = this.loop ?? { start: 0, end: this.dance.length };
    const isOutside = this.shownTime < start || this.shownTime >= end - 0.01;
    this.seek(isOutside ? start : this.shownTime);
    this.countIn = this.hasCountIn ? this.#beatsBefore(this.start) : [];
    this.time = Math.min(this.countIn[0]?.time ?? Infinity, this.start);
    this.heard = this.time - 1e-3;
    this.isPlaying = true;
    // A phone lets sound begin only at a tap, so music that is due later is begun and held now.
    this.music?.play().catch(() => {});
    this.#keepMusicInTime();
  }

  pause() {
    this.isPlaying = false;
    this.seek(this.shownTime);
    this.music?.pause();
  }

  seek(time) {
    this.time = this.start = Math.min(Math.max(time, 0), this.dance.length);
    this.heard = this.time - 1e-3;
    this.countIn = [];
    if (this.music) this.music.currentTime = Math.max(this.time - this.dance.musicStart, 0);
  }

  advance(seconds) {
    if (!this.isPlaying) return;
    this.time += this.speed * Math.min(seconds, LONGEST_STEP);
    if (this.loop && this.time >= this.loop.end) {
      this.seek(this.loop.start);
    } else if (this.time >= this.dance.length) {
      this.pause();
      return;
    }
    this.#keepMusicInTime();
    this.#soundBeats();
  }

  // A bar of beats that lead up to the next one, or two bars if they are short.
  #beatsBefore(time) {
    const { beats } = this.dance;
    const next = indexAt(beats, time - 0.01) + 1;
    if (next + 1 >= beats.length) return [];
    const firsts = beats.flatMap((beat, index) => (beat.beginsBar ? [index] : []));
    const inBar = firsts.length > 1 ? firsts[1] - firsts[0] : 4;
    const count = inBar < 3 ? 2 * inBar : inBar;
    const period = beats[next + 1].time - beats[next].time;
    return Array.from({ length: count }, (_, index) => {
      const due = beats[next].time - (count - index) * period;
      return { time: due, end: due + period, name: `(${index + 1})`, beginsBar: index === 0 };
    });
  }

  #keepMusicInTime() {
    const { music } = this;
    if (!music || music.error) return;
    const wanted = this.time - this.dance.musicStart;
    if (music.playbackRate !== this.speed) music.playbackRate = this.speed;
    if (wanted < 0 || wanted >= music.duration) {
      music.pause();
    } else if (music.paused || Math.abs(music.currentTime - wanted) > MOST_DRIFT) {
      if (!music.seeking) music.currentTime = wanted;
      music.play().catch(() => {});
    } else if (!music.seeking) {
      this.time += PULL * (music.currentTime - wanted);
    }
  }

  #soundBeats() {
    const until = Math.min(this.time + LOOK_AHEAD * this.speed, (this.loop?.end ?? Infinity) - 0.01);
    const danced = this.hasClick ? this.dance.beats.filter((beat) => beat.time >= this.start) : [];
    for (const beat of [...this.countIn, ...danced]) {
      if (beat.time > this.heard && beat.time <= until) this.#click(beat);
    }
    this.heard = Math.max(this.heard, until);
  }

  #click(beat) {
    const { speakers } = this;
    const due = speakers.currentTime + Math.max(beat.time - this.time, 0) / this.speed;
    const tone = new OscillatorNode(speakers, { frequency: beat.beginsBar ? 1568 : 1047 });
    const level = new GainNode(speakers);
    level.gain.setValueAtTime(0.5, due).exponentialRampToValueAtTime(0.005, due + CLICK_LENGTH);
    tone.connect(level).connect(speakers.destination);
    tone.start(due);
    tone.stop(due + CLICK_LENGTH);
  }
}
