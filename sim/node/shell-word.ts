const PLAIN = /^[\p{L}\p{N}_./:-]+$/u;

function forWindows(path: string): string {
  const word = path.replaceAll('\\', '/');
  if (PLAIN.test(word)) return word;
  // cmd knows only double quotes. Inside them it expands %, and PowerShell $ and `: then PowerShell's own must do.
  return /[%$`"“”„]/.test(word) ? `'${word.replace(/['‘’‚‛]/g, '$&$&')}'` : `"${word}"`;
}

/** A path as the platform's shell takes it, for a command to copy. */
export function shellWord(path: string, platform = process.platform): string {
  const safe = path.startsWith('-') ? `./${path}` : path;
  if (platform === 'win32') return forWindows(safe);
  return PLAIN.test(safe) ? safe : `'${safe.replaceAll("'", `'\\''`)}'`;
}
