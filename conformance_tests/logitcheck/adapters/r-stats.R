# R's model.matrix, with contr.treatment, contr.sum, contr.helmert and contr.poly.

coding <- function(levels, values, scheme, reference) {
  if (scheme == "difference") unsupported("the stats package has no difference coding")
  if (!is.null(reference) && !reference %in% levels) unsupported("contr.* takes a position, not a label")
  # contr.sum always codes the last level -1.
  if (scheme == "sum") levels <- c(setdiff(levels, reference), reference)
  size <- length(levels)
  contrasts <- switch(scheme,
    treatment = contr.treatment(size, base = match(reference, levels)),
    sum = contr.sum(size),
    helmert = contr.helmert(size),
    polynomial = contr.poly(size)
  )
  frame <- model.frame(~f, data.frame(f = values), xlev = list(f = levels))
  model.matrix(~f, frame, contrasts.arg = list(f = contrasts))
}

serve(list(name = "r-stats", version = version_of("stats")), list(coding = coding))
