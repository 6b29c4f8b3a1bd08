import assert from 'node:assert';

/** Each client has written its id, and returns the ids that it sees. One that was killed may have lost its edit. */
export function verify({ results: { server, ...clients } }) {
  const left = Object.entries(clients).filter(([, { status }]) => status === 'returned');
  for (const [id, { value }] of left) {
    for (const [other] of left) assert(value.includes(other), `${id} never gets the edit of ${other}`);
  }
}
