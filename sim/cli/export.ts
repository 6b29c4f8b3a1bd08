import type { Command } from 'commander';
import type { Trace } from '../kernel/trace.ts';
import { WeftError } from '../model/errors.ts';
import { escapeJson } from '../model/printable.ts';
import type { ScenarioFile } from '../node/scenarios.ts';
import { oneOf } from './support/options.ts';
import { sendLogsToStderr, warn } from './support/output.ts';

const EXPORTERS = {
  html: async (_trace, { scenario, loaded }) =>
    (await import('../node/viewer/html.ts')).toHtml(scenario, loaded, (file) =>
      warn(`The page holds all of ${file}, since the code may read any of it.`),
    ),
  svg: async (trace, { scenario }) =>
    (await import('../report/export/svg.ts')).toSvg(trace, scenario.title, scenario.expect?.violates),
  mermaid: async (trace, { scenario }) =>
    (await import('../report/export/mermaid.ts')).toMermaid(trace, scenario.title),
  itf: async (trace, { scenario }) =>
    escapeJson((await import('../report/export/itf.ts')).toItf(trace, scenario.title)),
  shiviz: async (trace) => (await import('../report/export/shiviz.ts')).toShiViz(trace),
} satisfies Record<string, (trace: Trace, file: ScenarioFile) => Promise<string>>;

type Format = keyof typeof EXPORTERS;

const FORMATS = Object.keys(EXPORTERS) as Format[];

async function exportFile(file: string, { format, out }: { format: Format; out?: string }): Promise<void> {
  sendLogsToStderr();
  const [{ checkOutput, writeText }, { replayFile }] = await Promise.all([
    import('../node/files.ts'),
    import('../node/replay.ts'),
  ]);
  const replayed = await replayFile(file);
  const { trace, loaded } = replayed;
  checkOutput(out, [file, loaded.path]);
  if (!trace) throw new WeftError(`${file}: Its parameters are refused, so there is no run to export.`);
  if (trace.failure) throw new WeftError(`${file}: ${trace.failure}`);
  const text = await EXPORTERS[format](trace, replayed);
  if (out === undefined) process.stdout.write(text);
  else writeText(out, text);
}

export function register(program: Command): void {
  program
    .command('export')
    .description('write a scenario as a page, a diagram or a trace for other tools')
    .argument('<file>', 'a scenario')
    .requiredOption('--format <format>', FORMATS.join(', '), oneOf('format', FORMATS))
    .option('--out <file>', 'write here (default: standard output)')
    .action(exportFile);
}
