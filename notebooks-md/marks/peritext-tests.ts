// Runs Peritext's declarative tests as schedules of the model `marks`. The tests are not part of this project:
//
//   npx tsx notebooks-md/marks/peritext-tests.ts CHECKOUT/test/micromerge.ts
//
// The file is evaluated in part, so give it only one that you would run yourself.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { runInNewContext } from 'node:vm';
import { liveRecordsOf, type Spans } from '../../models/marks/document/document.ts';
import { grows } from '../../models/marks/document/peritext.ts';
import { spansOf } from '../../models/marks/document/read.ts';
import { anchorNames } from '../../models/marks/editing/choices.ts';
import { END, START } from '../../models/marks/editing/names.ts';
import marks from '../../models/marks/marks.model.ts';
import type { ReplicaContext } from '../../models/marks/protocol/context.ts';
import type { MarksInput } from '../../models/marks/scope/params.ts';
import { start } from '../../sim/api.ts';
import type { Step } from '../../sim/model/scenario.ts';

type Input =
  | { action: 'insert'; index: number; values: string[] }
  | { action: 'delete'; index: number; count: number }
  | { action: 'addMark' | 'removeMark'; startIndex: number; endIndex: number; markType: string; attrs?: object };

interface Test {
  initialText?: string;
  preOps?: Input[];
  inputOps1?: Input[];
  inputOps2?: Input[];
  expectedResult: { text: string; marks: object }[];
}

/** The ops are made as Peritext makes them, and read by the rules of `readAs`. */
async function passes(test: Test, readAs: Spans, tombstones: MarksInput['tombstones']): Promise<boolean> {
  const { initialText: text = 'The Peritext editor', preOps = [], inputOps1 = [], inputOps2 = [] } = test;
  const budgets = { inserts: 99, deletes: 99, marks: 99, unmarks: 99, cuts: 0 };
  const markTypes = ['strong', 'em', 'link', 'comment'];
  const run = await start(marks, { params: { ...budgets, spans: 'peritext', tombstones, text, markTypes } });
  const contextOf = (actor: string) => run.state.actor(actor).context as ReplicaContext;
  // The model's marks have no attributes, such as a link's address, so they are kept here by the mark's id.
  const attributes = new Map<number, object>();

  // Listing the enabled steps would list every span of the text, so the deliveries are noted as they fall due.
  const deliveries: Step[] = [];
  function edit(step: Step): void {
    for (const { from, to } of run.take(step).sent) deliveries.push({ actor: to, do: 'deliver', with: { from } });
  }

  function perform(actor: string, input: Input): void {
    const names = (): string[] => anchorNames(contextOf(actor));
    if (input.action === 'insert') {
      for (const [offset, char] of [...input.values.join('')].entries()) {
        edit({ actor, do: 'insert', with: { after: names()[input.index + offset - 1] ?? START, char } });
      }
    } else if (input.action === 'delete') {
      for (let left = input.count; left > 0; left--)
        edit({ actor, do: 'delete', with: { target: names()[input.index] } });
    } else {
      const { markType, startIndex, endIndex } = input;
      const end = grows(markType)
        ? { end: names()[endIndex] ?? END, endSide: 'before' }
        : { end: names()[endIndex - 1], endSide: 'after' };
      const span = { markType, start: names()[startIndex], startSide: 'before', ...end };
      edit({ actor, do: input.action === 'addMark' ? 'mark' : 'unmark', with: span });
      attributes.set(contextOf(actor).ghost.twin.marks.at(-1)?.id ?? 0, input.attrs ?? { active: true });
    }
  }

  function sync(): void {
    for (const step of deliveries.splice(0)) run.take(step);
  }

  function formatted(actor: string): [string, object][] {
    const { twin } = contextOf(actor).ghost;
    const spans = spansOf({ ...twin, spans: readAs }).reverse();
    return liveRecordsOf(twin).map(({ char }, index) => {
      const format: Record<string, unknown> = {};
      for (const { mark } of spans.filter(({ first, last }) => first <= index && index <= last)) {
        const value = attributes.get(mark.id);
        if (mark.action === 'remove') delete format[mark.type];
        else format[mark.type] = mark.type === 'comment' ? [format.comment ?? [], value].flat() : value;
      }
      return [char, format];
    });
  }

  for (const input of preOps) perform('A', input);
  sync();
  for (const input of inputOps1) perform('A', input);
  for (const input of inputOps2) perform('B', input);
  sync();
  const expected = test.expectedResult.flatMap((span) => [...span.text].map((char) => [char, span.marks]));
  return ['A', 'B'].every((actor) => isDeepStrictEqual(formatted(actor), expected));
}

const calls = readFileSync(process.argv[2], 'utf8').matchAll(/^( +)testConcurrentWrites(\(\{$.*?^\1\}\))/gms);
const tests = [...calls].map(([, , literal]): Test => structuredClone(runInNewContext(literal)));
assert(tests.length > 0, 'The file has no call of testConcurrentWrites.');
for (const [spans, tombstones] of [
  ['note', 'any-mark'],
  ['peritext', 'any-mark'],
  ['peritext', 'standing-add'],
] as const) {
  let passed = 0;
  for (const test of tests) passed += Number(await passes(test, spans, tombstones));
  const reading = spans === 'note' ? "Read by the note's rules" : `spans=peritext tombstones=${tombstones}`;
  console.log(`${reading}: ${passed} of ${tests.length} pass`);
  if (spans === 'peritext' && passed < tests.length) process.exitCode = 1;
}
