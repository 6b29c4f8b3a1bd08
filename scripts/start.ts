// `npm start`: find the counterexample to early re-anchoring, explain it, and serve the viewer on it.
// Arguments go to `weft view`, as in `npm start -- --no-open`.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { applyEdits, modify } from 'jsonc-parser';
import { readText, writeText } from '../sim/node/files.ts';

const MAIN = new URL('../sim/cli/main.ts', import.meta.url);
const TEXT = 'ab';
const SAVED = 'weft-failures/demo.json';
const CHECK = ['check', 'marks', '--set', `text=${TEXT}`, '--set', 'policy=reanchor', '--out', SAVED];
const VIOLATED = 1;

const QUESTION = 'Is it safe to move a mark off a deleted character?';
const SETTING = [
  `Two replicas, A and B, start from the text "${TEXT}". A mark, such as bold, is tied to two of its characters.`,
  'At a cut, a replica forgets the deleted characters, and first moves each mark to their neighbours.',
  'It must still read the same as its twin, which gets the same edits and forgets nothing.',
];

console.log(`\n${QUESTION}\n\n${SETTING.join('\n')}\n\n$ npx weft ${CHECK.join(' ')}\n`);
const { status } = spawnSync(process.execPath, [...process.execArgv, fileURLToPath(MAIN), ...CHECK], {
  stdio: 'inherit',
});

if (status === VIOLATED) {
  let scenario = readText(SAVED);
  for (const [field, value] of Object.entries({ title: QUESTION, description: SETTING.join(' ') })) {
    scenario = applyEdits(scenario, modify(scenario, [field], value, {}));
  }
  writeText(SAVED, scenario);
  console.log(`\n$ npx weft view ${SAVED}\n`);
  process.argv.splice(2, 0, 'view', SAVED);
  await import(MAIN.href);
} else {
  process.exitCode = status || 1;
}
