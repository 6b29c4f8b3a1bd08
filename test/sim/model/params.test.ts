import { expect, test } from 'vitest';
import { defineModel, z } from '../../../sim/index.ts';
import { settleParams } from '../../../sim/model/params.ts';

const parseParams = (...given) => settleParams(...given).parsed;

const side = z.enum(['before', 'after']);
const tree = z.object({
  get children() {
    return z.array(tree).default([]);
  },
});
const model = defineModel({
  name: 'sample',
  params: z.object({
    text: z.string().default('ab'),
    replicas: z.int().min(1).max(5).default(2),
    faults: z.array(z.enum(['drop', 'crash'])).default([]),
    pairDrop: z.union([z.boolean(), z.object({ window: z.boolean().default(true) })]).default(false),
    history: z
      .array(
        z.discriminatedUnion('op', [
          z.object({ op: z.literal('insert'), char: z.string() }),
          z.object({ op: z.literal('mark'), start: z.object({ id: z.int(), side }) }),
        ]),
      )
      .default([]),
    sides: z.record(z.string(), side).default({}),
    tree: tree.optional(),
    anything: z.unknown().optional(),
  }),
  system: () => ({ actors: {} }),
  properties: [],
});

test('later layers win, and defaults fill the rest', () => {
  expect(parseParams(model, { replicas: 3, text: 'x' }, { Replicas: 4, text: undefined })).toMatchObject({
    replicas: 4,
    text: 'x',
    faults: [],
  });
});

test('names are accepted in any letter case at any depth, and free text is left alone', () => {
  const typed = {
    TEXT: 'AFTER',
    faults: ['Drop'],
    pairdrop: { Window: 'False' },
    history: [{ OP: 'Mark', Start: { ID: 1, side: 'AFTER' } }],
    sides: { Left: 'Before' },
    anything: { Any: ['Thing'] },
  };
  expect(parseParams(model, typed)).toEqual({
    text: 'AFTER',
    replicas: 2,
    faults: ['drop'],
    pairDrop: { window: false },
    history: [{ op: 'mark', start: { id: 1, side: 'after' } }],
    sides: { Left: 'before' },
    anything: { Any: ['Thing'] },
  });
});

const nested = (depth: number) => Array.from({ length: depth }).reduce((inner) => [inner], 0);

test.each([
  [{ replica: 2 }, 'Unknown parameter "replica". Did you mean "replicas"?'],
  [{ constructor: 2 }, 'Unknown parameter "constructor".'],
  [{ faults: ['drop', 'crush'] }, 'faults[1]: Unknown value "crush". Did you mean "crash"?'],
  [{ pairDrop: { windw: false } }, 'pairDrop: Unknown key "windw". Did you mean "window"?'],
  [{ pairDrop: { window: 1 } }, 'pairDrop.window: Invalid input: expected boolean'],
  [{ pairDrop: 1 }, 'pairDrop: Invalid input: expected boolean or object.'],
  [{ history: [{ op: 'insrt' }] }, 'history[0].op: Unknown value "insrt". Did you mean "insert"?'],
  [{ history: [{ op: 'insert' }] }, 'history[0].char: Required, but missing.'],
  [{ history: [{ op: 'insert', char: 'a', start: {} }] }, 'history[0]: Unknown key "start".'],
  [{ history: [{ op: 'mark', start: { id: 1, side: 'afer' } }] }, 'history[0].start.side: Unknown value "afer".'],
  [{ tree: { children: [{ children: [{ kids: [] }] }] } }, 'tree.children[0].children[0]: Unknown key "kids".'],
  [{ text: 'a', Text: 'b' }, 'text: Given twice'],
  [{ text: 12 }, 'text: Expected a string: write "12", with the double quotes.'],
  [{ faults: 'drop' }, 'faults: Expected a list, such as ["drop"].'],
  [{ replicas: 6 }, 'replicas: Too big'],
  [{ anything: nested(100) }, 'anything: Nested deeper than the limit of 64.'],
  [{ anything: Array(200_001).fill(0) }, 'more values than the limit of 200000'],
])('refusal %#', (params, message) => {
  expect(() => parseParams(model, params)).toThrow(message);
});
