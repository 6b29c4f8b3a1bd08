export async function server({ receive, send }) {
  for (;;) send((await receive()).from, { type: 'ack' });
}
export async function client({ id, receive, send }) {
  send('server', { type: 'op', from: id });
  await receive();
}
export function verify() {
  throw new Error('verify ran');
}
