// Draws a recording's joints and contact forces, and finds the joint under a point.

import {cssColor} from './bodies.js';

const MOST_DETAILED_LINKS = 5000; // in sight; more would blot out the bodies, so only lines are drawn
const LINK_PIN_A = 1;
const LINK_PIN_B = 2;
const LINK_FAINT = 4;
const PICK_REACH = 6; // pixels, as are the next four
const ARROW_LENGTH = 70;
const ARROW_HEAD = 7;
const ARROW_WIDTH = 1.6;
const CHAIN_WIDTH = 7;
const CROWD = 200; // with more forces their marks shrink, as in painter.c
const LEAST_CROWDED_SCALE = 0.3;

/** @param {number[]} line  from x, y to x, y @returns {number} its distance from the origin */
function distanceOf([ax, ay, bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const share = Math.min(Math.max(-(ax * dx + ay * dy) / (dx * dx + dy * dy) || 0, 0), 1);
  return Math.hypot(ax + share * dx, ay + share * dy);
}

export class JointPainter {
  /** @param {CanvasRenderingContext2D} context @param {import('./camera.js').Camera} camera */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
  }

  /**
   * The pixels at one end of every link, which is one line of a joint's drawing.
   * @param {import('./recording.js').Moment} moment @param {string} end  a or b
   * @returns {Float32Array[]} across and down
   */
  placeEnds({frame, bodies}, end) {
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

  /**
   * @param {import('./recording.js').Moment} moment
   * @param {number | null} color  null: by their loads
   * @param {number} weight  of lines and pins @param {number[]} [onlyIds]
   */
  drawJoints(moment, color, weight, onlyIds) {
    const context = this.context;
    const {width, height} = context.canvas;
    const {style, joint, color: loadColor} = moment.frame.tables.links;
    const [ax, ay] = this.placeEnds(moment, 'a');
    const [bx, by] = this.placeEnds(moment, 'b');
    const seen = [];
    for (let i = 0; i < style.length; i++) {
      if (Math.max(ax[i], bx[i]) > 0 && Math.min(ax[i], bx[i]) < width &&
          Math.max(ay[i], by[i]) > 0 && Math.min(ay[i], by[i]) < height &&
          (!onlyIds || onlyIds.includes(joint[i]))) {
        seen.push(i);
      }
    }
    const shown = seen.length > MOST_DETAILED_LINKS ? 0 : LINK_PIN_A | LINK_PIN_B | LINK_FAINT;
    const isCrowded = seen.length > MOST_DETAILED_LINKS / 10;
    const pin = (isCrowded ? 1 : 1 + weight) * devicePixelRatio;
    context.lineWidth = (isCrowded ? 1 : weight) * devicePixelRatio;
    for (const i of seen) {
      if (color === null || i === seen[0]) {
        context.strokeStyle = context.fillStyle = cssColor(color === null ? loadColor[i] : color);
      }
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

  /**
   * The ids of the nearest joints within reach of the point, or -1: one that is drawn as a pin, one
   * that is drawn as a line, and one by a faint line.
   * @param {import('./recording.js').Moment} moment @param {import('./camera.js').Point} point
   * @returns {{pin: number, line: number, faint: number}}
   */
  pick(moment, point) {
    const {style, joint} = moment.frame.tables.links;
    const {x, y, scaleX, scaleY} = this.camera.mapping;
    const [across, down] = [x + scaleX * point.x, y + scaleY * point.y];
    const [ax, ay] = this.placeEnds(moment, 'a');
    const [bx, by] = this.placeEnds(moment, 'b');
    const ids = {pin: -1, line: -1, faint: -1};
    const distances = {pin: Infinity, line: Infinity, faint: Infinity};

    /** @param {'pin' | 'line' | 'faint'} part @param {number} id @param {number} distance */
    function offer(part, id, distance) {
      if (distance < Math.min(distances[part], PICK_REACH * devicePixelRatio)) {
        ids[part] = id;
        distances[part] = distance;
      }
    }

    for (let i = 0; i < style.length; i++) {
      if (style[i] === LINK_PIN_B) {
        offer('pin', joint[i], Math.hypot(bx[i] - across, by[i] - down));
      }
      offer(style[i] & LINK_FAINT ? 'faint' : 'line', joint[i],
        distanceOf([ax[i] - across, ay[i] - down, bx[i] - across, by[i] - down]));
    }
    return ids;
  }

  /**
   * @param {import('./recording.js').Moment} moment @param {number} color
   * @param {number} scale  the force that is drawn in full @param {boolean} asChains
   */
  drawForces({frame}, color, scale, asChains) {
    const context = this.context;
    const {x, y, scaleX, scaleY} = this.camera.mapping;
    const forces = frame.tables.forces;
    const crowding = Math.min(1, Math.sqrt(CROWD / forces.x.length));
    const pen = devicePixelRatio * Math.max(LEAST_CROWDED_SCALE, crowding);
    context.strokeStyle = cssColor(color);
    context.lineWidth = ARROW_WIDTH * pen;
    for (let i = 0; i < forces.x.length; i++) {
      const size = Math.hypot(forces.fx[i], forces.fy[i]);
      const share = Math.min(size / scale, 1);
      const [across, down] = [x + scaleX * forces.x[i], y + scaleY * forces.y[i]];
      if (!(share > 0)) {
        continue;
      }
      context.beginPath();
      if (asChains) {
        context.lineWidth = CHAIN_WIDTH * pen * share;
        context.moveTo(x + scaleX * forces.ax[i], y + scaleY * forces.ay[i]);
        context.lineTo(across, down);
        context.lineTo(x + scaleX * forces.bx[i], y + scaleY * forces.by[i]);
      } else {
        const length = ARROW_LENGTH * pen * share;
        const head = Math.min(ARROW_HEAD * pen, length / 2);
        const [cos, sin] = [forces.fx[i] / size, Math.sign(scaleY) * forces.fy[i] / size];
        const neck = length - head;
        const path = [[0, 0], [length, 0], [neck, head / 2], [neck, -head / 2], [length, 0]];
        for (const [along, aside] of path) {
          context.lineTo(across + cos * along - sin * aside, down + sin * along + cos * aside);
        }
      }
      context.stroke();
    }
  }
}
