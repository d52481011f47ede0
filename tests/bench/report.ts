export function percentile(values: Iterable<number>, fraction: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.floor((sorted.length - 1) * fraction)]!;
}

export const median = (values: number[]) => percentile(values, 0.5);

const shown = (cell: string | number) =>
  typeof cell === 'string'
    ? cell
    : cell >= 100
      ? Math.round(cell).toLocaleString('en')
      : cell.toPrecision(cell >= 10 ? 3 : 2);

/** Prints a Markdown table's head, and gives the function that prints a row as soon as it is measured. */
export function table(title: string, columns: string[]) {
  const row = (...cells: (string | number)[]) => console.log(`| ${cells.map(shown).join(' | ')} |`);
  console.log(`\n${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
  return row;
}
