# UDPipe's side of the benchmarks, with no parser. Its settings are the
# defaults, but for 15 epochs of the tokenizer in place of 100.
#   udpipe.R train MODEL TREEBANK
#   udpipe.R tag MODEL TEXT OUTPUT    prints the time as JSON
library(udpipe)
arguments <- commandArgs(trailingOnly = TRUE)
if (arguments[1] == "train") {
  invisible(udpipe_train(arguments[2], arguments[3], annotation_tokenizer = "epochs=15", annotation_parser = "none"))
} else {
  model <- udpipe_load_model(arguments[2])
  text <- paste(readLines(arguments[3], encoding = "UTF-8"), collapse = "\n")
  time <- system.time(tagged <- udpipe_annotate(model, text, parser = "none"))
  writeLines(tagged$conllu, arguments[4], useBytes = TRUE)
  cat(sprintf('{"seconds": %f}', time[["elapsed"]]))
}
