// Package markup finds the text that a reader sees in HTML and Markdown. Give
// [HTML] or [Markdown] as the Markup of a [tagger.Source].
//
// Scripts, styles, code, comments, attributes and link targets are hidden runs,
// which tagging passes over and redaction reads. Blocks end sentences, inline
// elements do not split words, and character references are decoded. It is a
// package of its own so that only its users link the parsers.
package markup

import (
	"fmt"

	"github.com/chaintag/chaintag/tagger"
)

// Named returns the markup "html" or "markdown", or nil for "text".
func Named(name string) (tagger.Markup, error) {
	switch name {
	case "text":
		return nil, nil
	case "html":
		return HTML, nil
	case "markdown":
		return Markdown, nil
	}
	return nil, fmt.Errorf("there is no markup %.40q; choose text, html or markdown", name)
}
