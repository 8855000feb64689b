// A logitcheck adapter. Check it with: logitcheck run -- node adapter.js
//
// Each function in `operations` is one operation; `logitcheck explain` lists them. Replace the
// bodies with calls to your library, and delete what it does not offer. Throwing refuses the
// input, and throwing Unsupported says that the library cannot express the case.

// Declare what your library fixes, and logitcheck translates. For example, add:
// conventions: { baseline: "first", blocks: "shared", coefficients: "predictor" }
const about = { protocol: 1, name: "mylib", version: "0.1" };

class Unsupported extends Error {}

// One list of predictors for each logit.
function logits(blocks, coefficients) {
  if (blocks.some((block) => block.length !== blocks[0].length)) throw new Error("the blocks differ in height");
  let end = 0;
  const table = blocks.map((block) => {
    const own = coefficients.slice(end, (end += block[0].length));
    return block.map((row) => row.reduce((sum, z, k) => sum + z * own[k], 0));
  });
  if (end !== coefficients.length) throw new Error("the coefficients do not match the blocks");
  return table;
}

const transposed = (table) => table[0].map((_, i) => table.map((column) => column[i]));

const operations = {
  predictors({ blocks, coefficients, rows }) {
    const table = logits(blocks, coefficients);
    return (rows === "logit" ? table : transposed(table)).flat();
  },
  probabilities({ categories, baseline, blocks, coefficients }) {
    if (!categories.includes(baseline)) throw new Error("unknown baseline");
    if (blocks.length !== categories.length - 1) throw new Error("each category but the baseline needs a block");
    return transposed(logits(blocks, coefficients)).map((row) => {
      row.splice(categories.indexOf(baseline), 0, 0);
      const weights = row.map((logit) => Math.exp(logit - Math.max(...row)));
      const total = weights.reduce((sum, weight) => sum + weight);
      return weights.map((weight) => weight / total);
    });
  },
};

// The protocol. Standard output is for replies only: log with console.error.
function answer({ op, args }) {
  if (op === "hello") return { result: { ...about, operations: Object.keys(operations) } };
  try {
    return { result: operations[op](args) };
  } catch (error) {
    return { [error instanceof Unsupported ? "unsupported" : "error"]: error.message };
  }
}

const spelled = (_, value) =>
  typeof value === "number" && !Number.isFinite(value) ? String(value).replace("Infinity", "inf") : value;

import("node:readline").then(async ({ createInterface }) => {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    console.log(JSON.stringify({ id: request.id, ...answer(request) }, spelled));
  }
});
