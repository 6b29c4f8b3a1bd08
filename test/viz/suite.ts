import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { findChromium, INSTALL_CHROMIUM, Stage } from './harness.ts';

/**
 * A suite with one browser and one server. Each test also fails on a console error or a request to another origin.
 * Without Chromium the suite is skipped, but under CI=true it fails.
 */
export function describeViewer(name: string, body: (stage: () => Stage) => void, paths: readonly string[] = []): void {
  const skip = findChromium() === undefined && process.env.CI !== 'true';
  if (skip) process.stderr.write(`Skipping "${name}". ${INSTALL_CHROMIUM}\n`);
  describe.skipIf(skip)(name, () => {
    let stage: Stage;
    beforeAll(async () => {
      stage = await Stage.start(paths);
    });
    afterEach(async () => {
      await stage.closePages();
      expect(stage.problems.splice(0)).toEqual([]);
    });
    afterAll(() => stage?.close());
    body(() => stage);
  });
}
