import type { Model } from '../../../sim/index.ts';
import type { MarksInput, MarksParams } from './params.ts';

const ONE_PAIR = { text: 'a', inserts: 0, deletes: 0, marks: 1, unmarks: 1 };
const TWO_EPOCHS = { text: 'a', unmarks: 1, cuts: 2, sides: 'inner', pairDrop: true, composeMaps: true } as const;
const only = ['reads-identical'];

export const presets: Model<MarksParams, MarksInput>['presets'] = {
  smoke: {
    description: 'One character, a delete, a mark and a cut: searched in a moment.',
    params: { text: 'a', inserts: 0 },
  },
  wide: {
    description: 'Three replicas, 28 edits and three cuts, for simulation.',
    params: {
      replicas: 3,
      inserts: 12,
      deletes: 6,
      marks: 6,
      unmarks: 4,
      cuts: 3,
      heartbeats: 6,
      faultBudget: 3,
      markTypes: ['bold', 'italic'],
    },
  },
  away: {
    description: 'Of three replicas, one goes away, is fenced off, and may rejoin.',
    params: { replicas: 3, text: 'a', inserts: 0, marks: 0, leaves: 1 },
  },
  churn: {
    description: 'Three replicas, a fourth that joins and three absences, with 16 edits and four cuts, for simulation.',
    params: { replicas: 3, joins: 1, leaves: 3, inserts: 8, deletes: 5, marks: 3, cuts: 4, faultBudget: 3 },
  },
  note: {
    description: "The scripted workload behind the design note's table, for simulation.",
    params: {
      workload: 'note',
      replicas: 3,
      text: 'pq',
      // More than the script can spend.
      inserts: 99,
      deletes: 99,
      marks: 99,
      unmarks: 99,
      cuts: 3,
      markTypes: ['bold', 'italic'],
    },
  },
  'certifier-crash': {
    description: 'The certifier may crash once, at any moment of a cut, and restarts from its disk.',
    params: { text: 'a', marks: 0, faults: ['certifier-crash'] },
  },
  peritext: {
    description: "Peritext's own spans, with bold that grows and links that do not.",
    params: { spans: 'peritext', markTypes: ['bold', 'link'] },
  },
  'peritext-pair-drop': {
    description: "A dropped pair frees the tombstone on which Peritext's typing would anchor.",
    params: { spans: 'peritext', markTypes: ['link'], unmarks: 1, pairDrop: true },
    only,
  },
  'two-epochs': {
    description: 'Two cuts, between which a dropped pair may free a dead anchor and its rank. A long search.',
    params: TWO_EPOCHS,
  },
  'naive-composition': {
    description: "Composed over all of the first cut's records, two cuts' maps send two of them to one coordinate.",
    params: { ...TWO_EPOCHS, flaws: ['naive-composition'] },
  },
  'compensation-lemma': {
    description: 'Re-anchoring changes a read with no straggler and no dead rewrite target.',
    params: { policy: 'reanchor', replicas: 1 },
    only: ['compensation-lemma'],
  },
  'corrected-lemma': {
    description: 'With three causes the lemma holds. One replica has no stragglers, and shows the other two.',
    params: { policy: 'reanchor', replicas: 1, deletes: 2 },
    only: ['corrected-lemma', 'differs-by-dead-target', 'differs-by-left-edge'],
  },
  'keep-all-dead': {
    description: 'A compactor that drops nothing breaks the retention bound.',
    params: { text: 'a', inserts: 0, flaws: ['keep-all-dead'] },
    only: ['retention-bound'],
  },
  'no-dedupe': {
    description: 'A second delivery of an insert brings back a character whose record was dropped.',
    params: { text: '', marks: 0, faults: ['duplicate'], flaws: ['no-dedupe'] },
    only,
  },
  'no-settled-guard': {
    description: 'A pair is dropped although its remove beats a mark that is still in flight.',
    params: { ...ONE_PAIR, marks: 2, pairDrop: { settled: false } },
    only,
  },
  'no-shadow-guard': {
    description: 'A pair is dropped although its remove hides an older mark.',
    params: { ...ONE_PAIR, replicas: 1, marks: 2, pairDrop: { shadow: false } },
    only,
  },
  'no-window-guard': {
    description: 'A pair is dropped although a character was typed between its add and its remove.',
    params: { ...ONE_PAIR, replicas: 1, inserts: 1, pairDrop: { window: false } },
    only,
  },
  'window-ignores-declared': {
    description: 'The window guard overlooks an insert that is still in flight.',
    params: { ...ONE_PAIR, inserts: 1, pairDrop: true, flaws: ['window-ignores-declared'] },
    only,
  },
  'silent-replica': {
    description: 'One replica that stops answering keeps all others from collecting garbage.',
    params: { text: 'a', inserts: 0, marks: 0, faults: ['silence'] },
    only: ['garbage-eventually-collected'],
  },
};
