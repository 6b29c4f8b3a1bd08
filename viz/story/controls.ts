import { html, nothing, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import type { Diagram } from '../../sim/viewer.ts';
import { type IconName, icon } from '../icons.ts';
import { type Player, SPEEDS } from './player.ts';

const TAKES_ALL_KEYS = 'input:not([type=range], [type=checkbox]), textarea, select';
const TAKES_SPACE = 'button:not(.steps [aria-current]), summary, [type=checkbox]';
const SCROLLING_KEYS = ['ArrowLeft', 'ArrowRight', 'Home', 'End'];

/** The diagram is no such box: it scrolls by following the step. */
function scrollsSideways(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('[role=group]') && target.scrollWidth > target.clientWidth;
}

/** Goes to the next violation, and from the last one round to the first. */
function jumpToViolation(player: Player, { violations }: Diagram): void {
  const inOrder = violations.toSorted((first, second) => first.at - second.at);
  const next = inOrder.find(({ at }) => at > player.frame) ?? inOrder.at(0);
  if (next) player.seek(next.at);
}

/** Acts on a key, unless it belongs to the control that has the focus. */
export function playerKey(event: KeyboardEvent, player: Player, diagram: Diagram): void {
  const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
  const within = (selector: string): boolean => target instanceof Element && target.closest(selector) !== null;
  if (ctrlKey || metaKey || altKey || defaultPrevented) return;
  if (within(TAKES_ALL_KEYS) || (key === ' ' && within(TAKES_SPACE))) return;
  if (SCROLLING_KEYS.includes(key) && scrollsSideways(target)) return;
  const action = new Map<string, () => void>([
    [' ', () => player.toggle()],
    ['k', () => player.toggle()],
    ['ArrowLeft', () => player.step(-1)],
    ['ArrowRight', () => player.step(1)],
    ['Home', () => player.seek(0)],
    ['End', () => player.seek(player.last)],
    ['v', () => jumpToViolation(player, diagram)],
    ['c', () => player.seek(player.frame, !player.selected)],
    ['Escape', () => player.seek(player.frame)],
    ['-', () => player.changeSpeed(-1)],
    ['+', () => player.changeSpeed(1)],
    ['=', () => player.changeSpeed(1)],
  ]).get(key.length === 1 ? key.toLowerCase() : key);
  if (!action) return;
  event.preventDefault();
  action();
}

function iconButton(name: IconName, label: string, key: string, click: () => void, style = 'quiet'): TemplateResult {
  return html`<button class=${style} aria-label=${label} title="${label} (${key})" @click=${click}>${icon(name)}</button>`;
}

export function controls(player: Player, diagram: Diagram): TemplateResult {
  const { frame, last, playing, selected, speed } = player;
  const numberIn = ({ target }: Event): number => Number((target as HTMLInputElement).value);
  const violation = html`<button title="Jump to the violation (V)" @click=${() => jumpToViolation(player, diagram)}>
    <span class="bad" aria-hidden="true">✕</span> Violation
  </button>`;
  return html`
    <p class="now" aria-live=${playing ? 'off' : 'polite'}>${frame > 0 ? `${frame}. ` : ''}${diagram.nodes[frame].sentence}</p>
    <div class="transport">
      ${iconButton('first', 'First step', 'Home', () => player.seek(0))}
      ${iconButton('previous', 'Previous step', '←', () => player.step(-1))}
      ${iconButton(playing ? 'pause' : 'play', playing ? 'Pause' : 'Play', 'Space', () => player.toggle(), 'primary')}
      ${iconButton('next', 'Next step', '→', () => player.step(1))}
      ${iconButton('last', 'Last step', 'End', () => player.seek(last))}
    </div>
    <input
      type="range"
      aria-label="Step"
      min="0"
      max=${last}
      .value=${live(String(frame))}
      @input=${(event: Event) => player.seek(numberIn(event))}
    />
    <span class="position muted" style="min-width: ${String(last).length * 2 + 2}ch">${frame} / ${last}</span>
    <div class="extras">
      <select aria-label="Speed" title="Speed (− and +)" @change=${(event: Event) => player.setSpeed(numberIn(event))}>
        ${SPEEDS.map((option) => html`<option value=${option} .selected=${live(option === speed)}>${option}×</option>`)}
      </select>
      <button aria-pressed=${selected} title="Dim all but this step's causal past (C)" @click=${() => player.seek(frame, !selected)}>
        Causes
      </button>
      ${diagram.violations.length > 0 ? violation : nothing}
    </div>
  `;
}
