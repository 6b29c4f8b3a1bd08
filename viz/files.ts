import type { Scenario } from '../sim/viewer.ts';
import { LIMITS, parseScenario, WeftError } from '../sim/viewer.ts';

export async function readScenario(file: File): Promise<Scenario> {
  if (/\.[cm]?[jt]s$/i.test(file.name)) {
    throw new WeftError(
      `${file.name}: This is code, which the page never loads. To open a model, run: npx weft view MODEL`,
    );
  }
  if (file.size > LIMITS.fileBytes) {
    throw new WeftError(`${file.name}: Larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB.`);
  }
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new WeftError(`${file.name}: Not a file of UTF-8 text.`);
  }
  return parseScenario(text, file.name);
}

export function onFileDrop(listener: (files: File[], hasFolder: boolean) => void): void {
  const { classList } = document.body;
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    classList.add('dropping');
  });
  addEventListener('dragleave', () => classList.remove('dropping'));
  addEventListener('drop', (event) => {
    classList.remove('dropping');
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const { files, items } = event.dataTransfer;
    listener(
      [...files],
      [...items].some((item) => item.webkitGetAsEntry()?.isDirectory),
    );
  });
}

export function download(title: string, extension: string, type: string, text: string): void {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['scenario'];
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), {
    href,
    download: `${words.slice(0, 10).join('-')}.${extension}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
