// Draws a recording's bodies, joints, contacts and trails, and finds the body under a point.

import {rowOf} from './recording.js';

const CORNER_SIZE = 5; // x, y, radius, and the angles that its arc runs between
const SMALLEST_OUTLINED = 2.5; // pixels of reach; anything smaller is a square speck
const MOST_DETAILED_LINKS = 5000; // in sight; more would blot out the bodies, so only lines are drawn
const MOST_TRAILS = 300;
const LINK_PIN_A = 1;
const LINK_PIN_B = 2;
const LINK_FAINT = 4;

/** @param {number} color  0xRRGGBBAA @param {number} [opacity] @returns {string} */
export function cssColor(color, opacity = 1) {
  const alpha = opacity * (color & 255) / 255;
  return `rgba(${color >>> 24},${color >>> 16 & 255},${color >>> 8 & 255},${alpha})`;
}

/** @param {import('./recording.js').Outline} outline @returns {Path2D} */
function pathOf({corners, closed, spoke}) {
  const path = new Path2D();
  for (let i = 0; i < corners.length; i += CORNER_SIZE) {
    const [x, y, radius, from, to] = corners.slice(i, i + CORNER_SIZE);
    if (radius > 0) {
      path.arc(x, y, radius, from, to);
    } else {
      path.lineTo(x, y);
    }
  }
  if (spoke) {
    path.lineTo(corners[0], corners[1]);
  } else if (closed) {
    path.closePath();
  }
  return path;
}

