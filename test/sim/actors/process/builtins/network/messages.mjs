import { newLog } from './shown.mjs';

async function use(make, uses, { note }) {
  let message;
  try {
    message = make();
  } catch (error) {
    return note(error);
  }
  const { url, method, status, ok, type, redirect, headers } = message;
  note(url, method, status, ok, type, redirect, [...headers], message.body === null);
  for (const name of uses) {
    try {
      note(
        name,
        JSON.stringify([await (name === 'clone' ? message.clone().text() : message[name]())]),
        message.bodyUsed,
      );
    } catch (error) {
      note(name, error.name);
    }
  }
}

export async function run(cases) {
  const results = [];
  for (const { headers: calls, url, method, status, body: given, uses } of cases) {
    const notes = newLog();
    const headers = new Headers();
    for (const [call, ...values] of calls) {
      try {
        notes.note(headers[call](...values));
      } catch (error) {
        notes.note(error.name);
      }
    }
    notes.note([...headers.keys()], [...headers.values()], headers.getSetCookie());
    const body = Array.isArray(given) ? new Uint8Array(given) : given;
    await use(() => new Request(url, { method, headers, body }), uses, notes);
    await use(() => new Request(new Request(url, { method, headers, body }), { redirect: 'manual' }), uses, notes);
    await use(() => new Response(body, { status, headers }), uses, notes);
    await use(() => Response.json(given, { status }), uses, notes);
    results.push(notes.log);
  }
  return results;
}
