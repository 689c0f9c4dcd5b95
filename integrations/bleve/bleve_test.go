package tagbleve

import (
	"compress/gzip"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/search"
	"github.com/blevesearch/bleve/v2/search/query"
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
	assert.Equal(t, "1:the<The 2:mice 3:however 4:said 5:nothing", terms(t, en, text))
	assert.Equal(t, "1:the<The 2:mouse<mice 3:however 4:say<said 5:nothing", terms(t, en, text, Lemmas()))
	assert.Equal(t, "2:mouse<mice 4:say<said", terms(t, en, "The mice, however, said so.", Keep("NOUN", "VERB"), OnlyLemmas()))
	assert.Equal(t, "2:mouse<mice 4:say<said 5:nothing", terms(t, en, text, OnlyLemmas(), Drop("DET", "ADV")))
	assert.Regexp(t, `^1:kind<Kinder 2:in<im 3:d\w*<im 4:haus<Haus$`, terms(t, german.Tagger(), "Kinder im Haus", OnlyLemmas()))
	assert.Regexp(t, "^1:li(f|v)e<lives 1:li(f|v)e<lives$", terms(t, en, "lives", Lemmas()))
	assert.Regexp(t, "^1:li(f|v)e<lives$", terms(t, en, "lives", OnlyLemmas()))
	assert.Empty(t, terms(t, en, " \xff ", Lemmas()))
}

// indexOf returns a function that reports whether a query finds the text of some number.
func indexOf(t *testing.T, model *tagger.Tagger, texts []string, filters ...Filter) func(q query.Query, text int) bool {
	name := rand.Text()
	require.NoError(t, Register(name, model, filters...))
	mapping := bleve.NewIndexMapping()
	mapping.DefaultAnalyzer = name
	index, err := bleve.NewMemOnly(mapping)
	require.NoError(t, err)
	t.Cleanup(func() { _ = index.Close() })
	for i, text := range texts {
		require.NoError(t, index.Index(strconv.Itoa(i), map[string]string{"text": text}))
	}
	return func(q query.Query, text int) bool {
		found, err := index.Search(bleve.NewSearchRequestOptions(q, len(texts), 0, false))
		require.NoError(t, err)
		return slices.ContainsFunc(found.Hits, func(hit *search.DocumentMatch) bool { return hit.ID == strconv.Itoa(text) })
	}
}

func allOf(words string) query.Query {
	q := bleve.NewMatchQuery(words)
	q.SetOperator(query.MatchQueryOperatorAnd)
	return q
}

func TestQueriesFindTheirText(t *testing.T) {
	texts := []string{"The price fell in the U.S., said Acme Inc. on Monday", "They are building houses, and Ann's son didn’t say why."}
	for _, filter := range []Filter{Lemmas(), OnlyLemmas()} {
		finds := indexOf(t, english.Tagger(), texts, filter)
		for text, queries := range [][]string{
			{"prices fell", "price falls", "Prices Falling", "Acme Inc", "acme inc.", "U.S", "u.s.", "says Acme"},
			{"building", "Buildings", "built house", "ann", "didn't", "did not"},
		} {
			for _, words := range queries {
				assert.True(t, finds(allOf(words), text), words)
			}
		}
		assert.True(t, finds(bleve.NewMatchPhraseQuery("prices fall in the U.S"), 0))
		assert.True(t, finds(bleve.NewQueryStringQuery(`+prices +"Acme Inc"`), 0))
		assert.False(t, finds(bleve.NewMatchPhraseQuery("fell price"), 0))
		assert.False(t, finds(allOf("prices rose"), 0))
	}
}

// requireOwnWordsFind checks that any few words of a text find it, unless the filters leave none of them.
func requireOwnWordsFind(t *testing.T, model *tagger.Tagger, texts []string) {
	for _, filters := range [][]Filter{nil, {Lemmas()}, {OnlyLemmas()}, {Lemmas(), Keep("NOUN", "PROPN")}, {Drop("DET", "VERB")}} {
		finds := indexOf(t, model, texts, filters...)
		tokenizer, err := NewTokenizer(model, filters...)
		require.NoError(t, err)
		for i, text := range texts {
			fields := strings.Fields(text)
			for start := range min(len(fields), 40) {
				words := strings.Join(fields[start:min(len(fields), start+1+start%4)], " ")
				for _, typed := range []string{words, strings.ToLower(strings.TrimRight(words, ".,"))} {
					if len(tokenizer.Tokenize([]byte(typed))) > 0 {
						require.True(t, finds(allOf(typed), i), "all of %q", typed)
						require.True(t, finds(bleve.NewMatchPhraseQuery(typed), i), "the phrase %q", typed)
					}
				}
			}
		}
	}
}

func TestATextsOwnWordsFindIt(t *testing.T) {
	requireOwnWordsFind(t, english.Tagger(), []string{
		"Dr. Left saw the saw, and left (at 5 p.m.) for Washington, D.C.", `"We can't can it," Acme Corp.'s well-known CEO said of the U.K.-based plant's $4.5bn fall.`,
	})
	requireOwnWordsFind(t, german.Tagger(), []string{"Am 3. Mai fliegen die Fliegen z. B. zum Essen ins Haus der Müller GmbH."})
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

	t.Run("their own words find them", func(t *testing.T) { requireOwnWordsFind(t, english.Tagger(), articles[:15]) })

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
