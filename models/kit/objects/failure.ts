/** What a library threw. */
export interface Failure {
  /** As in "A cannot compact". */
  readonly task: string;
  readonly message: string;
}

/** A panic in WebAssembly throws only "unreachable". Its text goes to the console first, and a stack after it. */
export function catchingPanics<TResult>(run: () => TResult): { result: TResult } | { error: unknown; message: string } {
  const { error: print } = console;
  const panics: string[] = [];
  console.error = (...parts: unknown[]): void => {
    if (/^panicked at/.test(String(parts[0]))) panics.push(String(parts[0]).split('\n\n')[0].replaceAll('\n', ' '));
    else print(...parts);
  };
  try {
    return { result: run() };
  } catch (error) {
    const thrown = error instanceof Error ? error.message : String(error);
    return { error, message: panics.length > 0 ? `${thrown}: ${panics[0]}` : thrown };
  } finally {
    console.error = print;
  }
}
