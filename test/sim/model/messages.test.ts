import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../../sim/node/package.ts';

test('tsc catches a wrong target, type, field or state, and nothing else', () => {
  const file = join(import.meta.dirname, 'fixtures/typed.ts');
  const flags =
    '--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --module nodenext --target es2023 --types node';
  const { stdout } = spawnSync(join(PACKAGE_ROOT, 'node_modules/.bin/tsc'), [file, ...flags.split(' ')], {
    encoding: 'utf8',
  });
  const refused = [...stdout.matchAll(/\((\d+),\d+\): error/g)].map(([, line]) => Number(line));
  const wrong = readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line, at) => (line.endsWith('// wrong') ? at + 1 : []));
  expect(refused, stdout).toEqual(wrong);
});
