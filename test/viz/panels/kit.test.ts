import { expect, it } from 'vitest';
import { defineReplicatedModel } from '../../../models/kit/index.ts';
import { replay } from '../../../sim/trace/replay.ts';
import kit from '../../../viz/panels/kit/kit.source.ts';
import { accessibilityFindings } from '../harness.ts';
import { describeViewer } from '../suite.ts';
import { shipped, traceOf } from './traces.ts';

it('shows a long read around its difference from the twin, and marks only that line', async () => {
  const model = defineReplicatedModel({
    name: 'list',
    create: () => Array.from({ length: 200 }, (_, index) => index),
    operations: () => [],
    edit: () => {},
    receive: () => {},
    compact: (list) => list.toSpliced(150, 1),
    read: (list) => list,
  });
  const steps = [{ actor: 'A', do: 'compact' }];
  const { trace } = await replay(model, { model: 'list', params: { certification: 'none' }, steps });
  const [first, second] = kit.compute(trace, 1);
  expect(first.rows.filter(({ differs }) => differs)).toEqual([{ own: undefined, twin: '• 150', differs: true }]);
  expect([first.hiddenBefore + first.rows.length + first.hiddenAfter, second.differs]).toEqual([200, false]);
  expect(kit.appliesTo(await traceOf(shipped('yjs/retype')))).toBe(false);
});

describeViewer('the panel of reads', (stage) => {
  it("sets a library's map beside its twin's", async () => {
    const steps = [
      { actor: 'A', do: 'set', with: { path: [], key: 'k', value: 1 } },
      { actor: 'A', do: 'compact' },
    ];
    const params = { operations: ['set'], certification: 'none', flaws: ['retype'] };
    const page = await stage().open({ model: 'yjs', params, steps }, { step: 2 });
    expect(await page.locator('.kit-wrong td').allTextContents()).toEqual(['{}', 'k: 1']);
    expect(await accessibilityFindings(page)).toEqual([]);
  });
});
