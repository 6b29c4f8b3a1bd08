/** A value as JSON that tells its type. Errors of arguments are worded by each version of Node, so their names must do. */
export function shown(value) {
  if (value instanceof Error) {
    const message = /^(Headers|Unexpected (token|end|non)|Expected)/.test(value.message) ? '' : value.message;
    return [value.name, value.code, message.replace(/:\d{2,5}$/, ''), value.cause?.code];
  }
  if (value instanceof ArrayBuffer) return ['ArrayBuffer', shown(Buffer.from(value))];
  if (Buffer.isBuffer(value)) return `${value.length} bytes: ${value.toString('hex', 0, 8)}`;
  if (typeof value === 'string' && value.length > 200) return `${value.length} characters`;
  return Array.isArray(value) ? value.map(shown) : (value ?? null);
}

/** `note` adds to the log, and `attempt` adds what a call gives or throws. */
export function newLog() {
  const log = [];
  const note = (...values) => void log.push(shown(values));
  function attempt(name, call) {
    try {
      note(name, call());
    } catch (error) {
      note(name, error);
    }
  }
  return { log, note, attempt };
}
