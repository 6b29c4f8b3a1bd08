import { expect, test, vi } from 'vitest';
import { placedIn } from '../../../sim/node/scenarios.ts';
import { shellWord } from '../../../sim/node/shell-word.ts';

vi.mock('node:path', async (original) => ({ ...(await original()).win32 }));

test.each([
  ['C:\\work\\race.model.ts', '../race.model.ts'],
  ['c:\\work\\failures\\race.model.ts', './race.model.ts'],
  ['D:\\models\\race.model.ts', 'D:/models/race.model.ts'],
  ['\\\\server\\share\\race.model.ts', '//server/share/race.model.ts'],
])('a scenario in C:\\work\\failures names %s as %s', (path, written) => {
  expect(placedIn('C:\\work\\failures', { model: 'race' }, { path, builtIn: false }).model).toBe(written);
});

test.each([
  ['win32', 'weft-failures\\race.json', 'weft-failures/race.json'],
  ['win32', 'C:\\my models\\a&b.json', '"C:/my models/a&b.json"'],
  ['win32', "$(it's).json", "'$(it''s).json'"],
  ['linux', "it's\\here.json", `'it'\\''s\\here.json'`],
  ['linux', '-a.json', './-a.json'],
])('on %s, a command has %s as %s', (platform, path, word) => {
  expect(shellWord(path, platform)).toBe(word);
});
