package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

const someVariants = `# 後, 現, 發, 著, 頭 and 髮
U+5F8C	kSimplifiedVariant	U+540E
U+73FE	kSimplifiedVariant	U+73B0
U+767C	kSimplifiedVariant	U+53D1
U+8457	kSimplifiedVariant	U+7740 U+8457
U+982D	kSimplifiedVariant	U+5934
U+9AEE	kSimplifiedVariant	U+53D1
U+9AEE	kSemanticVariant	U+4E00
`

func TestNeighboursChooseATraditionalForm(t *testing.T) {
	s := newScripts(someVariants, "。發現後，皇后的頭髮。之後發。")
	for simplified, traditional := range map[string]string{
		"发现": "發現", "头发": "頭髮", "发": "發", "皇后": "皇后", "后": "後", "“着”": "「著」", "Go": "Go",
	} {
		require.Equal(t, traditional, s.traditional(simplified))
		require.Equal(t, simplified, s.simplified(traditional))
	}

	sentence := corpus.NewSentence(strings.Fields("发现 头发"), nil, corpus.Layer{Name: "lemma", Labels: strings.Fields("发现 发")})
	sentence.Comments = []string{"# text = 发现 头发"}
	both := s.inBoth([]*corpus.Sentence{sentence})
	require.Equal(t, [][]string{{"发现", "头发"}, {"发现", "发"}}, both[0].Columns)
	require.Equal(t, [][]string{{"發現", "頭髮"}, {"發現", "發"}}, both[1].Columns)
	require.Equal(t, []string{"发现 头发", "發現 頭髮"}, []string{both[0].Text(), both[1].Text()})
}
