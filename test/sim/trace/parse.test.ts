import { expect, test } from 'vitest';
import { formatScenario, parseScenario } from '../../../sim/trace/parse.ts';

const scenario = {
  format: 2,
  model: 'marks',
  title: 'A 👩‍👩‍👧 // is no comment, \x1b\x9b\u202e',
  params: { text: '😀' },
  steps: [{ actor: 'A', do: 'insert', with: { Char: 'x' } }],
  expect: { violates: null },
};
const clean = JSON.stringify(scenario, null, 2);

test.each([
  ['a BOM', `\uFEFF${clean}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['comments', `// first\n${clean.replace('"steps"', '/* then */ "steps"')}\n// last`],
  ['trailing commas', clean.replace(/\n(\s*[}\]])/g, ',\n$1')],
  ['another letter case', clean.replace('"model"', '"Model"').replace('"do"', '"DO"')],
  ['its own formatting', formatScenario(scenario)],
])('a scenario with %s reads as a clean one', (_, text) => {
  expect(parseScenario(text, 's.json')).toEqual(scenario);
});

test('a saved scenario has a format, a step a line and no raw control character', () => {
  const step = { actor: 'A', do: 'insert', with: { after: 'x'.repeat(60) } };
  const text = formatScenario({ steps: [step, step], title: scenario.title, model: 'm' });
  expect(text).toMatch(/^\{\n {2}"format": 2,\n {2}"model"[\s\S]*"steps": \[\n {4}\{.*\},\n {4}\{.*\}\n {2}\]\n\}\n$/);
  expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

test.each([
  ['', 's.json:1:1: Expected a value.'],
  ['{\r\n  "model": "a"\r\n  "title": "b"\r\n}', 's.json:3:3: Expected ",".'],
  ["{ 'model': 'a' }", "s.json:1:3: 'model' is not JSON. Keys and strings need straight double quotes."],
  ['{ "model": "a" } {}', 's.json:1:18: Unexpected text after the end'],
  ['{ "model": "a",\n "model": "b" }', 's.json:2:2: The key "model" is given twice.'],
  ['{ "model": "a", "params": { "__proto__": {} } }', 'The key "__proto__" is not allowed.'],
  ['{ "model": "a", "params": { "n": 1e999 } }', 's.json:1:34: This number is too large.'],
  ['[]', 's.json: A scenario is an object'],
  ['{}', 's.json: model: Required, but missing.'],
  ['{ "verdict": "violated" }', 'The scenario is its "counterexample" field.'],
  [
    '{ "model": "a", "expect": { "violate": "p" } }',
    's.json:1:40: expect: Unknown key "violate". Did you mean "violates"?',
  ],
  ['{ "model": "a", "steps": [\n{ "actor": "A" }] }', 's.json:2:1: steps[0].do: Required'],
  ['{ "model": "a", "steps": [], "loop": 1 }', 'cannot start past their end'],
  ['{ "format": 3, "novelty": true }', 'upgrade weft-testbed'],
  ['['.repeat(100_000), 's.json:1:65: Nested deeper than the limit of 64.'],
  [`{ "model": "a", "steps": [${'0,'.repeat(100_001)}] }`, '100001 steps are more than the limit of 100000.'],
  [' '.repeat(2 ** 24 + 1), 'Larger than the limit of 16 MB.'],
])('refusal %#', (text, message) => {
  expect(() => parseScenario(text, 's.json')).toThrow(message);
});
