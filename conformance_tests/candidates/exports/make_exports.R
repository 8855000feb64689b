# Fits simulated data with R's libraries, rightly and wrongly, and exports each fit as users do.
# Arguments: a seed and a number of rows. cases.jsonl lists the files and what is wrong with each.
options(warn = -1)
arguments <- as.integer(commandArgs(TRUE))
set.seed(arguments[1])
n <- arguments[2]

draw <- function(levels) factor(sample(levels, n, TRUE), levels)
d <- data.frame(
  x = round(rnorm(n), 3), z = round(runif(n, 1, 9), 2), income = round(rlnorm(n, 10.6, 0.4)),
  f = draw(c("a", "b", "c")), g = draw(c("north", "south")), k = sample(1:3, n, TRUE),
  dose = draw(c("lo", "mid", "hi", "top")), flag = runif(n) > 0.5, w = sample(1:4, n, TRUE),
  odd = draw(c("a:b", "< 5, or so", "é (x)", "1")), day = draw(c("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")),
  `my var` = round(rnorm(n), 2), Sepal.Length = round(runif(n, 4, 8), 1), check.names = FALSE
)
response <- function(levels) {
  design <- scale(model.matrix(~ x + z + f + g + dose + k + day, d)[, -1])
  eta <- design %*% matrix(rnorm(ncol(design) * length(levels), sd = 0.15), ncol(design))
  factor(levels[max.col(eta - log(-log(runif(length(eta)))))], levels)
}
d$y <- response(c("bus", "car", "train", "walk"))
d$y0 <- as.integer(response(1:3)) - 1
d$y1 <- as.integer(response(1:3))
d$two <- response(c("no", "yes"))
d$many <- as.integer(response(1:12))
d$messy <- response(c("z: last", "a, b", "Ünï \"q\"", "-1"))
write.csv(d, "data.csv", row.names = FALSE)
table <- reshape(as.data.frame(xtabs(~ f + g + y, d)), direction = "wide", idvar = c("f", "g"), timevar = "y")
names(table)[3:6] <- levels(d$y)
write.csv2(table, "counts.csv", row.names = FALSE)

made <- 0
case <- function(name, formula, b, v = NULL, fault = "", write = write.csv, data = "data.csv", ...) {
  files <- paste0(made <<- made + 1, c("-coefficients.csv", "-covariance.csv"))
  write(b, files[1])
  if (!is.null(v)) write(v, files[2])
  entry <- list(name = name, data = data, formula = formula, coefficients = files[1], fault = fault)
  if (!is.null(v)) entry$covariance <- files[2]
  entry$options <- list(...)
  cat(jsonlite::toJSON(entry, auto_unbox = TRUE), "\n", file = "cases.jsonl", append = TRUE)
}
both <- function(name, formula, fit, ...) case(name, formula, coef(fit), vcov(fit), ...)
nnet <- function(formula, data = d, ...) {
  do.call(nnet::multinom, list(as.formula(formula), data, trace = FALSE, Hess = TRUE, ...))
}
vgam <- function(formula, data = d, ref = "(Last)", ...) {
  do.call(VGAM::vglm, list(as.formula(formula), VGAM::multinomial(refLevel = ref), data, ...))
}
tidy <- function(fit) {
  s <- summary(fit)
  long <- data.frame(
    y.level = rep(rownames(coef(fit)), each = ncol(coef(fit))), term = colnames(coef(fit)),
    estimate = c(t(coef(fit))), std.error = c(t(s$standard.errors))
  )
  transform(long, statistic = estimate / std.error, p.value = 2 * pnorm(-abs(estimate / std.error)))
}
bare <- function(x, file) write.table(x, file, sep = ",", row.names = FALSE, col.names = FALSE)
unnumbered <- function(x, file) write.csv(x, file, row.names = FALSE)
printed <- function(x, file) writeLines(capture.output(print(x, digits = 4, width = 9999)), file)

suppressMessages(library(VGAM))
for (formula in c(
  "y ~ x * f", "y ~ f * g + z", "y ~ x + f:x", "y ~ 0 + f + x", "y ~ 1", "y0 ~ x + factor(k)",
  "y1 ~ log(z) + I(x^2) + flag", "two ~ x * f", "many ~ x + g", "messy ~ odd * x",
  "y ~ poly(z, 2) + scale(x)", "y ~ `my var` + Sepal.Length", "y ~ (x + z + g)^2", "y ~ g / x",
  "y ~ I(z > 5) + relevel(f, ref = 'c')"
)) {
  both(paste("nnet", formula), formula, nnet(formula, maxit = 500))
  fit <- vgam(formula)
  both(paste("VGAM", formula), formula, fit, write = write.csv2)
  case(paste("VGAM matrix", formula), formula, coef(fit, matrix = TRUE), vcov(fit), write = write.table)
}

