// Which part of the world a canvas shows, and the gestures that change it.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{offsetX: number, offsetY: number}} Pixel  as an event gives it
 */

const CLICK_SLACK = 3; // pixels that a press may move, and still be a click
const LEAST_ZOOM = 1e-3;
const MOST_ZOOM = 1e5;
const WHEEL_LINE = 30; // pixels, for a wheel that counts in lines
const WHEEL_FOLD = 500; // pixels of the wheel that zoom by a factor of e

/** @param {Pixel} a @param {Pixel} b @returns {number} */
function pixelDistance(a, b) {
  return Math.hypot(a.offsetX - b.offsetX, a.offsetY - b.offsetY);
}

/**
 * Gives a canvas as many pixels as it covers on the screen.
 * @param {HTMLCanvasElement} canvas @returns {CanvasRenderingContext2D}
 */
export function fitCanvas(canvas) {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) {
    canvas.width = width;
    canvas.height = height;
  }
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}

export class Camera {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number[]} region  left, low, right, high
   * @param {boolean} yDown
   */
  constructor(canvas, region, yDown) {
    this.canvas = canvas;
    this.region = region;
    this.flip = yDown ? 1 : -1;
    this.zoom = 1;
    this.center = {x: 0, y: 0};
    this.reset();
  }

  reset() {
    const [left, low, right, high] = this.region;
    this.zoom = 1;
    this.center = {x: (left + right) / 2, y: (low + high) / 2};
  }

  /** @returns {number} canvas pixels to a unit of length */
  get scale() {
    const [left, low, right, high] = this.region;
    const {width, height} = this.canvas;
    return this.zoom * Math.min(width / (right - left), height / (high - low));
  }

  /** A point's pixel is (x + scaleX * its x, y + scaleY * its y).
   * @returns {{x: number, y: number, scaleX: number, scaleY: number}} */
  get mapping() {
    const scaleX = this.scale;
    const scaleY = this.flip * scaleX;
    return {
      x: this.canvas.width / 2 - scaleX * this.center.x,
      y: this.canvas.height / 2 - scaleY * this.center.y,
      scaleX,
      scaleY,
    };
  }

  /** @param {Pixel} event @returns {Point} */
  pointAt(event) {
    const {x, y, scaleX, scaleY} = this.mapping;
    return {
      x: (event.offsetX * devicePixelRatio - x) / scaleX,
      y: (event.offsetY * devicePixelRatio - y) / scaleY,
    };
  }

  /** @param {number} factor @param {Point} [fixed]  the point that stays where it is */
  magnify(factor, fixed = this.center) {
    const zoom = Math.min(Math.max(this.zoom * factor, LEAST_ZOOM), MOST_ZOOM);
    const kept = this.zoom / zoom;
    this.zoom = zoom;
    this.center = {
      x: fixed.x + kept * (this.center.x - fixed.x),
      y: fixed.y + kept * (this.center.y - fixed.y),
    };
  }

  /** @param {Point} point @returns {boolean} whether it is well inside the canvas */
  shows(point) {
    const reach = 0.45 / this.scale;
    return Math.abs(point.x - this.center.x) < reach * this.canvas.width &&
      Math.abs(point.y - this.center.y) < reach * this.canvas.height;
  }

  /**
   * Keeps the world under the pointers, as the middle of them moves and they spread.
   * @param {Pixel[]} before @param {Pixel[]} after
   */
  drag(before, after) {
    const [from, to] = [before, after].map((pixels) => ({
      offsetX: pixels.reduce((sum, pixel) => sum + pixel.offsetX, 0) / pixels.length,
      offsetY: pixels.reduce((sum, pixel) => sum + pixel.offsetY, 0) / pixels.length,
      spread: pixels.length > 1 ? pixelDistance(pixels[0], pixels[1]) : 0,
    }));
    const held = this.pointAt(from);
    this.magnify(from.spread > 0 && to.spread > 0 ? to.spread / from.spread : 1);
    const reached = this.pointAt(to);
    this.center = {x: this.center.x + held.x - reached.x, y: this.center.y + held.y - reached.y};
  }

  /**
   * The wheel or a pinch zooms, and a drag pans; a press that does not move is a click.
   * @param {() => void} onChange @param {(point: Point) => void} onClick
   */
  listen(onChange, onClick) {
    const canvas = this.canvas;
    /** @type {Map<number, Pixel>} */
    const pointers = new Map();
    let isGesture = false;
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY : WHEEL_LINE * event.deltaY;
      this.magnify(Math.exp(-pixels / WHEEL_FOLD), this.pointAt(event));
      onChange();
    }, {passive: false});
    canvas.addEventListener('pointerdown', ({pointerId, offsetX, offsetY}) => {
      canvas.setPointerCapture(pointerId);
      pointers.set(pointerId, {offsetX, offsetY});
      isGesture = pointers.size > 1;
    });
    canvas.addEventListener('pointermove', ({pointerId, offsetX, offsetY}) => {
      const last = pointers.get(pointerId);
      if (last && (isGesture || pixelDistance(last, {offsetX, offsetY}) > CLICK_SLACK)) {
        const before = [...pointers.values()];
        isGesture = true;
        pointers.set(pointerId, {offsetX, offsetY});
        this.drag(before, [...pointers.values()]);
        onChange();
      }
    });
    canvas.addEventListener('pointerup', (event) => {
      if (pointers.delete(event.pointerId) && !isGesture) {
        onClick(this.pointAt(event));
      }
    });
    canvas.addEventListener('pointercancel', (event) => pointers.delete(event.pointerId));
  }
}
