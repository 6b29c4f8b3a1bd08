import { expect, test } from 'vitest';
import { problemsIn } from '../../scripts/imports/rules.ts';

test('imports that follow the arrows pass', () => {
  expect(
    problemsIn({
      'sim/api.ts': "import('./search/a.ts')",
      'sim/vitest.ts': "import './node/a.ts'",
      'sim/node/a.ts': "import '../api.ts'; import 'node:fs'",
      'sim/search/a.ts': "import '../kernel/a.ts'",
      'sim/kernel/a.ts': "import '../model/a.ts'",
      'sim/model/a.ts': "import type { A } from 'xstate'",
      'models/m/a.ts': "import '../../sim/api.ts'",
      'viz/a.ts': "import '../models/m/a.ts'; import type { A } from '../sim/node/a.ts'",
    }),
  ).toEqual([]);
});

test.each([
  ['sim may not import viz', { 'sim/node/a.ts': "import('../../viz/a.ts')" }],
  ['models may not import test', { 'models/a.ts': "export * from '../test/a.ts'" }],
  ['sim/kernel may not import sim/machines', { 'sim/kernel/a.ts': "import type { A } from '../machines/a.ts'" }],
  ['sim/present may not import sim/programs', { 'sim/present/a.ts': "type A = import('../programs/a.ts').A" }],
  ['sim/search may not import sim/api.ts', { 'sim/search/a.ts': "import '../api.ts'" }],
  ['sim/new may not import sim/model', { 'sim/new/a.ts': "import '../model/a.ts'" }],
  ["only sim's public entries", { 'models/a.ts': "export type { A } from '../sim/model/a.ts'" }],
  ['The kernel knows no xstate', { 'sim/kernel/a.ts': "import type { A } from 'xstate'" }],
  ['The kernel loads xstate', { 'sim/kernel/a.ts': "import '../model/a.ts'", 'sim/model/a.ts': "import 'xstate'" }],
  ["one of Node's modules", { 'viz/a.ts': "import '../sim/node/a.ts'", 'sim/node/a.ts': "import 'node:fs'" }],
  ["one of Node's modules", { 'models/m/m.model.ts': "import 'fs'", 'models/m/unused.ts': "import 'os'" }],
  ['a panel by its path', { 'sim/node/a.ts': "new URL('../../viz/panels/', import.meta.url)" }],
  ['A cycle of files', { 'viz/a.ts': "import './b.ts?worker'", 'viz/b.ts': "import type { A } from './a.ts'" }],
  ['A cycle of folders', { 'viz/a.ts': "import './in/b.ts'", 'viz/in/c.ts': "import '../d.ts'" }],
])('finds: %s', (rule, sources) => {
  expect(problemsIn(sources)).toEqual([expect.stringContaining(rule)]);
});
