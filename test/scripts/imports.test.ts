import { cruise } from 'dependency-cruiser';
import { expect, test } from 'vitest';
import config from '../../.dependency-cruiser.js';
import { folderWith } from '../sim/cli/harness.ts';

/** The rules that a project of these files breaks. Each key is a path, and so is each that its file imports. */
async function brokenBy(sources) {
  const baseDir = folderWith({ ...sources, 'node_modules/xstate/index.js': '' });
  const roots = [...new Set(Object.keys(sources).map((file) => file.split('/')[0]))];
  const { output } = await cruise(roots, { ...config.options, baseDir, validate: true, ruleSet: config });
  return [...new Set(output.summary.violations.map(({ rule }) => rule.name))];
}

test('imports that follow the arrows pass', async () => {
  const sources = {
    'sim/api.ts': "import('./explore/a.ts')",
    'sim/viewer.ts': "export * from './kernel/a.ts'",
    'sim/node/a.ts': "import '../api.ts'; import 'node:inspector'",
    'sim/explore/a.ts': "import '../kernel/a.ts'",
    'sim/actors/a.ts': "import 'xstate'",
    'sim/kernel/a.ts': "import type { A } from '../model/a.ts'",
    'sim/model/a.ts': '',
    'models/m/m.model.ts': "import '../../sim/api.ts'",
    'viz/a.ts': "import '../models/m/m.model.ts'; import '../sim/viewer.ts'",
  };
  expect(await brokenBy(sources)).toEqual([]);
});

test.each([
  ['sim-imports-downwards', { 'sim/node/a.ts': "import('../../viz/a.ts')", 'viz/a.ts': '' }],
  ['models-imports-downwards', { 'models/a.ts': "export * from '../test/a.ts'", 'test/a.ts': '' }],
  [
    'sim-kernel-imports-downwards',
    { 'sim/kernel/a.ts': "import type { A } from '../actors/a.ts'", 'sim/actors/a.ts': '' },
  ],
  ['sim-trace-imports-downwards', { 'sim/trace/a.ts': "let a: import('../report/a.ts').A", 'sim/report/a.ts': '' }],
  ['sim-check-imports-downwards', { 'sim/check/a.ts': "import '../api.ts'", 'sim/api.ts': '' }],
  ['sim-folders-have-a-layer', { 'sim/new/a.ts': "import '../model/a.ts'", 'sim/model/a.ts': '' }],
  ['models-use-public-entries', { 'models/a.ts': "export type { A } from '../sim/model/a.ts'", 'sim/model/a.ts': '' }],
  ['explore-is-handed-its-system', { 'sim/explore/a.ts': "import '../actors/a.ts'", 'sim/actors/a.ts': '' }],
  [
    'kernel-knows-no-xstate',
    { 'sim/kernel/a.ts': "import '../model/a.ts'", 'sim/model/a.ts': "import type { A } from 'xstate'" },
  ],
  ['inspector-only-in-node', { 'sim/audit/a.ts': "import('node:inspector')" }],
  ['viewer-uses-one-entry', { 'viz/a.ts': "import '../sim/api.ts'", 'sim/api.ts': '' }],
  ['viewer-loads-nothing-of-node', { 'viz/a.ts': "import '../sim/viewer.ts'", 'sim/viewer.ts': "import 'node:fs'" }],
  ['viewer-loads-nothing-of-node', { 'models/m/m.model.ts': "import 'fs'" }],
  ['no-cycles', { 'viz/a.ts': "import './b.ts'", 'viz/b.ts': "import type { A } from './a.ts'" }],
])('%s is enforced', async (rule, sources) => {
  expect(await brokenBy(sources)).toEqual([rule]);
});
