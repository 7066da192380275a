// How colours look without one kind of cone, by Machado, Oliveira and Fernandes's matrices, as culori has them.
import {
  convertLrgbToRgb,
  convertRgbToLrgb,
  differenceCiede2000,
  filterDeficiencyDeuter,
  filterDeficiencyProt,
  filterDeficiencyTrit,
  clampRgb,
  rgb,
} from 'culori';

/** The matrices are for linear light, and culori applies them to whatever numbers it is given. */
const inLinearLight = (filter) => (colour) =>
  convertLrgbToRgb(clampRgb(filter({ ...convertRgbToLrgb(rgb(colour)), mode: 'rgb' })));

const VISIONS = [
  rgb,
  ...[filterDeficiencyProt(), filterDeficiencyDeuter(), filterDeficiencyTrit()].map(inLinearLight),
];
const difference = differenceCiede2000();

/** The least CIEDE2000 difference between any of some CSS colours and any of the others, to any vision. About 2 is just noticeable. */
export function leastDifference(colours, others) {
  return Math.min(
    ...VISIONS.flatMap((see) =>
      colours.flatMap((one) => others.map((other) => difference(see(one), see(other)))),
    ),
  );
}
