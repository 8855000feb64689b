# What the R adapters share: shaping data for a model formula, and keeping shells.

version_of <- function(package) as.character(utils::packageVersion(package))

remembered <- function(build) {
  built <- new.env()
  function(...) {
    key <- paste(c(...), collapse = " ")
    if (is.null(built[[key]])) assign(key, build(...), envir = built)
    built[[key]]
  }
}

require_matrix <- function(coefficients, size) {
  if (length(coefficients) != size) unsupported("a shell has no room for another number of coefficients")
}

# Throw-away data of full rank, in which every category occurs at every row.
throw_away <- function(size, width) {
  x <- rbind(diag(width), -1)[rep(seq_len(width + 1), size), , drop = FALSE]
  list(x = x, y = factor(rep(seq_len(size), each = width + 1)))
}

# The response and its weights, as the form asks: a factor, or the count matrix itself.
fit_data <- function(blocks, counts, form) {
  colnames(counts) <- seq_len(ncol(counts))
  if (form == "counts") return(list(x = blocks[[1]], y = counts, w = rep(1, nrow(counts))))
  y <- factor(max.col(counts, "first"), seq_len(ncol(counts)))
  list(x = blocks[[1]], y = y, w = apply(counts, 1, max))
}

# nnet's weights: for each category a bias, which stays 0, and then its coefficients.
nnet_weights <- function(coefficients, logits) {
  own <- rbind(0, matrix(coefficients, ncol = logits))
  if (logits == 1) c(own) else c(rep(0, nrow(own)), own)
}
