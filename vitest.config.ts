import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: '100%',
    // No test is timed: the limit only ends a hang.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
