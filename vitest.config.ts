import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // No test is timed: the limit only ends a hang.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
