import { expect, test } from 'vitest';
import { createProgram } from '../../../../sim/cli/program.ts';
import { withoutPasswords } from '../../../../sim/cli/support/usage.ts';

const refusalOf = (...args: string[]) =>
  createProgram()
    .parseAsync(args, { from: 'user' })
    .catch(({ message }) => withoutPasswords(message, args));

test.each([
  ['--max-seconds', '--max-time'],
  ['--maxSeconds=5', '--max-time'],
  ['--timeout', '--max-time'],
  ['-max-time', '--max-time'],
  ['--maxMemoryMB', '--max-memory'],
  ['--max-sates', '--max-states'],
  ['--jsno', '--json'],
])('%s is taken for %s', async (typed, meant) => {
  expect(await refusalOf('check', 'marks', typed)).toContain(`Did you mean ${meant}?`);
});

test('an option like no other points to the help', async () => {
  expect(await refusalOf('check', 'marks', '--zzz')).toBe(`Unknown option '--zzz'\n("weft check --help" lists them.)`);
});

test.each([
  [['--reids=redis://:secret@127.0.0.1:1'], 'Did you mean --redis?'],
  [['--password=secret'], "'--password'"],
  [['-psecret'], "'-p'"],
  [['--runs', 'redis://me:a secret@b@127.0.0.1:1'], 'redis://me:***@127.0.0.1:1'],
  [['--runs', 'redis://127.0.0.1:1?password=secret'], 'password=***'],
  [['--strategy', `redis://:secret${'x'.repeat(99)}@127.0.0.1:1`], 'redis://:***'],
])('%j is refused without the password', async (args, message) => {
  const refusal = await refusalOf('simulate', 'marks', ...args);
  expect(refusal).toContain(message);
  expect(refusal).not.toContain('secret');
});
