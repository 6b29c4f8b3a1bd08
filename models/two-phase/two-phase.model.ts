import { assign } from 'xstate';
import { actor, always, defineModel, each, eachPair, eventually, sometimes, unordered, z } from '../../sim/index.ts';
import { coordinator } from './coordinator.ts';
import { COORDINATOR, manager } from './manager.ts';

const FLAWED = {
  'early-commit': coordinator.provide({
    guards: { allPrepared: ({ context }) => Object.values(context.prepared).some(Boolean) },
  }),
  'silent-decision': coordinator.provide({ actions: { announce: assign({}) } }),
};

/** Two-phase commit as Gray and Lamport model it, which has published state counts to calibrate against. */
export default defineModel({
  name: 'two-phase',
  description: 'Two-phase commit over a network that keeps every message deliverable for good.',
  params: z.object({
    managers: z.int().min(1).max(32).default(3).describe('How many resource managers take part'),
    flaw: z.enum(['none', 'early-commit', 'silent-decision']).default('none').describe('A mistake of the coordinator'),
  }),
  presets: {
    'early-commit': {
      description: 'The coordinator commits once any one manager is prepared.',
      params: { flaw: 'early-commit' },
    },
    'silent-decision': {
      description: 'The coordinator decides and tells nobody.',
      params: { flaw: 'silent-decision' },
      also: ['decided'],
    },
  },
  system: ({ managers, flaw }) => {
    const ids = Array.from({ length: managers }, (_, index) => `M${index + 1}`);
    const choices = { prepare: {}, giveUp: { role: 'optional' } } as const;
    return {
      actors: {
        [COORDINATOR]: actor(flaw === 'none' ? coordinator : FLAWED[flaw], {
          input: { managers: ids },
          choices: { commit: {}, abort: {} },
        }),
        ...Object.fromEntries(ids.map((id) => [id, actor(manager, { input: { id }, choices })])),
      },
      network: unordered({ duplicate: true, label: ({ type }) => type }),
      symmetric: [ids],
    };
  },
  properties: ({ managers }) => [
    always(
      'consistent',
      eachPair(
        manager,
        (one, other) =>
          !(one.matches('committed') && other.matches('aborted')) ||
          `${one.id} has committed, but ${other.id} has aborted.`,
      ),
      { description: 'No manager commits while another aborts.', optIn: managers < 2 },
    ),
    sometimes(
      'all-commit',
      each(manager, (one) => one.matches('committed')),
      { description: 'Every manager commits.' },
    ),
    eventually(
      'decided',
      each(manager, (one) => one.hasTag('decided') || `${one.id} is still ${one.value}.`),
      // Opt-in, as it needs an unreduced search.
      { description: 'Every manager commits or aborts in the end.', optIn: true },
    ),
  ],
  view: (state) => Object.fromEntries(state.ids.map((id) => [id, state.actor(id).value])),
  describe: ({ step, sent }) => {
    const telling = sent.length > 0 ? ' and tells every manager' : '';
    const sentences: Record<string, string> = {
      prepare: `${step.actor} prepares and tells ${COORDINATOR}`,
      giveUp: `${step.actor} aborts on its own`,
      commit: `${step.actor} commits${telling}`,
      abort: `${step.actor} aborts${telling}`,
    };
    return sentences[step.do];
  },
  simpler: (params) => (params.managers > 1 ? [{ ...params, managers: params.managers - 1 }] : []),
});
