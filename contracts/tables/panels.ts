/** Splits a table's columns, in their order, into panels that are each at most `maxWidth` wide. Key columns repeat in each. */
export function panelsOf<Column extends { isKey?: true }>(
  columns: readonly Column[],
  widthOf: (column: Column) => number,
  maxWidth: number,
): Column[][] {
  const panels: Column[][] = [[]];
  for (const column of columns) {
    const panel = panels.at(-1) ?? [];
    const fits = [...panel, column].reduce((sum, each) => sum + widthOf(each), 0) <= maxWidth;
    const keys = panel.filter(({ isKey }) => isKey);
    if (fits || keys.length === panel.length) panel.push(column);
    else panels.push([...keys, column]);
  }
  return panels;
}
