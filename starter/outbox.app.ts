// Ordinary Node code: it imports nothing of Weft. Put your own client and server in place of these.
import assert from 'node:assert';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const NOTES = 'http://localhost:8080/notes';

export function serve(): void {
  const notes: { id: string; text: string }[] = [];
  createServer(async (request, response) => {
    let body = '';
    for await (const chunk of request) body += chunk;
    if (request.method === 'POST') {
      const note = JSON.parse(body);
      // The planted bug: a client that loses the response sends its note again. To mend it, begin the next line with
      // `if (!notes.some(({ id }) => id === note.id))`.
      notes.push(note);
    }
    response.end(JSON.stringify(notes.map(({ text }) => text)));
  }).listen(8080);
}

/** Sends a note until the server has answered. */
export async function add(): Promise<void> {
  const body = JSON.stringify({ id: 'note-1', text: 'milk' });
  while (!(await fetch(NOTES, { method: 'POST', body }).catch(() => undefined))?.ok) await sleep(1000);
}

export async function read(): Promise<void> {
  const notes = await (await fetch(NOTES)).text();
  assert(notes === '["milk"]', `the server has ${notes}`);
}
