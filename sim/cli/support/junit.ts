import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Builder } from 'junit-report-builder';
import { printable, printableLines } from '../../model/printable.ts';
import type { Replayed } from './replayed.ts';

// The package's types describe a default export that its CommonJS does not have.
const junit: Builder = createRequire(import.meta.url)('junit-report-builder');

/** A CDATA section ends at "]]>". The builder (5.1, with xmlbuilder 15) splits the section at the first one only. */
function splitCdata(text: string): string {
  const [first, ...rest] = text.split(']]>');
  return rest.length === 0 ? text : `${first}]]>${rest.join(']]]]><![CDATA[>')}`;
}

export function toJunit(results: readonly Replayed[]): string {
  const builder = junit.newBuilder();
  const suite = builder.testSuite().name('weft replay');
  for (const { row, summary, story, seconds } of results) {
    const file = printable(row.file);
    const testCase = suite
      .testCase()
      .className(dirname(file))
      .name(file)
      .file(file)
      .time(Number(seconds.toFixed(3)));
    const headline = printable(summary.split('\n')[0]);
    // The builder drops what XML forbids, which could join a new "]]>".
    const detail = splitCdata(
      printableLines(`${story}\n\n${summary}`.trimStart()).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd'),
    );
    if (row.error) testCase.error(headline, undefined, detail);
    else if (!row.ok) testCase.failure(headline).stacktrace(detail);
  }
  return `${builder.build()}\n`;
}
