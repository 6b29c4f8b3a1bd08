import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createJiti } from 'jiti';
import { expect, test } from 'vitest';
import * as yjs from 'yjs';
import * as libraries from '../../../models/libraries/index.ts';
import { check } from '../../../sim/api.ts';

test("the manual's own adapter holds", async () => {
  const page = readFileSync(new URL('../../../models/libraries/README.md', import.meta.url), 'utf8');
  const [, code] = /```ts\n(.*?)```/s.exec(page) ?? [];
  const jiti = createJiti(import.meta.url, { virtualModules: { 'weft-testbed/libraries': libraries, yjs } });
  const { default: model } = await jiti.evalModule(code, { filename: resolve('plain.model.ts'), async: true });
  const report = await check(model, { params: { operations: ['insert', 'delete'], text: 'a' }, probe: false });
  expect(report.verdict).toBe('holds');
});
