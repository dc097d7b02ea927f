// A run as recording.c packed it: its frames unpacked, and its state at any time between them.

/**
 * @typedef {Int32Array | Float32Array} Column
 * @typedef {Record<string, Column>} Table
 * @typedef {{number: number, time: number, tables: Record<string, Table>}} Frame
 * @typedef {{closed: boolean, spoke: boolean, reach: number, corners: number[]}} Outline
 * @typedef {[string, boolean, string?]} Heading  a name, whether it is a float, and a quantity's unit
 * @typedef {{frame: number, kind: string, name: string, text: string}} Incident
 * @typedef {'bodies' | 'joints'} Kind  of an object, and the name of its table
 *
 * @typedef {object} Packed
 * @property {string} name
 * @property {number} dt
 * @property {number} stride  one in this many of the log's frames was kept
 * @property {number} particleQuantum  the length that particle positions are counted in
 * @property {number[]} frames
 * @property {{name: string, columns: Heading[]}[]} layout
 * @property {Record<number, string[]>} bodies  name and user data, by id
 * @property {Record<number, string[]>} joints  name, type and the names of both bodies, by id
 * @property {string[][]} values  the name and unit of each row of the table `values`
 * @property {Incident[]} incidents
 * @property {Outline[]} outlines
 * @property {string} data
 *
 * @typedef {object} Moment  the tables of the frame at or before a time, with blended poses
 * @property {Frame} frame
 * @property {Table} bodies
 * @property {Table} particles
 */

export const SAME_TIME = 1e-9; // seconds: products of unequal steps are inexact

