import { quickselect } from 'd3';

const ascending = (a: unknown, b: unknown) => (a as number) - (b as number);

/** By nearest rank, so each is one of the values. `percents` ascend. It reorders the values. */
export function percentiles(values: Float64Array, percents: readonly number[]): number[] {
  let from = 0;
  return percents.map((percent) => {
    const rank = Math.ceil((values.length * percent) / 100) - 1;
    quickselect(values, rank, from, values.length - 1, ascending);
    return values[(from = rank)];
  });
}

/** The places of the largest values, largest first. Equal ones keep their order. */
export function largest(values: Float64Array, most = values.length): number[] {
  const cut = values.length - most;
  const least = cut > 0 ? quickselect(values.slice(), cut, 0, values.length - 1, ascending)[cut] : -Infinity;
  const [above, equal]: number[][] = [[], []];
  for (let place = 0; place < values.length; place++) {
    if (values[place] > least) above.push(place);
    else if (values[place] === least && equal.length < most) equal.push(place);
  }
  return above
    .toSorted((a, b) => values[b] - values[a])
    .concat(equal)
    .slice(0, most);
}
