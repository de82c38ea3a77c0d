# Rscript rexams.R pdf|moodle|canvas COPIES FOLDER: ten questions a copy, with the fastest settings.
suppressMessages(library(exams))
options(tinytex.install_packages = FALSE)
arguments <- commandArgs(TRUE)
copies <- as.integer(arguments[2])
ten <- function(exercise) as.list(rep(file.path(arguments[3], exercise), 10))
switch(arguments[1],
  pdf = exams2pdf(ten("pool.Rnw"), n = copies, dir = ".", template = c("exam", "solution")),
  moodle = exams2moodle(ten("pool.Rnw"), n = copies, dir = ".", converter = "ttm"),
  # It refuses a grid of numbers for Canvas.
  canvas = exams2canvas(ten("one-blank.Rnw"), n = copies, dir = ".", converter = "ttm")
) |> suppressMessages() |> invisible()
