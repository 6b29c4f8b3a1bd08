import type { Trace } from '../../kernel/trace.ts';
import { printable } from '../../model/printable.ts';

const PATTERN = String.raw`(?<event>.*)\n(?<host>\S*) (?<clock>{.*})`;

type Clock = Map<string, number>;

function merged(clocks: readonly (Clock | undefined)[]): Clock {
  const result: Clock = new Map();
  for (const clock of clocks) {
    for (const [host, time] of clock ?? []) result.set(host, Math.max(time, result.get(host) ?? 0));
  }
  return result;
}

/** The pattern allows no space in a host. Escaping `%` too keeps different ids apart. */
const hostOf = (id: string): string => printable(id).replace(/[\s%]/g, encodeURIComponent);

/** A ShiViz log. A step is an event on each actor that takes part in it. */
export function toShiViz({ frames }: Trace): string {
  const latest = new Map<string, Clock>();
  const afterFrame: Clock[] = [];
  const lines = [PATTERN, ''];
  frames.forEach(({ state, sentence, actors, causes }, at) => {
    let clock = merged(causes.map((cause) => afterFrame[cause]));
    for (const host of (at === 0 ? state.ids : actors).map(hostOf)) {
      clock = merged([at === 0 ? undefined : clock, latest.get(host)]);
      latest.set(host, clock.set(host, (clock.get(host) ?? 0) + 1));
      // The prefix keeps a sentence from ever matching as a host and its clock.
      lines.push(at === 0 ? 'Start' : `Step ${at}: ${printable(sentence)}`);
      lines.push(`${host} ${JSON.stringify(Object.fromEntries(clock))}`);
    }
    afterFrame[at] = at === 0 ? new Map() : clock;
  });
  return `${lines.join('\n')}\n`;
}
