module github.com/chaintag/chaintag/internal/vec/gen

go 1.26.0
