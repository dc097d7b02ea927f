// Draws particles, as dots or as one liquid surface. Both are written straight into pixels, since
// a canvas takes too long over tens of thousands of arcs.

/**
 * @typedef {number[]} Liquid  the inner and outer radii, and the low and high thresholds
 * @typedef {{first: number, scales: number[], shades: number[]}} Tints  by the order of TINTS
 * @typedef {{x: number, y: number, radius: number, color: number}} Dot  in pixels
 */

// What may colour the particles: a column of shades, and its unit.
export const TINTS = [['', ''], ['speed', 'm/s'], ['pressure', 'Pa']];

/**
 * @param {import('./recording.js').Table} particles @param {Tints} tints @param {number} kind
 * @returns {import('./recording.js').Table} with the shades' colours, where they have one
 */
export function tinted(particles, {shades}, kind) {
  const column = particles[TINTS[kind][0]];
  return !column ? particles :
    {...particles, color: particles.color.map((own, i) => shades[column[i]] || own)};
}

const DOT_RADII = 0.75; // as in painter.c
const LEAST_DOT_RADIUS = 0.71; // pixels, as is the next: a smaller one could fall between their centres
const LEAST_LIQUID_RADIUS = 0.7;
const FALLOFF_STEPS = 256; // of squared distance
const PIXEL_BUDGET = 2e6; // for one picture; past it the layer is drawn coarser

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
    const radius = Math.max(DOT_RADII * dot.radius, LEAST_DOT_RADIUS);
    const bottom = Math.min(height - 1, Math.floor(dot.y + radius - 0.5));
    for (let y = Math.max(0, Math.ceil(dot.y - radius - 0.5)); y <= bottom; y++) {
      const down = y + 0.5 - dot.y;
      const half = Math.sqrt(radius * radius - down * down);
      const right = Math.min(width - 1, Math.floor(dot.x + half - 0.5));
      for (let x = Math.max(0, Math.ceil(dot.x - half - 0.5)); x <= right; x++) {
        pixels[y * width + x] = native[0];
      }
    }
  }
}

/** The same surface as liquid.c draws. Its buffers are kept, and left clear, between pictures. */
class LiquidLayer {
  constructor() {
    this.opacity = new Float32Array(0);
    this.tint = new Float32Array(0); // weighted sums of r, g, b, a and 1
    this.falloff = new Float32Array(FALLOFF_STEPS);
  }

  /** @param {ImageData} image @param {Dot[]} dots @param {Liquid} liquid */
  paint(image, dots, [inner, outer, low, high]) {
    const size = image.width * image.height;
    const isPlain = dots.every((dot) => dot.color === dots[0].color);
    this.opacity = this.opacity.length < size ? new Float32Array(size) : this.opacity;
    this.tint = !isPlain && this.tint.length < 5 * size ? new Float32Array(5 * size) : this.tint;
    this.falloff = this.falloff.map(
      (_, i) => 1 - smoothstep(inner, outer, outer * Math.sqrt((i + 0.5) / FALLOFF_STEPS)));
    for (const dot of dots) {
      this.blend(image, dot, outer * Math.max(dot.radius, LEAST_LIQUID_RADIUS), isPlain);
    }
    this.finish(image, low, high, isPlain ? dots[0].color : null);
    this.opacity.fill(0, 0, size);
    this.tint.fill(0, 0, isPlain ? 0 : 5 * size);
  }

  /** @param {ImageData} image @param {Dot} dot @param {number} reach @param {boolean} isPlain */
  blend({width, height}, {x: centerX, y: centerY, color}, reach, isPlain) {
    const {opacity, tint, falloff} = this;
    const toStep = FALLOFF_STEPS / (reach * reach);
    const left = Math.max(0, Math.ceil(centerX - reach - 0.5)) | 0;
    const right = Math.min(width, Math.ceil(centerX + reach - 0.5)) | 0;
    const bottom = Math.min(height, Math.ceil(centerY + reach - 0.5)) | 0;
    for (let y = Math.max(0, Math.ceil(centerY - reach - 0.5)) | 0; y < bottom; y++) {
      const down = y + 0.5 - centerY;
      for (let x = left; x < right; x++) {
        const across = x + 0.5 - centerX;
        const step = toStep * (across * across + down * down) | 0;
        if (step >= FALLOFF_STEPS) {
          continue;
        }
        const added = falloff[step];
        const pixel = y * width + x;
        opacity[pixel] += added * (1 - opacity[pixel]);
        if (!isPlain) {
          tint[5 * pixel] += added * (color >>> 24);
          tint[5 * pixel + 1] += added * (color >>> 16 & 255);
          tint[5 * pixel + 2] += added * (color >>> 8 & 255);
          tint[5 * pixel + 3] += added * (color & 255);
          tint[5 * pixel + 4] += added;
        }
      }
    }
  }

  /**
   * @param {ImageData} image @param {number} low @param {number} high
   * @param {number | null} plain  the colour of every particle, if they have only one
   */
  finish({data}, low, high, plain) {
    const {opacity, tint} = this;
    for (let pixel = 0; 4 * pixel < data.length; pixel++) {
      if (opacity[pixel] > low) {
        for (let channel = 0; channel < 4; channel++) {
          data[4 * pixel + channel] = plain === null ? tint[5 * pixel + channel] / tint[5 * pixel + 4] :
            plain >>> 24 - 8 * channel & 255;
        }
        data[4 * pixel + 3] *= smoothstep(low, high, opacity[pixel]);
      }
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
    this.liquid = new LiquidLayer();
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
    const work = dots.reduce(
      (sum, {radius}) => sum + Math.min(4 * reach * reach * radius * radius, width * height), 0);
    const detail = Math.min(1, Math.sqrt(PIXEL_BUDGET / (work + (liquid ? width * height : 0))));
    for (const dot of dots) {
      dot.x *= detail;
      dot.y *= detail;
      dot.radius *= detail;
    }
    const image = new ImageData(Math.ceil(width * detail), Math.ceil(height * detail));
    if (liquid) {
      this.liquid.paint(image, dots, liquid);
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
