import { defineConfig } from 'vitest/config';

const SLOW = 'test/**/*.slow.test.ts';
// No test is timed: the limit only ends a hang.
const limits = { testTimeout: 240_000, hookTimeout: 240_000 };

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      { test: { ...limits, name: 'quick', include: ['test/**/*.test.ts'], exclude: [SLOW] } },
      { test: { ...limits, name: 'slow', include: [SLOW] } },
    ],
  },
});
