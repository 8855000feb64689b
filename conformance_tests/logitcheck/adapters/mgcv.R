# mgcv's gam with the multinom family, at its defaults, and a formula for each logit.
# For predictions a model is a shell: fitted to throw-away data, then given $coefficients.

named <- function(blocks) setNames(blocks, paste0("x", seq_along(blocks)))

fitted <- function(blocks, y, w, ...) {
  formulas <- lapply(names(named(blocks)), reformulate, intercept = FALSE)
  formulas[[1]] <- y ~ 0 + x1
  data <- c(named(blocks), list(y = as.integer(y) - 1, w = w))
  mgcv::gam(formulas, mgcv::multinom(length(blocks)), data, w, ...)
}

shell <- remembered(function(widths) {
  data <- throw_away(length(widths) + 1, max(widths))
  fitted(lapply(widths, function(width) data$x[, seq_len(width), drop = FALSE]), data$y, data$x[, 1] * 0 + 1)
})

predicted <- function(blocks, coefficients, type) {
  if (length(blocks) > 12) unsupported("a shell of more than 12 logits takes too long to fit")
  model <- shell(vapply(blocks, ncol, 0))
  require_matrix(coefficients, length(model$coefficients))
  model$coefficients[] <- coefficients
  matrix(predict(model, named(blocks), type = type), nrow(blocks[[1]]))
}

predictors <- function(blocks, coefficients, rows) {
  table <- predicted(blocks, coefficients, "link")
  if (rows == "logit") c(table) else c(t(table))
}

fit <- function(blocks, counts, form) {
  if (form == "counts") unsupported("the multinom family takes no count matrix")
  data <- fit_data(blocks, counts, form)
  model <- fitted(blocks, data$y, data$w)
  list(coefficients = coef(model), covariance = model$Vp)
}

serve(
  list(name = "mgcv", version = version_of("mgcv"), conventions = list(baseline = "first")),
  list(
    predictors = predictors,
    probabilities = function(blocks, coefficients) predicted(blocks, coefficients, "response"),
    fit = fit
  ),
  "mgcv"
)