model <- "y ~ x * f"
fit <- nnet(model)
b <- coef(fit)
v <- vcov(fit)
both("the other order in a product", model, nnet("y ~ f * x"))
both("another reference level", model, nnet(model, transform(d, f = relevel(f, "b"))))
both("another baseline", model, nnet(model, transform(d, y = relevel(y, "train"))))
both("VGAM, another baseline", model, vgam(model, ref = 2))
both("VGAM, shuffled categories", model, vgam(model, transform(d, y = factor(y, levels(y)[c(3, 1, 4, 2)]))))
both("nnet, the last of 0, 1, 2", "y0 ~ x", nnet("y0 ~ x", transform(d, y0 = relevel(factor(y0), "2"))))
both("write.table", model, fit, write = write.table)
both("tabs", model, fit, write = function(x, file) write.table(x, file, sep = "\t", quote = FALSE, col.names = NA))
case("printed", model, b, write = printed)
case("transposed", model, t(b), v)
case("through a data frame", model, data.frame(b), data.frame(v))
case("tidy", model, tidy(fit), v)
case("tidy, sorted by term", model, tidy(fit)[order(tidy(fit)$term), ], write = unnumbered)
case("melted", model, as.data.frame(as.table(b)))
case("no labels", model, b, v, write = bare)
for (digits in 2:6) {
  case(paste(digits, "decimals"), model, round(b, digits), round(v, digits + 1))
  case(paste(digits, "significant digits"), model, signif(b, digits), signif(v, digits), write = write.csv2)
}
for (coding in c("contr.sum", "contr.helmert", "contr.poly", "contr.SAS")) {
  for (formula in c("y ~ dose * x", "y ~ factor(k) + dose + f")) {
    options(contrasts = c(coding, coding))
    both(paste("nnet", coding, formula), formula, nnet(formula, maxit = 500))
    both(paste("VGAM", coding, formula), formula, vgam(formula))
  }
}
options(contrasts = c("contr.treatment", "contr.poly"))
both("an ordered factor of 7 levels", "y ~ day", nnet("y ~ day", transform(d, day = as.ordered(day))))
both("two ordered factors", "two ~ dose * f", vgam("two ~ dose * f", transform(d, dose = as.ordered(dose), f = as.ordered(f))))
both("nnet, weights", model, nnet(model, weights = d$w), weights = "w")
both("VGAM, weights", model, vgam(model, weights = d$w), weights = "w")
counted <- "cbind(bus, car, train, walk) ~ f + g"
both("nnet, counts", counted, nnet(counted, table), data = "counts.csv")
both("VGAM, counts", counted, vgam(counted, table), data = "counts.csv")
gam <- function(formulas, ...) {
  mgcv::gam(formulas, family = mgcv::multinom(K = 2), data = d, ...)
}
both("mgcv", "y0 ~ x * f", gam(list(y0 ~ x * f, ~ x * f)))
both("mgcv, two formulas", "y0 ~ x + f", gam(list(y0 ~ x + f, ~z)), logits = list(`2` = "z"))
suppressMessages(library(brglm2))
both("brglm2", "y ~ x + g", brmultinom(y ~ x + g, table2 <- d[c("y", "x", "g")], type = "ML"))

other <- c(t(matrix(seq_along(b), ncol(b))))
relabelled <- function(x, like) structure(x, dim = dim(like), dimnames = dimnames(like))
case("covariance by predictor", model, b, relabelled(v[other, other], v), "covariance-order")
tall <- vgam(model)
case("covariance by logit", model, coef(tall), relabelled(vcov(tall)[order(other), order(other)], vcov(tall)), "covariance-order")
case("reshaped the wrong way", model, relabelled(c(t(b)), b), fault = "coefficient-order")
both("collapsed", "y ~ income + x", nnet("y ~ income + x", reltol = 1e-14), "truncated-inverse")
case("collapsed, tidy", "y ~ income", tidy(nnet("y ~ income", reltol = 1e-14)), fault = "truncated-inverse")
both("weights left out", model, fit, "weights-ignored", weights = "w")
both("VGAM, weights left out", model, tall, "weights-ignored", weights = "w")
both("mgcv, weights", "y0 ~ x", mgcv::gam(list(y0 ~ x, ~x), family = mgcv::multinom(K = 2), data = d, weights = w), "weights-ignored", weights = "w")
both("weights with mean 1", model, nnet(model, weights = d$w / mean(d$w)), "weights-rescaled", weights = "w")
both("decay", model, nnet(model, decay = 0.5), "hidden-penalty")
case("decay, rounded", model, round(coef(nnet(model, decay = 1)), 3), fault = "hidden-penalty")
both("bias reduction", "y ~ x + g", brmultinom(y ~ x + g, table2), "hidden-penalty")
both("5 iterations", model, nnet(model, maxit = 5), "not-converged")
both("VGAM, 1 iteration", model, vgam(model, maxit = 1), "not-converged")
case("signs", model, -b, v, "logit-sign")
case("rows swapped", model, relabelled(b[c(2, 1, 3), ], b), fault = "categories-sorted")
case("wrong baseline", "y0 ~ x", relabelled(t(coef(vgam("y0 ~ x"), matrix = TRUE)), coef(nnet("y0 ~ x"))), fault = "baseline-ignored")
case("independent logits", model, b, v * (diag(3) %x% matrix(1, 6, 6)), "dropped-covariance")
case("the Hessian", model, b, fit$Hessian, "information-inverted")
case("one entry", model, b + 0.05 * sqrt(v[4, 4]) * (seq_along(b) == 10), fault = "unnamed")
both("half the rows", model, nnet(model, d[1:(n / 2), ]), "unnamed")
both("a term too few", model, nnet("y ~ x + f"), "unnamed")
both("a term too many", model, nnet("y ~ x * f + z"), "unnamed")
case("reference mislabelled", model, relabelled(coef(nnet(model, transform(d, f = relevel(f, "c")))), b), fault = "reference-ignored")
