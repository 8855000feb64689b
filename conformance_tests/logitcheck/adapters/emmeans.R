# emmeans on an nnet shell, with mode = "latent", df = Inf and adjust = "none".
# Its own defaults are Student's t and Tukey's adjustment, which are not Wald intervals.

shell <- remembered(function(size, width) {
  data <- throw_away(size, width)
  frame <- data.frame(y = data$y, setNames(data.frame(data$x), paste0("x", seq_len(width))))
  formula <- reformulate(names(frame)[-1], "y", intercept = FALSE)
  do.call(nnet::multinom, list(formula, frame, maxit = 0, trace = FALSE))
})

# The contrast of a against b, at one point or as the difference between two.
pair <- function(categories, points, a, b, coefficients = NULL, covariance = NULL) {
  if (!all(c(a, b) %in% categories)) unsupported("emmeans is given weights, not labels")
  width <- length(points[[1]])
  if (any(lengths(points) != width)) unsupported("points of two lengths never reach emmeans")
  model <- shell(length(categories), width)
  size <- (length(categories) - 1) * width
  if (!is.null(coefficients)) {
    require_matrix(coefficients, size)
    model$wts <- nnet_weights(coefficients, length(categories) - 1)
  }
  if (is.null(covariance)) covariance <- diag(size)
  grids <- lapply(points, function(z) {
    at <- setNames(as.list(z), paste0("x", seq_len(width)))
    emmeans::ref_grid(model, at = at, mode = "latent", vcov. = covariance, cov.keep = character())
  })
  weights <- (categories == a) - (categories == b)
  if (length(points) == 1) return(emmeans::contrast(grids[[1]], list(weights)))
  emmeans::contrast(rbind(grids[[1]], grids[[2]]), list(c(weights, -weights)))
}

inference <- function(contrast, level) {
  table <- confint(contrast, level = level, df = Inf, adjust = "none")
  list(
    estimate = table$estimate, variance = vcov(contrast), se = table$SE,
    lower = table$asymp.LCL, upper = table$asymp.UCL
  )
}

serve(
  list(
    name = "emmeans", version = version_of("emmeans"),
    conventions = list(baseline = "first", blocks = "shared"),
    cases = list(contrast = 60, log_odds = 50, log_odds_ratio = 30)
  ),
  list(
    contrast = function(categories, point, a, b) c(pair(categories, point[1], a, b)@linfct),
    log_odds = function(categories, point, a, b, coefficients, covariance, level) {
      inference(pair(categories, point[1], a, b, coefficients, covariance), level)
    },
    log_odds_ratio = function(categories, point, versus, a, b, coefficients, covariance, level) {
      inference(pair(categories, c(point[1], versus[1]), a, b, coefficients, covariance), level)
    }
  ),
  c("nnet", "emmeans")
)
