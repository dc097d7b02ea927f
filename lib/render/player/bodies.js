// Draws a recording's bodies, contacts and trails, and finds the body under a point.

import {rowOf} from './recording.js';

const CORNER_SIZE = 5; // x, y, radius, and the angles that its arc runs between
const SMALLEST_OUTLINED = 2.5; // pixels of reach; anything smaller is a square speck
const PICK_WIDTH = 10; // pixels: of the band around an outline in which a click is near it
const MOST_TRAILS = 300;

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
   * The rows of the topmost body that holds the point, and of one whose outline is near; or -1.
   * @param {import('./recording.js').Moment} moment @param {import('./camera.js').Point} point
   * @returns {{inside: number, near: number}}
   */
  pick(moment, point) {
    const {body, fill} = moment.frame.tables.fixtures;
    const {x, y, scaleX, scaleY} = this.camera.mapping;
    const pixel = {x: x + scaleX * point.x, y: y + scaleY * point.y};
    let inside = -1;
    let near = -1;
    this.context.lineWidth = PICK_WIDTH * devicePixelRatio / scaleX;
    this.eachFixture(moment, (fixture, path) => {
      if (fill[fixture] > 0 && this.context.isPointInPath(path, pixel.x, pixel.y)) {
        inside = body[fixture];
      } else if (this.context.isPointInStroke(path, pixel.x, pixel.y)) {
        near = body[fixture];
      }
    });
    return {inside, near};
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
