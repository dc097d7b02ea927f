// The side panel: the values of the chosen body, or of the world and the probes, and their plot.

import {rowOfAny} from './recording.js';
import {Plot} from './plot.js';

/**
 * @typedef {(frame: import('./recording.js').Frame) => number} Reader  NaN where there is no value
 * @typedef {{label: string, readers: Reader[], row: HTMLTableRowElement}} Field
 */

const BODY_FIELDS = ['x', 'y', 'angle', 'vx', 'vy', 'omega', 'mass'];
const BODY_TYPES = ['static', 'kinematic', 'dynamic'];
const WIDEST_PLAIN_NUMBER = 13; // characters

/** @param {string} id @returns {HTMLElement} */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} value @returns {string} the fewest digits that name the 32-bit float */
function floatText(value) {
  for (let digits = 1; digits <= 9 && Number.isFinite(value); digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) {
      const plain = String(rounded);
      return plain.length > WIDEST_PLAIN_NUMBER ? rounded.toExponential() : plain;
    }
  }
  return '–';
}

/** @param {HTMLElement} parent @param {string} heading @param {string[]} cells
 * @returns {HTMLTableRowElement} */
function addRow(parent, heading, cells) {
  const row = parent.appendChild(document.createElement('tr'));
  row.appendChild(document.createElement('th')).textContent = heading;
  for (const text of cells) {
    row.insertCell().textContent = text;
  }
  return row;
}

/**
 * @param {import('./recording.js').Recording[]} recordings  two of them @param {number} time
 * @returns {string | null} the name of the body whose values differ most
 */
export function mostDifferentBody(recordings, time) {
  const [a, b] = recordings.map((recording) => recording.momentAt(time).bodies);
  const rowsInB = new Map([...b.id.keys()].map((row) => [recordings[1].nameAt(b, row), row]));
  let worst = {name: /** @type {string | null} */ (null), gap: 0};
  for (const row of a.id.keys()) {
    const name = recordings[0].nameAt(a, row);
    const other = rowsInB.get(name);
    const gap = other === undefined ? Infinity :
      Math.max(...BODY_FIELDS.map((field) => Math.abs(a[field][row] - b[field][other])));
    worst = gap > worst.gap ? {name, gap} : worst;
  }
  return worst.name;
}

export class Inspector {
  /**
   * @param {import('./recording.js').Recording[]} recordings @param {string[]} colors
   * @param {() => void} onChange @param {(time: number) => void} onSeek
   */
  constructor(recordings, colors, onChange, onSeek) {
    this.recordings = recordings;
    this.colors = colors;
    this.onChange = onChange;
    this.plot = new Plot(/** @type {HTMLCanvasElement} */ (element('plot')), onSeek);
    /** @type {Field[]} */
    this.fields = [];
    /** @type {number[]} the chosen body's ids in the first recording */
    this.ids = [];
    if (recordings.length > 1) {
      const row = addRow(element('columns'), '', recordings.map(({packed}) => packed.name));
      colors.forEach((color, i) => row.cells[i + 1].style.setProperty('color', color));
    }
  }

  /** @param {string | null} name  of a body, or null for the world */
  choose(name) {
    const ids = this.recordings.map((recording) => (name === null ? [] : recording.idsNamed(name)));
    this.ids = ids[0];
    element('subject').textContent = name === null ? 'world' : name;
    element('values').textContent = '';
    const labels = name === null ? this.recordings[0].packed.values : BODY_FIELDS;
    this.fields = labels.map((label) => this.addField(label, this.recordings.map(({packed}, i) => {
      const place = packed.values.indexOf(label);
      return ({tables}) => (name === null ? tables.values.value[place] :
        tables.bodies[label][rowOfAny(tables.bodies, ids[i])]);
    })));
    this.plotField(this.fields[name === null ? 0 : 1]);
  }

  /** @param {string} label @param {Reader[]} readers @returns {Field} */
  addField(label, readers) {
    const field = {label, readers, row: addRow(element('values'), label, readers.map(() => ''))};
    field.row.addEventListener('click', () => this.plotField(field));
    return field;
  }

  /** @param {Field | undefined} chosen */
  plotField(chosen) {
    for (const field of this.fields) {
      field.row.classList.toggle('chosen', field === chosen);
    }
    this.plot.show(chosen ? chosen.label : '', (chosen ? chosen.readers : []).map((read, i) => ({
      color: this.colors[i],
      times: this.recordings[i].frames.map((frame) => frame.time),
      values: this.recordings[i].frames.map(read),
    })));
    this.onChange();
  }

  /** @param {import('./recording.js').Table} bodies @returns {string} */
  describe(bodies) {
    const row = rowOfAny(bodies, this.ids);
    if (row < 0) {
      return this.ids.length > 0 ? 'does not exist at this frame' : '';
    }
    return [
      BODY_TYPES[bodies.type[row]],
      bodies.type[row] !== 0 && (bodies.awake[row] ? 'awake' : 'asleep'),
      !bodies.active[row] && 'inactive',
      this.recordings[0].packed.bodies[bodies.id[row]][1],
    ].filter(Boolean).join(', ');
  }

  /** @param {import('./recording.js').Frame[]} frames  one of each recording @param {number} time */
  update(frames, time) {
    element('details').textContent = this.describe(frames[0].tables.bodies);
    for (const {readers, row} of this.fields) {
      const texts = readers.map((read, i) => floatText(read(frames[i])));
      texts.forEach((text, i) => {
        row.cells[i + 1].textContent = text;
      });
      row.classList.toggle('differs', texts.some((text) => text !== texts[0]));
    }
    this.plot.draw(time);
  }
}
