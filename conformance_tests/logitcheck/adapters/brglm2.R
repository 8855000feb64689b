# brglm2's brmultinom with type = "ML". Its default is a bias-reduced fit, which is not this one.
# For probabilities a model is a shell: fitted to throw-away data, then given its coefficients.

shell <- remembered(function(size, width) {
  brglm2::brmultinom(y ~ 0 + x, throw_away(size, width), type = "ML")
})

probabilities <- function(blocks, coefficients) {
  x <- blocks[[1]]
  if (length(blocks) > 12) unsupported("a shell of more than 12 logits takes too long to fit")
  model <- shell(length(blocks) + 1, ncol(x))
  require_matrix(coefficients, length(model$ofInterest))
  model$coefficients[model$ofInterest] <- coefficients
  matrix(predict(model, data.frame(x = I(x)), type = "probs"), nrow(x))
}

fit <- function(blocks, counts, form) {
  # It gives each row a parameter of its own.
  if (nrow(counts) > 500) unsupported("more than 500 rows take too long to fit")
  model <- brglm2::brmultinom(y ~ 0 + x, fit_data(blocks, counts, form), w, type = "ML")
  list(coefficients = c(t(coef(model))), covariance = as.matrix(vcov(model)))
}

serve(
  list(
    name = "brglm2", version = version_of("brglm2"),
    conventions = list(baseline = "first", blocks = "shared")
  ),
  list(probabilities = probabilities, fit = fit),
  "brglm2"
)
