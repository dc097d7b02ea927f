// A small plot of values against time, with a cursor.

import {fitCanvas} from './camera.js';

/** @typedef {{color: string, times: number[], values: number[]}} Curve  NaN leaves a gap */

const MARGIN = {left: 58, right: 12, top: 22, bottom: 34};

/** @param {number} low @param {number} high @returns {number[]} round numbers between the two */
function ticksBetween(low, high) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) || 10);
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1},
    (_, i) => Number(((first + i) * step).toPrecision(10)));
}

/** @param {number[]} values @returns {number[]} their least and greatest, some way apart */
function rangeOf(values) {
  const finite = values.filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), finite[0] || 0);
  const high = finite.reduce((a, b) => Math.max(a, b), low);
  const pad = high > low ? 0 : Math.abs(low) / 10 || 1;
  return [low - pad, high + pad];
}

export class Plot {
  /** @param {HTMLCanvasElement} canvas @param {(time: number) => void} onSeek */
  constructor(canvas, onSeek) {
    this.canvas = canvas;
    this.label = '';
    /** @type {Curve[]} */
    this.curves = [];
    this.times = [0, 1];
    this.range = [0, 1];
    canvas.addEventListener('click', (event) => {
      const [start, end] = this.times;
      onSeek(start + (end - start) * (event.offsetX - MARGIN.left) / (this.across(end) - MARGIN.left));
    });
  }

  /** @param {string} label @param {Curve[]} curves */
  show(label, curves) {
    this.label = label;
    this.curves = curves;
    this.times = rangeOf(curves.flatMap((curve) => curve.times));
    this.range = rangeOf(curves.flatMap((curve) => curve.values));
  }

  /** @param {number} time @returns {number} */
  across(time) {
    const [start, end] = this.times;
    const width = this.canvas.clientWidth - MARGIN.left - MARGIN.right;
    return MARGIN.left + width * (time - start) / (end - start);
  }

  /** @param {number} value @returns {number} */
  down(value) {
    const [low, high] = this.range;
    const height = this.canvas.clientHeight - MARGIN.top - MARGIN.bottom;
    return MARGIN.top + height * (high - value) / (high - low);
  }

  /** @param {CanvasRenderingContext2D} context */
  drawAxes(context) {
    const [left, right] = this.times.map((time) => this.across(time));
    const [bottom, top] = this.range.map((value) => this.down(value));
    context.font = '11px system-ui, sans-serif';
    context.fillStyle = '#6b7280';
    context.strokeStyle = '#e3e6ea';
    context.beginPath();
    context.textAlign = 'right';
    for (const value of ticksBetween(this.range[0], this.range[1])) {
      context.fillText(String(value), left - 4, this.down(value) + 4, left - 4);
      context.rect(left, this.down(value), right - left, 0);
    }
    context.textAlign = 'center';
    for (const time of ticksBetween(this.times[0], this.times[1])) {
      context.fillText(String(time), this.across(time), bottom + 14);
      context.rect(this.across(time), top, 0, bottom - top);
    }
    context.stroke();
    context.fillText('time (s)', (left + right) / 2, bottom + 29);
    context.fillText(this.label, (left + right) / 2, top - 9);
  }

  /** @param {number} now */
  draw(now) {
    const context = fitCanvas(this.canvas);
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
    this.drawAxes(context);
    for (const {color, times, values} of this.curves) {
      context.strokeStyle = color;
      context.beginPath();
      values.forEach((value, i) => {
        if (Number.isFinite(values[i - 1])) {
          context.lineTo(this.across(times[i]), this.down(value));
        } else {
          context.moveTo(this.across(times[i]), this.down(value));
        }
      });
      context.stroke();
    }
    context.fillStyle = '#30343f';
    context.fillRect(this.across(now) - 0.5, MARGIN.top, 1, this.down(this.range[0]) - MARGIN.top);
  }
}
