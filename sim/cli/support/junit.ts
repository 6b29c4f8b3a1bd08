import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Builder } from 'junit-report-builder';
import { printable, printableLines } from '../../present/printable.ts';
import type { Replayed } from './replayed.ts';

// The package's types describe a default export that its CommonJS does not have.
const junit: Builder = createRequire(import.meta.url)('junit-report-builder');

export function toJunit(results: readonly Replayed[]): string {
  const builder = junit.newBuilder();
  const suite = builder.testSuite().name('weft replay');
  for (const { entry, summary, story, seconds } of results) {
    const file = printable(entry.file);
    const testCase = suite
      .testCase()
      .className(dirname(file))
      .name(file)
      .file(file)
      .time(Number(seconds.toFixed(3)));
    const headline = printable(summary.split('\n')[0]);
    const detail = printableLines(`${story}\n\n${summary}`.trimStart());
    if (entry.error) testCase.error(headline, undefined, detail);
    else if (!entry.ok) testCase.failure(headline).stacktrace(detail);
  }
  return `${builder.build()}\n`;
}
