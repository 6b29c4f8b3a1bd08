import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadModel } from '../../../sim/node/models.ts';
import { folderWith } from '../../sim/cli/harness.ts';

export const textOf = (name) => readFileSync(join(import.meta.dirname, name), 'utf8');

export const REJOIN = JSON.parse(textOf('sync-rejoin.json'));

/** Ordinary changes to the model, as replacements in its source. */
export const EDITS = {
  field: [["type: 'hello', from: c.me,", "type: 'hello', protocol: 2, from: c.me,"]],
  label: [['fifo()', 'fifo({ label: (message) => message.type.toUpperCase() })']],
  event: [[/\btrim\b/g, 'compact']],
  clientEvent: [[/\bleave\b/g, 'quit']],
  message: [[/\bbye\b/g, 'farewell']],
  messageField: [[/\bpending\b/g, 'unsent']],
  choiceField: [[/\bdel\b/g, 'remove']],
  actor: [
    ["send('server'", "send('hub'"],
    ['server: actor(', 'hub: actor('],
  ],
  parameter: [[/\bchurn\b/g, 'departures']],
  value: [['no-snapshot-on-rejoin', 'stale-rejoin']],
  fix: [[/ &&\s+!\(context.flaw === 'no-snapshot-on-rejoin' && event.version > 0\)/g, '']],
};

export function editedSource(...edits) {
  return edits.flat().reduce((source, [from, to]) => {
    const edited = source.replaceAll(from, to);
    expect(edited, String(from)).not.toBe(source);
    return edited;
  }, textOf('sync.model.ts'));
}

export async function edited(...edits) {
  return (await loadModel('./sync.model.ts', folderWith({ 'sync.model.ts': editedSource(...edits) }))).model;
}

export function fromLog({ node, ev, from, type, key, del }) {
  if (ev === 'recv') return { actor: node, do: 'deliver', with: { from, message: { type } } };
  return key === undefined ? { actor: node, do: ev } : { actor: node, do: ev, with: { key, del } };
}
