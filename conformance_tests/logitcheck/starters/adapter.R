# A logitcheck adapter. Check it with: logitcheck run -- Rscript adapter.R
#
# Each function given to serve(), at the end, is one operation; `logitcheck explain` lists them.
# Replace their bodies with calls to your library, and delete what it does not offer.

# PROTOCOL
logits <- function(blocks, coefficients) {
  widths <- vapply(blocks, ncol, 0)
  if (length(coefficients) != sum(widths)) stop("the coefficients do not match the blocks")
  if (length(unique(vapply(blocks, nrow, 0))) != 1) stop("the blocks differ in height")
  do.call(cbind, Map(`%*%`, blocks, split(coefficients, rep(seq_along(blocks), widths))))
}

predictors <- function(blocks, coefficients, rows) {
  table <- logits(blocks, coefficients)
  if (rows == "logit") c(table) else c(t(table))
}

probabilities <- function(categories, baseline, blocks, coefficients) {
  if (!baseline %in% categories) stop("unknown baseline")
  if (length(blocks) != length(categories) - 1) stop("each category but the baseline needs a block")
  table <- matrix(0, nrow(blocks[[1]]), length(categories))
  table[, categories != baseline] <- logits(blocks, coefficients)
  weights <- exp(table - apply(table, 1, max))
  weights / rowSums(weights)
}

# Declare what your library fixes, and logitcheck translates. For example, add to the first list:
# conventions = list(baseline = "first", blocks = "shared", coefficients = "predictor")
serve(
  list(name = "mylib", version = "0.1"),
  list(predictors = predictors, probabilities = probabilities)
)
