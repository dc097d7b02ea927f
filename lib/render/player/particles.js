// Draws particles, as dots or as one liquid surface. Both are written straight into pixels, since
// a canvas takes too long over tens of thousands of arcs.

/**
 * @typedef {number[]} Liquid  the inner and outer radii, and the low and high thresholds
 * @typedef {{x: number, y: number, radius: number, color: number}} Dot  in pixels
 */

const PIXEL_BUDGET = 2.5e6; // for one picture; past it the layer is drawn coarser

/** @param {number} from @param {number} to @param {number} value @returns {number} */
function smoothstep(from, to, value) {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}

/** @param {ImageData} image @param {Dot[]} dots */
function paintDots({width, height, data}, dots) {
  const pixels = new Int32Array(data.buffer);
  const swap = new DataView(new ArrayBuffer(4));
  const native = new Int32Array(swap.buffer);
  for (const dot of dots) {
    swap.setInt32(0, dot.color);
    const radius = Math.max(0.75 * dot.radius, 0.71);
    const bottom = Math.min(height - 1, Math.floor(dot.y + radius - 0.5));
    for (let y = Math.max(0, Math.ceil(dot.y - radius - 0.5)); y <= bottom; y++) {
      const half = Math.sqrt(radius * radius - (y + 0.5 - dot.y) ** 2);
      const right = Math.min(width - 1, Math.floor(dot.x + half - 0.5));
      for (let x = Math.max(0, Math.ceil(dot.x - half - 0.5)); x <= right; x++) {
        pixels[y * width + x] = native[0];
      }
    }
  }
}

/**
 * The same surface as liquid.c draws.
 * @param {ImageData} image @param {Dot[]} dots @param {Liquid} liquid
 */
function paintLiquid({width, height, data}, dots, [inner, outer, low, high]) {
  const steps = 256; // of squared distance
  const falloff = Float32Array.from({length: steps},
    (_, i) => 1 - smoothstep(inner, outer, outer * Math.sqrt((i + 0.5) / steps)));
  const clear = new Float32Array(width * height).fill(1);
  const tint = new Float32Array(5 * width * height); // weighted sums of r, g, b, a and 1
  for (const {x: centerX, y: centerY, radius, color} of dots) {
    const reach = outer * Math.max(radius, 0.7);
    const toStep = steps / (reach * reach);
    const right = Math.min(width, centerX + reach);
    const bottom = Math.min(height, centerY + reach);
    for (let y = Math.max(0, Math.floor(centerY - reach)); y < bottom; y++) {
      for (let x = Math.max(0, Math.floor(centerX - reach)); x < right; x++) {
        const step = toStep * ((x + 0.5 - centerX) ** 2 + (y + 0.5 - centerY) ** 2) | 0;
        if (step < steps) {
          const opacity = falloff[step];
          const pixel = y * width + x;
          clear[pixel] *= 1 - opacity;
          tint[5 * pixel] += opacity * (color >>> 24);
          tint[5 * pixel + 1] += opacity * (color >>> 16 & 255);
          tint[5 * pixel + 2] += opacity * (color >>> 8 & 255);
          tint[5 * pixel + 3] += opacity * (color & 255);
          tint[5 * pixel + 4] += opacity;
        }
      }
    }
  }
  for (let pixel = 0; pixel < clear.length; pixel++) {
    if (1 - clear[pixel] > low) {
      const share = 1 / tint[5 * pixel + 4];
      data[4 * pixel] = share * tint[5 * pixel];
      data[4 * pixel + 1] = share * tint[5 * pixel + 1];
      data[4 * pixel + 2] = share * tint[5 * pixel + 2];
      data[4 * pixel + 3] = share * tint[5 * pixel + 3] * smoothstep(low, high, 1 - clear[pixel]);
    }
  }
}

export class ParticlePainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import('./camera.js').Camera} camera
   * @param {number} quantum  the length that positions are counted in
   */
  constructor(context, camera, quantum) {
    this.context = context;
    this.camera = camera;
    this.quantum = quantum;
    this.layer = document.createElement('canvas');
  }

  /**
   * @param {import('./recording.js').Table} particles @param {number} reach  in radii
   * @param {number} [color]  in place of their own
   * @returns {Dot[]}
   */
  dotsInSight(particles, reach, color) {
    const mapping = this.camera.mapping;
    const {width, height} = this.context.canvas;
    const dots = [];
    for (let i = 0; i < particles.id.length; i++) {
      const x = mapping.x + mapping.scaleX * this.quantum * particles.x[i];
      const y = mapping.y + mapping.scaleY * this.quantum * particles.y[i];
      const radius = mapping.scaleX * particles.radius[i];
      const margin = reach * radius;
      if (x > -margin && x < width + margin && y > -margin && y < height + margin) {
        dots.push({x, y, radius: color ? radius / 2 : radius, color: color || particles.color[i]});
      }
    }
    return dots;
  }

  /**
   * @param {import('./recording.js').Table} particles @param {Liquid | null} liquid
   * @param {number} [color]  for an overlay: small dots of this colour
   */
  draw(particles, liquid, color) {
    const reach = liquid ? liquid[1] : 1;
    const dots = this.dotsInSight(particles, reach, color);
    if (dots.length === 0) {
      return;
    }
    const {width, height} = this.context.canvas;
    const work = dots.reduce((sum, dot) => sum + Math.min((2 * reach * dot.radius) ** 2, width * height), 0);
    const detail = Math.min(1, Math.sqrt(PIXEL_BUDGET / (work + (liquid ? width * height : 0))));
    for (const dot of dots) {
      dot.x *= detail;
      dot.y *= detail;
      dot.radius *= detail;
    }
    const image = new ImageData(Math.ceil(width * detail), Math.ceil(height * detail));
    if (liquid) {
      paintLiquid(image, dots, liquid);
    } else {
      paintDots(image, dots);
    }
    if (this.layer.width !== image.width || this.layer.height !== image.height) {
      this.layer.width = image.width;
      this.layer.height = image.height;
    }
    /** @type {CanvasRenderingContext2D} */ (this.layer.getContext('2d')).putImageData(image, 0, 0);
    this.context.drawImage(this.layer, 0, 0, image.width / detail, image.height / detail);
  }
}
