import { WriteStream } from 'node:tty';
import { afterEach, expect, test, vi } from 'vitest';
import { hasColor } from '../../../sim/cli/support/output.ts';
import { describeProgress, progressLine } from '../../../sim/cli/support/progress.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

async function shown(isTTY: boolean, milliseconds: number) {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
  let written = '';
  const line = await progressLine({ isTTY, columns: 6, write: (text) => (written += text) } as never);
  vi.advanceTimersByTime(milliseconds);
  line.show('1234567890');
  line.clear();
  return written;
}

test('progress is one redrawn line on a terminal, and rare plain lines anywhere else', async () => {
  expect(await shown(true, 200)).toBe('123456\n7890\n\x1b[2K\x1b[1A\x1b[2K\x1b[1A\x1b[2K\x1b[G');
  expect(await shown(false, 200)).toBe('');
  expect(await shown(false, 11_000)).toBe('1234567890\n');
});

test('search progress gives states, rate, depth, queue and memory', () => {
  const progress = { states: 12345, statesPerSecond: 999.6, depth: 7, queue: 2000, memoryBytes: 3 * 2 ** 20 };
  expect(describeProgress({ phase: 'search', ...progress })).toBe('12,345 states, 1,000/s, depth 7, queue 2,000, 3 MB');
});

test('colour needs a terminal, and no NO_COLOR', () => {
  const colorOn = (isTTY: boolean, env: object) => {
    const hasColors = () => WriteStream.prototype.hasColors(16, { TERM: 'xterm-256color', ...env });
    vi.stubGlobal('process', { ...process, stdout: { isTTY, hasColors } });
    return hasColor();
  };
  expect([colorOn(true, {}), colorOn(true, { NO_COLOR: '1' }), colorOn(false, {})]).toEqual([true, false, false]);
});
