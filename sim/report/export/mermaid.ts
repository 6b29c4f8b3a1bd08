import type { Frame, Trace } from '../../kernel/trace.ts';
import { printable } from '../../model/printable.ts';
import type { Link } from '../../model/state.ts';
import { notableCalls } from '../../trace/mailboxes.ts';
import { worded } from '../findings.ts';

/** Whatever Mermaid or HTML could read as syntax becomes an entity. */
function text(raw: string): string {
  return printable(raw).replace(
    /[#;<>&%"`$\\{}[\]@]|:(?! )|(?<=wrap):/gi,
    (character) => `#${character.charCodeAt(0)};`,
  );
}

function linesOf(
  { record, sentence, actors }: Frame,
  at: number,
  lane: (id: string) => string,
  arriving?: Link,
): string[] {
  if (!record) return [];
  const { carried = arriving, step } = record;
  const label = `${at}. ${text(sentence)}`;
  const arrow = step.do === 'drop' ? '--x' : record.event ? '-)' : '--)';
  return [
    carried
      ? `${lane(carried.from)}${arrow}${lane(carried.to)}: ${label}`
      : `Note over ${lane(actors[0] ?? step.actor)}: ${label}`,
    ...notableCalls(record).flatMap(({ from, to, event, reply }) => [
      `${lane(from)}->>${lane(to)}: ${text(event.type)}`,
      ...(reply ? [`${lane(to)}-->>${lane(from)}: ${text(reply.type)}`] : []),
    ]),
  ];
}

/** A Mermaid sequence diagram. A message is drawn where it arrives. */
export function toMermaid(trace: Trace, title?: string): string {
  const { frames, loop } = trace;
  const violations = trace.violations.map((violation) => worded(trace, violation));
  const { ids } = frames[0].state;
  // An id may be a word of Mermaid's own, such as "end".
  const lane = (id: string): string => `a${ids.indexOf(id)}`;
  const overAll = `Note over ${[...new Set(['a0', `a${ids.length - 1}`])].join(',')}:`;
  const arrivals = new Map(
    trace.journeys.flatMap((journey) =>
      journey.fates.flatMap(({ at, fate }) => (fate === 'delivered' ? [[at, journey]] : [])),
    ),
  );
  const last = frames.length - 1;
  const lines = [
    ...(title?.trim() ? [`title ${text(title)}`] : []),
    ...ids.map((id) => `participant ${lane(id)} as ${text(id)}`),
    ...frames.flatMap((frame, at) => [
      ...(at - 1 === loop ? ['loop for ever'] : []),
      ...linesOf(frame, at, lane, arrivals.get(at)),
    ]),
    ...(loop === undefined ? [] : [loop < last ? 'end' : `${overAll} This state stays for ever`]),
    ...violations.map(({ property, explanation }) => {
      const summary = explanation ? `: ${explanation.split('\n')[0]}` : '';
      return `${overAll} ${text(`Violates ${property}${summary}`)}`;
    }),
  ];
  return `sequenceDiagram\n${lines.map((line) => `  ${line}\n`).join('')}`;
}
