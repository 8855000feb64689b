# The logitcheck protocol for R. Define one function for each operation, then call serve().
# stop() refuses an input, and unsupported() says that the library cannot express it.

unsupported <- function(why) {
  stop(structure(class = c("unsupported", "condition"), list(message = why)))
}

as_vector <- function(x) as.numeric(unlist(x))
as_matrix <- function(rows) do.call(rbind, lapply(rows, as_vector))
as_labels <- function(x) as.character(unlist(x))

# Each argument is converted by name, since a guess would take the label "NA" for a missing value.
as_argument <- function(value, name) {
  switch(name,
    blocks = , matrices = lapply(value, as_matrix),
    point = , versus = lapply(value, as_vector),
    covariance = , source = , target = , counts = as_matrix(value),
    coefficients = , contrast = , totals = as_vector(value),
    categories = , levels = , values = as_labels(value),
    parameters = lapply(value, as_labels),
    value
  )
}

# jsonlite writes at most 15 digits, so numbers are written here.
as_json <- function(x, bare = FALSE) {
  enclose <- function(parts, ends) paste0(ends[1], paste(parts, collapse = ","), ends[2])
  if (is.list(x)) {
    arrays <- names(x) %in% c("coefficients", "covariance")
    enclose(sprintf('"%s":%s', names(x), mapply(as_json, x, !arrays)), c("{", "}"))
  } else if (is.matrix(x) && !bare) {
    enclose(apply(x, 1, as_json), c("[", "]"))
  } else {
    text <- ifelse(is.finite(x), sprintf("%.17g", x), ifelse(is.na(x), '"nan"', sprintf('"%s"', tolower(x))))
    if (bare && length(x) == 1) text else enclose(text, c("[", "]"))
  }
}

serve <- function(about, operations, packages = character()) {
  quoted <- function(x) jsonlite::toJSON(x, auto_unbox = TRUE)
  answer <- function(op, args) {
    if (op == "hello") {
      about$operations <- as.list(names(operations))
      return(paste0('"result":', quoted(about)))
    }
    named <- args[intersect(names(args), names(formals(operations[[op]])))]
    given <- Map(as_argument, named, names(named))
    # Whatever the library prints goes to the log.
    sink(stderr())
    on.exit(sink())
    paste0('"result":', as_json(suppressWarnings(do.call(operations[[op]], given))))
  }
  input <- file("stdin", "r")
  while (length(line <- readLines(input, 1)) == 1) {
    for (package in c("jsonlite", packages)) {
      if (!requireNamespace(package, quietly = TRUE)) {
        return(cat(sprintf('{"id":0,"error":"no package","missing":"%s"}\n', package)))
      }
    }
    request <- jsonlite::parse_json(line)
    reply <- tryCatch(answer(request$op, request$args),
      unsupported = function(e) paste0('"unsupported":', quoted(conditionMessage(e))),
      error = function(e) paste0('"error":', quoted(conditionMessage(e)))
    )
    cat(sprintf('{"id":%d,%s}\n', request$id, reply))
    flush(stdout())
  }
}
