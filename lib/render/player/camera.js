// Which part of the world a canvas shows, and the gestures that change it.

/** @typedef {{x: number, y: number}} Point */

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

  /** @param {MouseEvent} event @returns {Point} */
  pointAt(event) {
    const {x, y, scaleX, scaleY} = this.mapping;
    return {
      x: (event.offsetX * devicePixelRatio - x) / scaleX,
      y: (event.offsetY * devicePixelRatio - y) / scaleY,
    };
  }

  /** @param {number} factor @param {Point} [fixed]  the point that stays where it is */
  magnify(factor, fixed = this.center) {
    const zoom = Math.min(Math.max(this.zoom * factor, 1e-3), 1e5);
    const kept = this.zoom / zoom;
    this.zoom = zoom;
    this.center = {
      x: fixed.x + kept * (this.center.x - fixed.x),
      y: fixed.y + kept * (this.center.y - fixed.y),
    };
  }

  /**
   * The wheel zooms and a drag pans; a press that does not move is a click.
   * @param {() => void} onChange @param {(point: Point) => void} onClick
   */
  listen(onChange, onClick) {
    const canvas = this.canvas;
    /** @type {{point: Point, x: number, y: number, moved: boolean} | null} */
    let press = null;
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
      this.magnify(Math.exp(-pixels / 500), this.pointAt(event));
      onChange();
    }, {passive: false});
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      press = {point: this.pointAt(event), x: event.clientX, y: event.clientY, moved: false};
    });
    canvas.addEventListener('pointermove', (event) => {
      if (press && (press.moved || Math.hypot(event.clientX - press.x, event.clientY - press.y) > 3)) {
        const point = this.pointAt(event);
        press.moved = true;
        this.center = {
          x: this.center.x + press.point.x - point.x,
          y: this.center.y + press.point.y - point.y,
        };
        onChange();
      }
    });
    canvas.addEventListener('pointerup', () => {
      if (press && !press.moved) {
        onClick(press.point);
      }
      press = null;
    });
  }
}
