package main

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
)

// chart draws the ratios in the table of speeds as bars on a logarithmic scale,
// which start at the peer's speed.
func chart(speeds table) []byte {
	const width, left, right, top, step = 760, 340, 700, 52, 26
	number := func(cell string) float64 {
		text, _, _ := strings.Cut(cell, "×")
		x, _ := strconv.ParseFloat(text, 64)
		return x
	}
	greatest := 10.0
	for _, row := range speeds.rows {
		greatest = max(greatest, number(cells(row)[3]))
	}
	x := func(ratio float64) float64 { return left + (right-left)*math.Log(max(ratio, 1))/math.Log(greatest) }
	bottom := top + step*len(speeds.rows)

	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="28" font-size="16" font-weight="bold">How many times faster than the peer</text>
<text x="%d" y="28" text-anchor="end" fill="#59636e">logarithmic scale</text>
`, width, bottom+32, width-16)
	for ratio := 1.0; ratio <= greatest; ratio *= 10 {
		svg = fmt.Appendf(svg, `<path d="M%.1f %dV%d" stroke="#d1d9e0"/><text x="%.1[1]f" y="%[4]d" text-anchor="middle" fill="#59636e">%g×</text>`+"\n",
			x(ratio), top-4, bottom, bottom+18, ratio)
	}
	for i, row := range speeds.rows {
		c, y := cells(row), top+step*i
		peer, _, _ := strings.Cut(c[2], ":")
		ratio := number(c[3])
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s <tspan fill="#59636e">(%s)</tspan></text>`, left-10, y+15, html.EscapeString(c[0]), peer)
		svg = fmt.Appendf(svg, `<rect x="%d" y="%d" width="%.1f" height="16" fill="#4c8fd6"/>`, left, y+3, x(ratio)-left)
		svg = fmt.Appendf(svg, `<text x="%.1f" y="%d">%s</text>`+"\n", x(ratio)+6, y+15, c[3])
	}
	return append(svg, "</svg>\n"...)
}
