module github.com/chaintag/chaintag/benchmarks

go 1.26.0

require (
	github.com/jdkato/prose/v2 v2.0.0
	github.com/chaintag/chaintag v0.0.0
	github.com/stretchr/testify v1.12.1
	gonum.org/v1/gonum v0.17.0
)

require (
	github.com/blevesearch/segment v0.9.1 // indirect
	github.com/deckarep/golang-set v1.7.1 // indirect
	github.com/edsrzf/mmap-go v1.2.0 // indirect
	github.com/mingrammer/commonregex v1.0.1 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	golang.org/x/tools v0.52.0 // indirect
	gopkg.in/neurosnap/sentences.v1 v1.0.6 // indirect
	mvdan.cc/xurls/v2 v2.6.0 // indirect
)

replace github.com/chaintag/chaintag => ../