/** @param {string} base64 @returns {Promise<Uint8Array>} */
async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  // Looked up by name, since the library of TypeScript 4 lacks it.
  const Decompressor = Reflect.get(window, 'DecompressionStream');
  const stream = new Blob([bytes]).stream().pipeThrough(new Decompressor('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Undoes byte planes, zigzag and the difference from the frame before.
 * @param {Uint8Array} planes @param {number} count @param {Int32Array} before
 * @returns {Int32Array}
 */
function unpackColumn(planes, count, before) {
  const words = new Int32Array(count);
  words.set(before.subarray(0, count));
  for (let i = 0; i < count; i++) {
    const zigzag = planes[i] | planes[count + i] << 8 | planes[2 * count + i] << 16 |
      planes[3 * count + i] << 24;
    words[i] += zigzag >>> 1 ^ -(zigzag & 1);
  }
  return words;
}

/** @param {Packed} packed @param {Uint8Array} bytes @returns {Frame[]} */
function unpackFrames(packed, bytes) {
  const view = new DataView(bytes.buffer);
  let offset = 0;

  /** @param {Heading[]} columns @param {Table} before @returns {Table} */
  function readTable(columns, before) {
    const count = view.getUint32(offset, true);
    offset += 4;
    const table = {...before};
    for (const [name, isFloat] of columns) {
      if (bytes[offset++] !== 0) {
        const old = name in before ? new Int32Array(before[name].buffer) : new Int32Array(0);
        const words = unpackColumn(bytes.subarray(offset), count, old);
        table[name] = isFloat ? new Float32Array(words.buffer) : words;
        offset += 4 * count;
      }
    }
    return table;
  }

  /** @type {Record<string, Table>} */
  let tables = {};
  return packed.frames.map((number) => {
    tables = {...tables};
    for (const {name, columns} of packed.layout) {
      tables[name] = readTable(columns, tables[name] || {});
    }
    return {number, time: number * packed.dt, tables};
  });
}

/**
 * The last index whose key is at most `wanted`, or 0.
 * @param {number} count @param {(index: number) => number} key @param {number} wanted
 * @returns {number}
 */
export function lastAtMost(count, key, wanted) {
  let low = 0;
  let high = count - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (key(middle) <= wanted) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

/**
 * Rows are in order of id.
 * @param {Table} table @param {number} id @returns {number} or -1
 */
export function rowOf(table, id) {
  const row = lastAtMost(table.id.length, (index) => table.id[index], id);
  return table.id[row] === id ? row : -1;
}

/**
 * @param {Table} before @param {Table} after @param {number} share @param {string[]} names
 * @returns {Table}
 */
function blend(before, after, share, names) {
  const table = {...before};
  const ids = before.id;
  const laterIds = after.id;
  for (const name of names) {
    const blended = new Float32Array(before[name]);
    const target = after[name];
    for (let row = 0, later = 0; row < ids.length; row++) {
      while (later < laterIds.length && laterIds[later] < ids[row]) {
        later++;
      }
      if (later < laterIds.length && laterIds[later] === ids[row]) {
        blended[row] += share * (target[later] - blended[row]);
      }
    }
    table[name] = blended;
  }
  return table;
}

export class Recording {
  /** @param {Packed} packed @returns {Promise<Recording>} */
  static async load(packed) {
    return new Recording(packed, unpackFrames(packed, await inflate(packed.data)));
  }

  /** @param {Packed} packed @param {Frame[]} frames */
  constructor(packed, frames) {
    this.packed = packed;
    this.frames = frames;
    this.start = frames[0].time;
    this.end = frames[frames.length - 1].time;
    /** @type {Map<string, {kind: Kind, ids: number[]}>} a name can be used again once it is free */
    this.objects = new Map();
    for (const kind of /** @type {Kind[]} */ (['bodies', 'joints'])) {
      for (const [id, [name]] of Object.entries(packed[kind])) {
        const known = this.objects.get(name) || {kind, ids: []};
        known.ids.push(...(known.kind === kind ? [Number(id)] : []));
        this.objects.set(name, known);
      }
    }
  }

  /** @param {number} time @returns {number} */
  indexAt(time) {
    return lastAtMost(this.frames.length, (index) => this.frames[index].time, time + SAME_TIME);
  }

  /** @param {number} time @returns {boolean} */
  covers(time) {
    return time >= this.start - SAME_TIME && time <= this.end + SAME_TIME;
  }

  /**
   * A value at any time: logged, or else interpolated. NaN outside the run.
   * @param {(frame: Frame) => number} read @param {number} time
   * @returns {{value: number, isLogged: boolean}}
   */
  valueAt(read, time) {
    const index = this.indexAt(time);
    const [frame, next] = [this.frames[index], this.frames[index + 1]];
    if (!this.covers(time)) {
      return {value: NaN, isLogged: false};
    }
    if (time <= frame.time + SAME_TIME) {
      return {value: read(frame), isLogged: true};
    }
    const share = (time - frame.time) / (next.time - frame.time);
    return {value: read(frame) + share * (read(next) - read(frame)), isLogged: false};
  }

  /** @param {number} time @returns {Moment} */
  momentAt(time) {
    const index = this.indexAt(time);
    const frame = this.frames[index];
    const next = this.frames[index + 1];
    const {bodies, particles} = frame.tables;
    if (!next || time <= frame.time + SAME_TIME) {
      return {frame, bodies, particles};
    }
    const share = (time - frame.time) / (next.time - frame.time);
    return {
      frame,
      bodies: blend(bodies, next.tables.bodies, share, ['x', 'y', 'angle']),
      particles: blend(particles, next.tables.particles, share, ['x', 'y']),
    };
  }

  /** @param {Kind} kind @param {string | null} name @returns {number[]} */
  idsNamed(kind, name) {
    const known = name === null ? undefined : this.objects.get(name);
    return known && known.kind === kind ? known.ids : [];
  }

  /** @param {Kind} kind @returns {string[][]} the name and unit of each of its quantities */
  quantitiesOf(kind) {
    return this.packed.layout.flatMap((table) => (table.name === kind ? table.columns : []))
      .flatMap(([name, , unit]) => (unit === undefined ? [] : [[name, unit]]));
  }
}

const halves = new DataView(new ArrayBuffer(8));

/** @param {Table} values @param {number} row @returns {number} */
export function doubleAt(values, row) {
  halves.setInt32(0, values.high[row]);
  halves.setInt32(4, values.low[row]);
  return row < 0 ? NaN : halves.getFloat64(0);
}

/** @param {Table} table @param {number[]} ids @returns {number} the row of one that exists, or -1 */
export function rowOfAny(table, ids) {
  return ids.reduce((row, id) => (row >= 0 ? row : rowOf(table, id)), -1);
}
