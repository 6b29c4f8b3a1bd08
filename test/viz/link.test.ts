import fc from 'fast-check';
import { deflateSync, strToU8 } from 'fflate';
import { describe, expect, it } from 'vitest';
import { isWeftError } from '../../sim/model/errors.ts';
import { loadModel } from '../../sim/node/models.ts';
import { readScenario } from '../../sim/node/scenarios.ts';
import { replay } from '../../sim/trace/replay.ts';
import { fromFragment, MAX_LINK_LENGTH, packScenario, toFragment } from '../../viz/link.ts';
import { replayStory } from '../../viz/worker/story.ts';

const { scenario, loaded } = await readScenario('test/viz/fixtures/faults.json');
const link = toFragment(packScenario(scenario), 3);
const linkOf = (bytes) => toFragment(Buffer.from(deflateSync(bytes)).toString('base64url'), 0);

const edit = fc.record({ at: fc.nat(), remove: fc.nat(6), insert: fc.string({ maxLength: 4 }) });
const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
const mutate = (text, changes) =>
  changes.reduce((result, { at, remove, insert }) => {
    const place = at % (result.length + 1);
    return result.slice(0, place) + insert + result.slice(place + remove);
  }, text);

describe('share links', () => {
  it('hold the scenario and the step', () => {
    expect(fromFragment(link)).toEqual({ scenario, step: 3 });
  });

  it('carry any Unicode, in characters that need no escaping', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme', maxLength: 2000, size: 'max' }), (title) => {
        const fragment = toFragment(packScenario({ model: 'marks', title }), 0);
        expect(fragment).toMatch(/^#[\w=&-]+$/);
        expect(fromFragment(fragment).scenario.title).toBe(title);
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  it('still open in their first version', async () => {
    const { scenario: old, step } = fromFragment(
      '#v=1&step=4&scenario=q1bKzU9JzVGyUiopz9ctyEgsTlXSUSpILErMLVayAsom5iWmpxYB2Ua1tQA',
    );
    expect([old, step]).toEqual([{ model: 'two-phase', params: { managers: 2 } }, 4]);
    expect((await replay((await loadModel(old.model)).model, old)).ok).toBe(true);
  });

  it('of the first release, which has no judge, keep their opt-in property and every step', async () => {
    const { scenario: old } = fromFragment(
      '#v=1&step=1&scenario=tVOxbhsxDP0VQUuXOwNtN2_tUHRsgW5FB1pH-VTrxIPEyyUI_O99ks9Nk3jpkI0SycdHPvLReskTqd2_7-wkA0e7tyXRXEbRYjurQSPj75MpK_NsEMHKxZC5RhkdSU1Qk_iOs_m9DEcekDlwcTnMGiQh_8fIFwSEZO7dyO4ElHfFSByMD5ENpWqkoVSwJbmREpB25jODI6MM4zeGdOpQPXOiqfFIvD5xkUohKCIA1ohJYhPKxnvYgdhMmaZi9-gdZWH8fLQVbOu8p90hJMS5RcX7GkcYz7mzdOSvsmRk4PU85_Aq52D3H17k_OpslCPqwZizOC5lK5-lDbkNyFbs68e46CBr6tcclDMKkFPJ8NBLgh_PFb-gzS0ie4eYKO4UEorahEngw9MSoWwjMdH9l-0J-TVAkmZ5aIJqzzfBR1pbHroqyvOF-ZXPt6q4wIihaGvhlaco9uymJzMNb5jz_epxSFK-7WsT_m-XLw_J3XZdNvQ2xcse26oY389QrIp4FySCHuaK22lX1kuKD_2KNe6D9n8vC0dCuNOn_f13BwF5kKpYVep8_gM',
    );
    const { story } = await replayStory((await loadModel(old.model)).model, old);
    expect([story.taken.length, story.problem, story.scenario.judge]).toEqual([
      12,
      undefined,
      ['deletes-only-what-it-judged'],
    ]);
  });

  it('say to upgrade when newer, and that they are damaged when cut short', () => {
    expect(() => fromFragment(link.replace('v=1', 'v=2'))).toThrow(/upgrade/);
    expect(() => fromFragment(link.slice(0, -20))).toThrow(/damaged or cut short/);
    expect(() => fromFragment(link.replace('step=3', 'step=-1'))).toThrow(/damaged/);
  });

  it('are refused past their limits', () => {
    expect(() => fromFragment(link + 'A'.repeat(MAX_LINK_LENGTH))).toThrow(/longer than the limit/);
    expect(() => fromFragment(linkOf(new Uint8Array(20 * 2 ** 20).fill(32)))).toThrow(/unpacks to more than/);
    const title = fc.sample(fc.uuid(), { seed: 1, numRuns: 10_000 }).join('');
    expect(packScenario({ model: 'marks', title })).toBeUndefined();
  });

  it('replay or are refused with a message, however they are mutated', async () => {
    const outcomes = { replayed: 0, refused: 0 };
    const mutated = fc.oneof(
      edits.map((changes) => mutate(link, changes)),
      edits.map((changes) => linkOf(strToU8(mutate(JSON.stringify(scenario), changes)))),
    );
    await fc.assert(
      fc.asyncProperty(mutated, async (fragment) => {
        try {
          await replay(loaded.model, fromFragment(fragment).scenario);
          outcomes.replayed++;
        } catch (error) {
          if (!isWeftError(error)) throw error;
          expect(error.message).toMatch(/\w{4}/);
          outcomes.refused++;
        }
      }),
      { seed: 5, numRuns: 1000 },
    );
    expect(outcomes.replayed).toBeGreaterThan(10);
    expect(outcomes.refused).toBeGreaterThan(100);
  });
});
