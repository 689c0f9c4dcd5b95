package tagbleve

import (
	"github.com/blevesearch/bleve/v2/analysis/analyzer/keyword"
	"github.com/blevesearch/bleve/v2/mapping"

	"github.com/chaintag/chaintag/tagger"
)

// Entities lists the different entities of a document by their type. Index the
// result under a name such as "entities", with [EntityMapping]. A facet on
// "entities.ORG" then counts the documents that name each organisation.
func Entities(d *tagger.Document) map[string][]string {
	byType, seen := map[string][]string{}, map[[2]string]bool{}
	for _, e := range d.Entities {
		if key := [2]string{e.Type, e.Text}; !seen[key] {
			seen[key] = true
			byType[e.Type] = append(byType[e.Type], e.Text)
		}
	}
	return byType
}

// EntityMapping returns the mapping for [Entities], which keeps each name whole.
func EntityMapping() *mapping.DocumentMapping {
	m := mapping.NewDocumentMapping()
	m.DefaultAnalyzer = keyword.Name
	return m
}
