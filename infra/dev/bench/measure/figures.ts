export function rounded(figure: number): number {
  return Number(figure.toPrecision(3));
}

export function quantile(figures: readonly number[], share: number): number {
  return figures.toSorted((a, b) => a - b)[Math.ceil(share * figures.length) - 1] ?? Number.NaN;
}
