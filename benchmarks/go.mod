module github.com/chaintag/chaintag/benchmarks

go 1.26.0

require github.com/chaintag/chaintag v0.0.0

replace github.com/chaintag/chaintag => ../
