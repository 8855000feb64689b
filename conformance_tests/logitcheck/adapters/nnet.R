# nnet's multinom. Fits use maxit = 5000 and reltol = 1e-14, since the defaults stop early.
# For probabilities the case's coefficients are its starting weights, and maxit = 0.

probabilities <- function(blocks, coefficients) {
  x <- blocks[[1]]
  logits <- length(blocks)
  require_matrix(coefficients, logits * ncol(x))
  data <- throw_away(logits + 1, ncol(x))
  model <- nnet::multinom(y ~ 0 + x, data, Wts = nnet_weights(coefficients, logits), maxit = 0, trace = FALSE)
  p <- predict(model, data.frame(x = I(x)), type = "probs")
  if (logits > 1) return(matrix(p, nrow(x)))
  # With two categories it gives the second's probability alone, so the first's is asked of a
  # model with the roles exchanged.
  model$wts <- -model$wts
  cbind(predict(model, data.frame(x = I(x)), type = "probs"), p)
}

fit <- function(blocks, counts, form) {
  data <- fit_data(blocks, counts, form)
  model <- nnet::multinom(y ~ 0 + x, data, w, maxit = 5000, reltol = 1e-14, Hess = TRUE, trace = FALSE)
  list(coefficients = c(t(coef(model))), covariance = vcov(model))
}

serve(
  list(name = "nnet", version = version_of("nnet"), conventions = list(baseline = "first", blocks = "shared")),
  list(probabilities = probabilities, fit = fit),
  "nnet"
)
