// What the generated cases of each module share. It runs both under Node and under Weft.
import { inspect } from 'node:util';

/** An error's wording is left out, as only its class and code are Node's promise. */
export function shown(value) {
  if (value instanceof Error) return `${value.name} ${value.code ?? value.message}`;
  return typeof value === 'function'
    ? 'function'
    : inspect(value, { sorted: true })
        .replace(/\n\s+at [^\n]*/g, '')
        .replace(/[\s,]+/g, ' ');
}

/** Runs `count` cases. Each is given its own chance, and its log has what it did among the ticks that followed. */
export async function runCases(play, seed, count) {
  let state;
  const pick = (...options) => {
    state = (state * 48271) % 2147483647;
    return options[(state >> 4) % options.length];
  };
  const logs = [];
  for (let index = 0; index < count; index++) {
    state = (seed * 7919 + index * 104729) % 2147483647;
    const lines = [];
    const log = (...values) => void lines.push(values.map(shown).join(' '));
    /** Logs how a call ends, and how its promise does. */
    const attempt = (name, call) => {
      try {
        const result = call();
        if (result instanceof Promise)
          result.then(
            (value) => log(name, 'gives', value),
            (error) => log(name, 'rejects', error),
          );
        else log(name, result);
      } catch (error) {
        log(name, 'throws', error);
      }
    };
    const tick = () => new Promise((done) => process.nextTick(done));
    await play({ pick, log, attempt, tick });
    for (let rest = 0; rest < 40; rest++) await tick();
    logs.push(lines);
  }
  return logs;
}

/** Logs each of the next few microtasks, so that a log shows how many something takes. */
export function countMicrotasks(log) {
  let chain = Promise.resolve();
  for (let count = 0; count < 6; count++) chain = chain.then(() => log(count));
}
