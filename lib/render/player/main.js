// The player: its clock, its controls, and what is drawn in which order.

import {Recording, rowOfAny} from './recording.js';
import {Camera, fitCanvas} from './camera.js';
import {BodyPainter, cssColor} from './bodies.js';
import {ParticlePainter} from './particles.js';
import {Inspector, element, mostDifferentBody} from './inspector.js';

/**
 * @typedef {object} Page  what player.c wrote
 * @property {string} title
 * @property {number[]} region
 * @property {boolean} yDown
 * @property {string} follow  a body's name, or empty
 * @property {Record<string, boolean>} layers  which are on at first
 * @property {Record<string, number>} colors
 * @property {import('./particles.js').Liquid} liquid
 * @property {number} difference  the first frame at which two recordings differ, or -1
 * @property {import('./recording.js').Packed[]} recordings  one, or two to compare
 */

const ZOOM_STEP = 1.5;
const LONGEST_TICK = 0.25; // seconds, so that a hidden tab does not skip to the end

/** @param {string} id @returns {HTMLInputElement} */
function input(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

class Player {
  /** @param {Page} page @param {Recording[]} recordings */
  constructor(page, recordings) {
    this.page = page;
    this.recordings = recordings;
    /** The one that runs longest gives the frames to step through. */
    this.timeline = recordings.reduce((a, b) => (b.end > a.end ? b : a));
    this.time = this.timeline.start;
    this.playing = false;
    this.lastTick = 0;
    this.drawRequested = false;
    this.canvas = /** @type {HTMLCanvasElement} */ (element('picture'));
    this.camera = new Camera(this.canvas, page.region, page.yDown);
    const context = fitCanvas(this.canvas);
    this.painters = recordings.map((recording) => ({
      bodies: new BodyPainter(context, this.camera, recording),
      particles: new ParticlePainter(context, this.camera, recording.packed.particleQuantum),
    }));
    this.inspector = new Inspector(recordings,
      [page.colors.chosen, page.colors.overlay].map((color) => cssColor(color)),
      () => this.requestDraw(), (time) => this.showFrame(this.timeline.indexAt(time)));
    this.followedIds = recordings[0].idsNamed(page.follow);
    /** @type {import('./camera.js').Point | null} where the followed body was when last drawn */
    this.followedAt = null;
  }

  start() {
    document.title = element('title').textContent = this.page.title;
    input('scrubber').max = String(this.timeline.frames.length - 1);
    for (const [id, isOn] of Object.entries(this.page.layers)) {
      input(id).checked = isOn;
    }
    this.offerOnly('contacts', ({contacts}) => contacts.x.length > 0);
    this.offerOnly('liquid', ({particles}) => particles.id.length > 0);
    this.offerOnly('joints', ({links}) => links.style.length > 0);
    this.listen();
    this.choose(null);
    this.fit();
    this.explainThinning();
    if (this.recordings.length > 1) {
      this.explainComparison();
      this.showDifference();
    }
  }

  /** @param {string} id  of a layer
   * @param {(tables: Record<string, import('./recording.js').Table>) => boolean} hasAny */
  offerOnly(id, hasAny) {
    /** @type {HTMLElement} */ (element(id).parentElement).hidden =
      !this.recordings[0].frames.some((frame) => hasAny(frame.tables));
  }

  explainThinning() {
    const stride = this.timeline.packed.stride;
    element('notice').hidden = stride === 1;
    element('notice').textContent = `Thinned to keep this file small: it holds 1 in ${stride} of ` +
      'the logged frames, and blends between them.';
  }

  explainComparison() {
    const {difference, recordings} = this.page;
    element('comparison').hidden = false;
    element('difference').hidden = difference < 0;
    element('verdict').textContent = `${recordings[1].name} is drawn in magenta. ` +
      (difference < 0 ? 'The runs are the same.' : `The runs first differ at frame ${difference}.`);
  }

  showDifference() {
    if (this.page.difference >= 0) {
      const index = this.timeline.frames.findIndex((frame) => frame.number >= this.page.difference);
      this.showFrame(index < 0 ? Infinity : index);
      this.choose(mostDifferentBody(this.recordings, this.time));
    }
  }

  listen() {
    /** @type {[string | null, string, () => void][]} button, key, action */
    const commands = [
      ['play', ' ', () => this.setPlaying(!this.playing)],
      ['back', 'ArrowLeft', () => this.showFrame(this.timeline.indexAt(this.time) - 1)],
      ['forward', 'ArrowRight', () => this.showFrame(this.timeline.indexAt(this.time) + 1)],
      ['zoom-in', '+', () => this.camera.magnify(ZOOM_STEP)],
      ['zoom-out', '-', () => this.camera.magnify(1 / ZOOM_STEP)],
      ['fit', '0', () => this.fit()],
      ['difference', 'd', () => this.showDifference()],
      [null, 'Home', () => this.showFrame(0)],
      [null, 'End', () => this.showFrame(Infinity)],
      [null, 'Escape', () => this.choose(null)],
    ];
    for (const [button, key, action] of commands) {
      if (button) {
        element(button).addEventListener('click', action);
      }
      addEventListener('keydown', (event) => {
        if (event.key === key && event.target !== element('search') &&
            !event.ctrlKey && !event.metaKey && !event.altKey) {
          event.preventDefault();
          action();
        }
      });
    }
    element('scrubber').addEventListener('input', () => this.showFrame(input('scrubber').valueAsNumber));
    element('search').addEventListener('input', () => {
      const name = input('search').value;
      this.choose(this.recordings[0].idsNamed(name).length > 0 ? name : null);
    });
    element('follow').addEventListener('change', () => {
      this.followedIds = this.inspector.ids.length > 0 ? this.inspector.ids : this.followedIds;
      this.followedAt = null;
    });
    this.camera.listen(() => this.requestDraw(), (point) => this.chooseAt(point));
    for (const type of ['click', 'keydown', 'change', 'resize']) {
      addEventListener(type, () => this.requestDraw());
    }
  }

  /** A followed body is brought to the middle when it is next drawn. */
  fit() {
    this.camera.reset();
    this.followedAt = this.camera.center;
  }

  /** @param {import('./recording.js').Table} bodies */
  follow(bodies) {
    const row = rowOfAny(bodies, this.followedIds);
    if (row >= 0 && input('follow').checked) {
      const now = {x: bodies.x[row], y: bodies.y[row]};
      const before = this.followedAt || now;
      const center = this.camera.center;
      this.camera.center = {x: center.x + now.x - before.x, y: center.y + now.y - before.y};
      this.followedAt = now;
    }
  }

  /** @param {string | null} name */
  choose(name) {
    this.inspector.choose(name);
    input('follow').disabled = name === null && this.followedIds.length === 0;
  }

  /** @param {import('./camera.js').Point} point */
  chooseAt(point) {
    const moment = this.recordings[0].momentAt(this.time);
    const row = this.painters[0].bodies.pick(moment, point);
    input('search').value = '';
    this.choose(row < 0 ? null : this.recordings[0].nameAt(moment.bodies, row));
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    if (playing && this.time >= this.timeline.end) {
      this.time = this.timeline.start;
    }
    if (!playing) {
      this.time = this.timeline.frames[this.timeline.indexAt(this.time)].time;
    }
    this.playing = playing;
    this.lastTick = performance.now();
    element('play').textContent = playing ? 'Pause' : 'Play';
    this.requestDraw();
  }

  /** @param {number} index */
  showFrame(index) {
    const frames = this.timeline.frames;
    this.time = frames[Math.min(Math.max(index, 0), frames.length - 1)].time;
    this.setPlaying(false);
  }

  requestDraw() {
    if (!this.drawRequested) {
      this.drawRequested = true;
      requestAnimationFrame(() => this.tick());
    }
  }

  tick() {
    this.drawRequested = false;
    if (this.playing) {
      const now = performance.now();
      this.time += Math.min((now - this.lastTick) / 1000, LONGEST_TICK) * Number(input('speed').value);
      this.lastTick = now;
      if (this.time >= this.timeline.end) {
        this.setPlaying(false);
      }
      this.requestDraw();
    }
    const moments = this.recordings.map((recording) => recording.momentAt(this.time));
    const index = this.timeline.indexAt(this.time);
    this.follow(moments[0].bodies);
    this.draw(moments[0], moments[1]);
    this.inspector.update(moments.map((moment) => moment.frame), this.time);
    input('scrubber').valueAsNumber = index;
    element('clock').textContent = `frame ${this.timeline.frames[index].number}, ${this.time.toFixed(3)} s`;
  }

  /** @param {import('./recording.js').Moment} moment @param {import('./recording.js').Moment} [other] */
  draw(moment, other) {
    const {colors, liquid} = this.page;
    const {bodies, particles} = this.painters[0];
    const chosen = rowOfAny(moment.bodies, this.inspector.ids);
    const context = fitCanvas(this.canvas);
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.canvas.style.background = cssColor(colors.background);
    particles.draw(moment.particles, input('liquid').checked ? liquid : null);
    if (input('trails').checked) {
      bodies.drawTrails(moment, chosen, colors.chosen);
    }
    bodies.drawBodies(moment);
    if (input('joints').checked) {
      bodies.drawLinks(moment, colors.joint);
    }
    if (input('contacts').checked) {
      bodies.drawContacts(moment, colors.contact);
    }
    if (chosen >= 0) {
      bodies.drawOutlines(moment, colors.chosen, 3, (row) => row === chosen);
    }
    if (other) {
      this.painters[1].particles.draw(other.particles, null, colors.overlay);
      this.painters[1].bodies.drawOutlines(other, colors.overlay, 1, () => true);
    }
  }
}

async function main() {
  /** @type {Page} */
  const page = JSON.parse(element('data').textContent || '');
  new Player(page, await Promise.all(page.recordings.map(Recording.load))).start();
}

main().catch((error) => {
  element('title').textContent = `This browser cannot play the file: ${error}`;
});
