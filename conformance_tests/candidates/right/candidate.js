// A logitcheck candidate in plain Node. Try it with: logitcheck run -- node candidate.js

const readline = require("node:readline");

const range = (n) => Array.from({ length: n }, (_, i) => i);
const sum = (terms) => terms.reduce((total, term) => total + term, 0);
const dot = (x, y) => sum(x.map((entry, k) => entry * y[k]));

function check(condition, message) {
  if (!condition) throw new Error(message);
}

function indexOf(labels, label) {
  check(labels.includes(label), `unknown label ${JSON.stringify(label)}`);
  return labels.indexOf(label);
}

// Raise the degree by one, then remove what the lower degrees explain.
function polynomials(size) {
  const basis = [range(size).map(() => 1 / Math.sqrt(size))];
  while (basis.length < size) {
    let next = basis.at(-1).map((entry, l) => (2 * l + 1 - size) * entry);
    for (const lower of basis) {
      const weight = dot(next, lower);
      next = next.map((entry, l) => entry - weight * lower[l]);
    }
    const length = Math.hypot(...next);
    basis.push(next.map((entry) => entry / length));
  }
  return basis;
}

// The entry for level l (from 0) in contrast column k (from 1).
function contrastEntry(levels, scheme, reference) {
  const size = levels.length;
  if (scheme === "helmert") return (l, k) => (l < k ? -1 : l === k ? k : 0);
  if (scheme === "difference") return (l, k) => (l < k ? k - size : k) / size;
  if (scheme === "polynomial") {
    const basis = polynomials(size);
    return (l, k) => basis[k][l];
  }
  const r = indexOf(levels, reference);
  return (l, k) => (l === r ? (scheme === "sum" ? -1 : 0) : Number(k === (l < r ? l + 1 : l)));
}

function coding({ levels, values, scheme, reference }) {
  const entry = contrastEntry(levels, scheme, reference);
  const row = (l) => levels.map((_, k) => (k === 0 ? 1 : entry(l, k)));
  return values.map((value) => row(indexOf(levels, value)));
}

function design({ blocks, rows }) {
  const n = blocks[0].length;
  check(blocks.every((block) => block.length === n), "the blocks differ in height");
  const row = (i, j) => blocks.flatMap((block, k) => block[i].map((z) => (k === j ? z : 0)));
  return rows === "logit"
    ? blocks.flatMap((_, j) => range(n).map((i) => row(i, j)))
    : range(n).flatMap((i) => blocks.map((_, j) => row(i, j)));
}

function permutation({ n, logits }) {
  const unit = (position) => range(n * logits).map((k) => Number(k === position));
  return range(n).flatMap((i) => range(logits).map((j) => unit(j * n + i)));
}

function predictors({ blocks, coefficients, rows }) {
  const stacked = design({ blocks, rows });
  check(stacked[0].length === coefficients.length, "wrong number of coefficients");
  return stacked.map((row) => dot(row, coefficients));
}

function probabilities({ categories, baseline, blocks, coefficients }) {
  const logits = categories.length - 1;
  check(blocks.length === logits, "wrong number of logits");
  const stacked = predictors({ blocks, coefficients, rows: "observation" });
  return blocks[0].map((_, i) => {
    const eta = stacked.slice(i * logits, (i + 1) * logits);
    eta.splice(indexOf(categories, baseline), 0, 0);
    const largest = Math.max(...eta); // Subtracted, so that no exponential overflows.
    const odds = eta.map((value) => Math.exp(value - largest));
    return odds.map((value) => value / sum(odds));
  });
}

function contrast({ categories, baseline, point, a, b }) {
  for (const label of [baseline, a, b]) indexOf(categories, label);
  const logits = categories.filter((category) => category !== baseline);
  check(point.length === logits.length, "wrong number of logits");
  return logits.flatMap((logit, j) => point[j].map((z) => ((logit === a) - (logit === b)) * z));
}

function log_odds({ coefficients, covariance, level, ...pair }) {
  const c = contrast(pair);
  const fits = (vector) => vector.length === c.length;
  check([coefficients, covariance, ...covariance].every(fits), "wrong number of coefficients");
  check(level > 0 && level < 1, "the level is not between 0 and 1");
  const estimate = dot(c, coefficients);
  const variance = dot(c, covariance.map((row) => dot(row, c)));
  const se = Math.sqrt(Math.max(variance, 0));
  // JSON.stringify writes Infinity as null, which the protocol accepts.
  return { estimate, variance, se, exp_estimate: Math.exp(estimate) };
}

const operations = { coding, design, permutation, predictors, probabilities, contrast, log_odds };
const about = { protocol: 1, name: "node", version: "1", operations: Object.keys(operations) };

function answer(op, args) {
  if (op === "hello") return { result: about };
  if (!Object.hasOwn(operations, op)) return { unsupported: `no operation ${op}` };
  try {
    return { result: operations[op](args) };
  } catch (error) {
    return { error: error.message };
  }
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, op, args } = JSON.parse(line);
  console.log(JSON.stringify({ id, ...answer(op, args) }));
});
