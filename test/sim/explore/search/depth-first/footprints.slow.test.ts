import { expect, test } from 'vitest';
import { configured, generated, generatedLong, seenBy } from './programs.ts';

const COUNT = Number(process.env.WEFT_SYSTEMS ?? 20);
const SEED = Number(process.env.WEFT_SEED ?? 1);
const MAX_STATES = 1900;

test('generated programs end in the same ways with footprints as without, within a bound too', async () => {
  const tally = { compared: 0, reduced: 0, racy: 0, bounded: 0 };
  for (let seed = SEED; seed < SEED + COUNT; seed++) {
    const program = (seed % 5 < 3 ? generated : generatedLong)(seed);
    const shown = `seed ${seed}: ${JSON.stringify(program.params)}\n${program.source}`;
    const configuration = await configured(program);
    // No run has so many preemptions. Unlike the breadth-first search, this one stops without looking for a reason.
    const full = await seenBy(configuration, 'none', {
      maxStates: MAX_STATES,
      ...(seed % 4 && { maxPreemptions: 1e9 }),
    });
    if (!full.isComplete) continue;
    const reduced = await seenBy(configuration, 'auto');
    expect(reduced.notes.join(), shown).toContain('footprints do not conflict');
    expect.soft(reduced.signals, shown).toEqual(full.signals);
    const maxPreemptions = seed % 3;
    const bounded = await seenBy(configuration, 'none', { maxPreemptions });
    expect.soft((await seenBy(configuration, 'auto', { maxPreemptions })).signals, shown).toEqual(bounded.signals);
    tally.compared++;
    tally.reduced += Number(reduced.states < full.states);
    tally.racy += Number(full.signals.length > 1);
    tally.bounded += Number(bounded.signals.length < full.signals.length);
  }
  for (const [name, count] of Object.entries(tally)) expect(count, name).toBeGreaterThan(COUNT / 8);
}, 3_600_000);
