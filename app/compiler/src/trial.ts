// Finds, for files that were just given, the standard that they are written in and the headers that do not compile.
import { LISTING, type Code, type Unit } from "./code.ts";
import { nameOf } from "./files.ts";
import type { Outcome } from "./messages.ts";
import type { Problem } from "./problems.ts";

const OTHER_STANDARDS = ["c++20", "c++23", "c17"];
const MAX_ROUNDS = 30;

/** It gives nothing if it was aborted. */
type Compile = (unit: Unit) => Promise<Outcome | undefined>;

const errorsOf = (outcome: Outcome): Problem[] => outcome.problems.filter((it) => it.isError);
const isCutShort = (outcome: Outcome): boolean => errorsOf(outcome).some((it) => it.missing ?? !it.place);

/**
 * Compiles `code`, and changes its options until that works. If nothing does, they are as they were.
 *
 * The code must not change meanwhile, unless `compile` is aborted too.
 */
export async function compileByTrial(code: Code, compile: Compile): Promise<Outcome | undefined> {
  const { standard, leftOut } = code.options;
  const first = await compile(code.unit());
  let [outcome, hasStandard] = [first, code.options.isStandardChosen || standard !== "c++17"];
  for (let round = 0; outcome && !outcome.archive && round < MAX_ROUNDS; round++) {
    if (!hasStandard && !isCutShort(outcome)) {
      outcome = await chooseStandard(code, compile);
      hasStandard = true;
    } else if (
      leaveOut(
        code,
        errorsOf(outcome).filter((it) => hasStandard || it.missing),
      )
    ) {
      outcome = await compile({ ...code.unit(), isTrial: true });
    } else {
      break;
    }
  }
  if (!outcome) return undefined;
  code.change(outcome.archive ? { isTried: true } : { isTried: true, standard, leftOut });
  return outcome.archive ? outcome : first;
}

async function chooseStandard(code: Code, compile: Compile): Promise<Outcome | undefined> {
  // These runs list all their errors, and the first did not.
  let [best, chosen] = [await compile({ ...code.unit(), isTrial: true }), code.options.standard];
  if (!best) return undefined;
  const [first] = errorsOf(best);
  for (const standard of OTHER_STANDARDS) {
    const other = await compile({ ...code.unit({ ...code.options, standard }), isTrial: true });
    if (!other) return undefined;
    const isMended = errorsOf(other).every((it) => JSON.stringify(it.place) !== JSON.stringify(first?.place));
    if (isMended && !isCutShort(other) && errorsOf(other).length < errorsOf(best).length)
      [best, chosen] = [other, standard];
    if (best.archive) break;
  }
  code.change({ standard: chosen });
  return best;
}

/** Takes the headers that lead to errors off the listing. The result tells whether any others are left. */
function leaveOut(code: Code, errors: Problem[]): boolean {
  if (code.texts.has(LISTING)) return false;
  const [candidates, graph, leftOut] = [code.candidates(), code.graph(), new Map(code.options.leftOut)];
  // After a fault in the syntax, clang may misread all that follows.
  const lost = errors.findIndex(({ message }) => /^(expected|unterminated|extraneous)/.test(message));
  for (const { trail, place, message } of lost < 0 ? errors : errors.slice(0, lost + 1)) {
    const files = trail.filter((path) => path !== LISTING);
    // The user is at work on this error.
    if (files.some((path) => code.texts.has(path))) return false;
    const [root, file] = [files[0], files.at(-1)];
    if (!place || root === undefined || file === undefined || leftOut.has(root)) continue;
    // One that fails only on its own may still work where another includes it.
    const leading = files.length > 1 ? graph.leadingTo(file, candidates) : [];
    const added = [...files, ...leading].filter((path) => candidates.includes(path) && !leftOut.has(path));
    for (const path of added) leftOut.set(path, `${nameOf(place.path)}:${place.line}: ${message}`);
  }
  if (leftOut.size === code.options.leftOut.length || leftOut.size >= candidates.length) return false;
  code.change({ leftOut: [...leftOut] });
  return true;
}
