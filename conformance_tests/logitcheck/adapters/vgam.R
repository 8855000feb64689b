# VGAM's vglm with the multinomial family, at its defaults, and lm2vlm.model.matrix.
# For predictions a model is a shell: fitted to throw-away data, then given @coefficients.

stack <- function(x, logits, constraints) {
  colnames(x) <- names(constraints) <- paste0("x", seq_len(ncol(x)))
  attr(x, "assign") <- setNames(as.list(seq_len(ncol(x))), colnames(x))
  VGAM::lm2vlm.model.matrix(x, constraints, M = logits, assign.attributes = FALSE)
}

design <- function(blocks) {
  stack(blocks[[1]], length(blocks), rep(list(diag(length(blocks))), ncol(blocks[[1]])))
}

constrained_design <- function(blocks, parameters) {
  x <- blocks[[1]]
  if (length(parameters) != length(blocks) || any(lengths(parameters) != ncol(x))) {
    unsupported("names that form no constraint matrices never reach VGAM")
  }
  by_column <- lapply(seq_len(ncol(x)), function(k) vapply(parameters, `[`, "", k))
  names <- unlist(lapply(by_column, unique))
  if (anyDuplicated(names)) unsupported("a constraint cannot tie one predictor to another")
  constraints <- lapply(by_column, function(own) outer(own, unique(own), "==") + 0)
  stack(x, length(blocks), constraints)[, match(unique(unlist(parameters)), names), drop = FALSE]
}

shell <- remembered(function(size, width) {
  VGAM::vglm(y ~ 0 + x, VGAM::multinomial, throw_away(size, width), maxit = 1)
})

predicted <- function(blocks, coefficients, type) {
  x <- blocks[[1]]
  model <- shell(length(blocks) + 1, ncol(x))
  require_matrix(coefficients, length(model@coefficients))
  model@coefficients[] <- coefficients
  VGAM::predictvglm(model, data.frame(x = I(x)), type = type)
}

fit <- function(blocks, counts, form) {
  model <- VGAM::vglm(y ~ 0 + x, VGAM::multinomial, fit_data(blocks, counts, form), weights = w)
  list(coefficients = VGAM::coefvlm(model), covariance = VGAM::vcovvlm(model))
}

serve(
  list(
    name = "vgam", version = version_of("VGAM"),
    conventions = list(baseline = "last", rows = "observation", blocks = "shared", coefficients = "predictor")
  ),
  list(
    design = design,
    constrained_design = constrained_design,
    predictors = function(blocks, coefficients) c(t(predicted(blocks, coefficients, "link"))),
    probabilities = function(blocks, coefficients) predicted(blocks, coefficients, "response"),
    fit = fit
  ),
  "VGAM"
)
