export { lineChart } from './chart.ts';
export { figure, markdown, quote, table } from './output.ts';
