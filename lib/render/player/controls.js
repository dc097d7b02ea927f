// The name box, the marks on the time line, and the keys.

import {element} from './inspector.js';

/** @typedef {import('./recording.js').Incident & {time: number}} Mark */

const MOST_SUGGESTIONS = 50;
const MOST_NEAR_NAMES = 3;
const MOST_TYPOS = 2;

/** @param {string} id @returns {HTMLInputElement} */
export function input(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

/** @param {string} a @param {string} b @returns {number} their Levenshtein distance */
function editDistance(a, b) {
  let row = [...Array(b.length + 1).keys()];
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let k = 0; k < b.length; k++) {
      next.push(Math.min(next[k] + 1, row[k + 1] + 1, row[k] + (a[i] === b[k] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length];
}

export class NameBox {
  /** @param {string[]} names @param {(name: string | null) => void} onChoose */
  constructor(names, onChoose) {
    this.names = names;
    this.box = input('search');
    this.box.addEventListener('input', () => {
      const text = this.box.value;
      const name = [text, text.trim()].find((candidate) => names.includes(candidate));
      this.suggest(name === undefined ? text.trim() : '');
      if (name !== undefined || text === '' || text === 'world') {
        onChoose(name === undefined ? null : name);
      }
    });
    this.box.addEventListener('keydown', (event) => {
      const first = element('names').querySelector('option');
      if (event.key === 'Enter' && first && !element('hint').hidden) {
        this.box.value = first.value;
        this.box.dispatchEvent(new Event('input'));
      }
    });
    this.clear();
  }

  clear() {
    this.box.value = '';
    this.suggest('');
  }

  /** @param {string} typed  what names nothing yet, or empty */
  suggest(typed) {
    const wanted = (typed || this.box.value).toLowerCase();
    const matches = this.names.filter((name) => name.toLowerCase().includes(wanted));
    const near = matches.length > 0 ? matches :
      this.names.filter((name) => editDistance(name.toLowerCase(), wanted) <= MOST_TYPOS);
    element('names').textContent = '';
    element('names').append(...near.slice(0, MOST_SUGGESTIONS).map((name) => new Option(name, name)));
    element('hint').hidden = typed === '' || typed === 'world';
    element('hint').textContent = `No body or joint is named “${typed}”.` +
      (near.length > 0 ? ` Did you mean ${near.slice(0, MOST_NEAR_NAMES).join(', ')}?` : '');
    this.box.setAttribute('aria-invalid', String(!element('hint').hidden));
  }
}

/**
 * Puts a button above the scrubber for each.
 * @param {Mark[]} marks @param {(mark: Mark) => number} shareOf  its place, from 0 to 1
 * @param {(mark: Mark) => void} onPress
 */
export function addMarks(marks, shareOf, onPress) {
  element('marks').hidden = marks.length === 0;
  for (const mark of marks) {
    const button = element('marks').appendChild(document.createElement('button'));
    button.className = mark.kind;
    button.title = `frame ${mark.frame}: ${mark.text}`;
    button.setAttribute('aria-label', button.title);
    button.style.left = `${100 * shareOf(mark)}%`;
    button.addEventListener('click', () => onPress(mark));
  }
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event @returns {boolean}
 */
export function isKeyTaken({key, target, ctrlKey, metaKey, altKey}) {
  const owners = key === ' ' ? '#search, select, button, [type=checkbox]' : '#search, select';
  return ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(owners));
}