export class BodyPainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import('./camera.js').Camera} camera
   * @param {import('./recording.js').Recording} recording
   */
  constructor(context, camera, recording) {
    this.context = context;
    this.camera = camera;
    this.recording = recording;
    this.paths = recording.packed.outlines.map(pathOf);
  }

  /**
   * Calls `paint` for each fixture in sight, with the context in its body's frame.
   * @param {import('./recording.js').Moment} moment
   * @param {(fixture: number, path: Path2D) => void} paint
   * @param {(fixture: number, x: number, y: number, reach: number) => void} [paintSpeck]  called
   *   instead for a tiny one, with the context in pixels
   */
  eachFixture({frame, bodies}, paint, paintSpeck) {
    const {body, outline} = frame.tables.fixtures;
    const {x, y, scaleX, scaleY} = this.camera.mapping;
    const {width, height} = this.context.canvas;
    const outlines = this.recording.packed.outlines;
    const smallest = SMALLEST_OUTLINED * devicePixelRatio;
    let isTransformed = false;
    for (let fixture = 0; fixture < body.length; fixture++) {
      const row = body[fixture];
      const across = x + scaleX * bodies.x[row];
      const down = y + scaleY * bodies.y[row];
      const reach = scaleX * outlines[outline[fixture]].reach;
      if (across < -reach || across > width + reach || down < -reach || down > height + reach) {
        continue;
      }
      if (paintSpeck && reach < smallest) {
        if (isTransformed) {
          this.context.resetTransform();
        }
        isTransformed = false;
        paintSpeck(fixture, across, down, reach);
      } else {
        const cos = Math.cos(bodies.angle[row]);
        const sin = Math.sin(bodies.angle[row]);
        this.context.setTransform(scaleX * cos, scaleY * sin, -scaleX * sin, scaleY * cos, across, down);
        isTransformed = true;
        paint(fixture, this.paths[outline[fixture]]);
      }
    }
    this.context.resetTransform();
  }

  /** @param {import('./recording.js').Moment} moment */
  drawBodies(moment) {
    const context = this.context;
    const {color, fill} = moment.frame.tables.fixtures;
    let lastColor = 0;
    let lastFill = NaN;

    /** @param {number} fixture @param {number} opacity */
    function setColor(fixture, opacity) {
      if (color[fixture] !== lastColor || opacity !== lastFill) {
        lastColor = color[fixture];
        lastFill = opacity;
        context.fillStyle = cssColor(lastColor, opacity);
        context.strokeStyle = cssColor(lastColor);
      }
    }

    context.lineWidth = devicePixelRatio / this.camera.scale;
    this.eachFixture(moment, (fixture, path) => {
      setColor(fixture, fill[fixture]);
      if (fill[fixture] > 0) {
        context.fill(path);
      }
      context.stroke(path);
    }, (fixture, x, y, reach) => {
      const side = Math.max(Math.SQRT2 * reach, 1);
      setColor(fixture, 1);
      context.fillRect(x - side / 2, y - side / 2, side, side);
    });
  }

  /**
   * @param {import('./recording.js').Moment} moment @param {number} color @param {number} width
   * @param {(row: number) => boolean} isWanted
   */
  drawOutlines(moment, color, width, isWanted) {
    const body = moment.frame.tables.fixtures.body;
    this.context.lineWidth = width * devicePixelRatio / this.camera.scale;
    this.context.strokeStyle = cssColor(color);
    this.eachFixture(moment, (fixture, path) => {
      if (isWanted(body[fixture])) {
        this.context.stroke(path);
      }
    });
  }

  /**
   * The row of the topmost body that holds the point, or else of one whose outline is near; or -1.
   * @param {import('./recording.js').Moment} moment @param {import('./camera.js').Point} point
   * @returns {number}
   */
  pick(moment, point) {
    const {body, fill} = moment.frame.tables.fixtures;
    const {x, y, scaleX, scaleY} = this.camera.mapping;
    const pixel = {x: x + scaleX * point.x, y: y + scaleY * point.y};
    let inside = -1;
    let near = -1;
    this.context.lineWidth = 10 * devicePixelRatio / scaleX;
    this.eachFixture(moment, (fixture, path) => {
      if (fill[fixture] > 0 && this.context.isPointInPath(path, pixel.x, pixel.y)) {
        inside = body[fixture];
      } else if (this.context.isPointInStroke(path, pixel.x, pixel.y)) {
        near = body[fixture];
      }
    });
    return inside >= 0 ? inside : near;
  }

  /**
   * The pixels at one end of every link.
   * @param {import('./recording.js').Moment} moment @param {string} end  a or b
   * @returns {Float32Array[]} across and down
   */
  placeLinkEnds({frame, bodies}, end) {
    const links = frame.tables.links;
    const {x, y, scaleX, scaleY} = this.camera.mapping;
    const [rows, localX, localY] = [links[`body_${end}`], links[`${end}x`], links[`${end}y`]];
    const [across, down] = [new Float32Array(localX), new Float32Array(localY)];
    const [cos, sin] = [bodies.angle.map(Math.cos), bodies.angle.map(Math.sin)];
    const [originX, originY] = [bodies.x, bodies.y];
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (row >= 0) {
        across[i] = originX[row] + cos[row] * localX[i] - sin[row] * localY[i];
        down[i] = originY[row] + sin[row] * localX[i] + cos[row] * localY[i];
      }
      across[i] = x + scaleX * across[i];
      down[i] = y + scaleY * down[i];
    }
    return [across, down];
  }

  /** @param {import('./recording.js').Moment} moment @param {number} color */
  drawLinks(moment, color) {
    const context = this.context;
    const {width, height} = context.canvas;
    const style = moment.frame.tables.links.style;
    const [ax, ay] = this.placeLinkEnds(moment, 'a');
    const [bx, by] = this.placeLinkEnds(moment, 'b');
    const seen = [];
    for (let i = 0; i < style.length; i++) {
      if (Math.max(ax[i], bx[i]) > 0 && Math.min(ax[i], bx[i]) < width &&
          Math.max(ay[i], by[i]) > 0 && Math.min(ay[i], by[i]) < height) {
        seen.push(i);
      }
    }
    const shown = seen.length > MOST_DETAILED_LINKS ? 0 : LINK_PIN_A | LINK_PIN_B | LINK_FAINT;
    const pin = (seen.length > MOST_DETAILED_LINKS / 10 ? 1 : 2) * devicePixelRatio;
    context.lineWidth = devicePixelRatio;
    context.strokeStyle = context.fillStyle = cssColor(color);
    for (const i of seen) {
      if (!(style[i] & LINK_FAINT & ~shown) && Math.abs(ax[i] - bx[i]) + Math.abs(ay[i] - by[i]) > 2 * pin) {
        context.globalAlpha = style[i] & LINK_FAINT ? 0.35 : 1;
        context.beginPath();
        context.moveTo(ax[i], ay[i]);
        context.lineTo(bx[i], by[i]);
        context.stroke();
        context.globalAlpha = 1;
      }
      if (style[i] & shown & LINK_PIN_A) {
        context.fillRect(ax[i] - pin, ay[i] - pin, 2 * pin, 2 * pin);
      }
      if (style[i] & shown & LINK_PIN_B) {
        context.fillRect(bx[i] - pin, by[i] - pin, 2 * pin, 2 * pin);
      }
    }
  }

  /** @param {import('./recording.js').Moment} moment @param {number} color */
  drawContacts({frame}, color) {
    const {x, y, scaleX, scaleY} = this.camera.mapping;
    const contacts = frame.tables.contacts;
    const half = 2 * devicePixelRatio;
    this.context.fillStyle = cssColor(color);
    for (let i = 0; i < contacts.x.length; i++) {
      this.context.fillRect(x + scaleX * contacts.x[i] - half, y + scaleY * contacts.y[i] - half,
        2 * half, 2 * half);
    }
  }

  /**
   * The paths so far of the body in `onlyRow`, or with -1 of the first few hundred that can move.
   * @param {import('./recording.js').Moment} moment @param {number} onlyRow @param {number} color
   */
  drawTrails({frame, bodies}, onlyRow, color) {
    const context = this.context;
    const {x, y, scaleX, scaleY} = this.camera.mapping;
    const past = this.recording.frames.filter((earlier) => earlier.number <= frame.number);
    const rows = onlyRow >= 0 ? [onlyRow] :
      [...bodies.id.keys()].filter((row) => bodies.type[row] !== 0).slice(0, MOST_TRAILS);
    context.lineWidth = devicePixelRatio;
    context.strokeStyle = cssColor(color, 0.5);
    for (const row of rows) {
      context.beginPath();
      for (const {tables} of past) {
        const then = rowOf(tables.bodies, bodies.id[row]);
        if (then >= 0) {
          context.lineTo(x + scaleX * tables.bodies.x[then], y + scaleY * tables.bodies.y[then]);
        }
      }
      context.lineTo(x + scaleX * bodies.x[row], y + scaleY * bodies.y[row]);
      context.stroke();
    }
  }
}
