package tagbleve

import (
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/german"
	"github.com/chaintag/chaintag/tagger/records"
)

func terms(t *testing.T, model *tagger.Tagger, text string, filters ...Filter) string {
	tokenizer, err := NewTokenizer(model, filters...)
	require.NoError(t, err)
	var all []string
	for _, token := range tokenizer.Tokenize([]byte(text)) {
		all = append(all, fmt.Sprintf("%d:%s", token.Position, token.Term))
		if written := text[token.Start:token.End]; written != string(token.Term) {
			all[len(all)-1] += "<" + written
		}
	}
	return strings.Join(all, " ")
}

func TestFilters(t *testing.T) {
	const text = "😀 The mice, however, said nothing."
	en := english.Tagger()
	assert.Equal(t, "1:The 2:mice 3:however 4:said 5:nothing", terms(t, en, text))
	assert.Equal(t, "1:The 2:mice 2:mouse<mice 3:however 4:said 4:say<said 5:nothing", terms(t, en, text, Lemmas()))
	assert.Equal(t, "2:mouse<mice 4:say<said", terms(t, en, text, Keep("NOUN", "VERB"), OnlyLemmas()))
	assert.Equal(t, "2:mouse<mice 4:say<said 5:nothing", terms(t, en, text, OnlyLemmas(), Drop("DET", "ADV")))
	assert.Equal(t, "1:Kind<Kinder 2:in<im 3:der<im 4:Garten", terms(t, german.Tagger(), "Kinder im Garten", OnlyLemmas()))
	assert.Empty(t, terms(t, en, " \xff ", Lemmas()))
}

func TestMistakesAreRefused(t *testing.T) {
	_, err := NewTokenizer(english.Tagger(), Keep("noun"))
	assert.ErrorContains(t, err, `no label "noun", only ADJ,`)
	_, err = NewTokenizer(english.Tagger(), Filter{})
	assert.ErrorContains(t, err, "empty")
	names, err := english.Load("ner")
	require.NoError(t, err)
	_, err = NewTokenizer(names, Lemmas())
	assert.ErrorContains(t, err, `no layer "lemma"`)
	assert.ErrorContains(t, Register("keyword", english.Tagger()), "keyword")
}

func readArticles(t *testing.T) (articles []string) {
	shared := os.Getenv("CHAINTAG_SHARED")
	if shared == "" {
		t.Skip("set CHAINTAG_SHARED to index real articles")
	}
	file, err := os.Open(filepath.Join(shared, "data", "text", "wikinews_2020.csv.gz"))
	require.NoError(t, err)
	defer file.Close()
	text, err := gzip.NewReader(file)
	require.NoError(t, err)
	table, err := records.NewTable(text, records.Options{})
	require.NoError(t, err)
	for row, err := range table.Rows() {
		require.NoError(t, err)
		source, err := row.Source()
		require.NoError(t, err)
		articles = append(articles, source.Text)
	}
	return articles
}

func TestRealArticles(t *testing.T) {
	articles := readArticles(t)
	require.NoError(t, Register("articles", english.Tagger(), Lemmas()))
	mapping := bleve.NewIndexMapping()
	mapping.DefaultAnalyzer = "articles"
	mapping.DefaultMapping.AddSubDocumentMapping("entities", EntityMapping())
	path := filepath.Join(t.TempDir(), "index")
	index, err := bleve.New(path, mapping)
	require.NoError(t, err)
	batch, naming := index.NewBatch(), map[string]int{}
	for i, text := range articles {
		d, err := english.Tagger().TagDocument(t.Context(), tagger.Source{Text: text})
		require.NoError(t, err)
		require.NoError(t, batch.Index(strconv.Itoa(i), map[string]any{"text": text, "entities": Entities(d)}))
		named := map[string]bool{}
		for _, e := range d.Entities {
			if e.Type == "ORG" && !named[e.Text] {
				named[e.Text] = true
				naming[e.Text]++
			}
		}
	}
	require.NoError(t, index.Batch(batch))
	require.NoError(t, index.Close())
	index, err = bleve.Open(path)
	require.NoError(t, err)
	defer index.Close()

	t.Run("say finds said, on its bytes", func(t *testing.T) {
		search := bleve.NewSearchRequestOptions(bleve.NewMatchQuery("say"), len(articles), 0, false)
		search.Highlight = bleve.NewHighlight()
		found, err := index.Search(search)
		require.NoError(t, err)
		var hits []int
		for _, hit := range found.Hits {
			i, _ := strconv.Atoi(hit.ID)
			hits = append(hits, i)
			for _, place := range hit.Locations["text"]["say"] {
				assert.Regexp(t, `(?i)^(say|says|said|saying|sayings)$`, articles[i][place.Start:place.End])
			}
			assert.Regexp(t, `(?i)<mark>sa(y|ys|id|ying)</mark>`, hit.Fragments["text"][0])
		}
		said, withSaid := regexp.MustCompile(`\bsaid\b`), 0
		for i, text := range articles {
			if said.MatchString(text) {
				withSaid++
				assert.True(t, slices.Contains(hits, i), "article %d", i)
			}
		}
		assert.Greater(t, withSaid, 50)
		t.Logf("of %d articles, %d have said, and say finds %d", len(articles), withSaid, len(hits))
	})

	t.Run("a facet counts organisations", func(t *testing.T) {
		search := bleve.NewSearchRequest(bleve.NewMatchAllQuery())
		search.AddFacet("bodies", bleve.NewFacetRequest("entities.ORG", len(naming)+1))
		found, err := index.Search(search)
		require.NoError(t, err)
		counted := map[string]int{}
		for _, term := range found.Facets["bodies"].Terms.Terms() {
			counted[term.Term] = term.Count
		}
		assert.Equal(t, naming, counted)
		assert.Greater(t, counted["World Health Organization"], 3)
	})
}
